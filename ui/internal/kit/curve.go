package kit

import (
	"slices"

	"evoscope/model"
	"evoscope/model/metricname"
)

// PickCurve has the user choose the headline of logs, for every view. Each name is offered
// in both directions, the likelier first.
func (e *Env) PickCurve(title string, names []string, current model.Goal) {
	var goals []model.Goal
	var options []string
	for _, name := range names {
		lower := metricname.LowerIsBetter(name)
		directions := []bool{lower, !lower}
		if name == model.BestSoFar { // its run's ranking has set the direction
			directions = []bool{e.Selection.Ranking.Minimize}
		}
		for _, direction := range directions {
			goal := model.Goal{Metric: name, Lower: direction}
			goals = append(goals, goal)
			options = append(options, goal.String())
		}
	}
	e.Pick(title, options, max(slices.Index(goals, current), 0), func(i int) { e.Selection.Curve = goals[i] })
}
