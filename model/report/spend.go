package report

import (
	"math"
	"slices"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/metricname"
)

// StepAxis names the steps themselves, whatever the runs call them.
const StepAxis = "steps"

// DrawnAxis returns what a chart calls an axis: to it, the steps are "".
func DrawnAxis(name string) string {
	if name == StepAxis {
		return ""
	}
	return name
}

// axisOf returns a run's axis of some name. Tokens that an evolution run did not record are estimated from its texts.
func axisOf(run *model.Run, name string, selection model.Selection) (curves.Axis, bool) {
	switch {
	case name == "" || name == StepAxis:
		return curves.Axis{}, true
	case run.Log != nil:
		return selection.LogOf(run).Axis(name)
	case run.Lineage == nil:
		return curves.Axis{}, false
	}
	start := startOf(run, selection)
	var survey Survey
	if spent := start.Spent(); name == TokensAxis && spent.InputTokens+spent.OutputTokens == 0 {
		survey = Sample(start)
	}
	axes := AxesOf(start, survey)
	if i := slices.IndexFunc(axes, func(axis curves.Axis) bool { return axis.Name == name }); i >= 0 {
		return axes[i], true
	}
	return curves.Axis{}, false
}

// AxisNamed returns the axis that a user means, such as a log's env_steps by "samples". Failing that, it lists those that there are.
func AxisNamed(typed string, runs []*model.Run, selection model.Selection) (name string, choices []string) {
	choices = []string{StepAxis}
	for _, run := range runs {
		if typed == StepAxis || typed == "step" || typed == run.StepName() {
			return StepAxis, nil
		}
		if _, has := axisOf(run, typed, selection); has {
			return typed, nil
		}
	}
	for _, run := range runs {
		var axes []curves.Axis
		if run.Log != nil {
			axes = selection.LogOf(run).Axes()
		} else if run.Lineage != nil {
			axes = AxesOf(startOf(run, selection), Survey{})
		}
		for _, axis := range axes {
			if typed == TimeAxis && axis.Time || typed == string(metricname.SpendOf(axis.Name)) {
				return axis.Name, nil
			}
			if !slices.Contains(choices, axis.Name) {
				choices = append(choices, axis.Name)
			}
		}
	}
	return "", choices
}

// spends names what all of some runs record having spent, the most telling of each kind. Time is
// none of them, since it differs with the machine. Steps count only where nothing says what one costs.
func spends(runs []*model.Run, selection model.Selection) []string {
	recordedByAll := func(name string) bool {
		return !slices.ContainsFunc(runs, func(run *model.Run) bool { return math.IsNaN(spent(run, name, selection)) })
	}
	var names []string
	if runs[0].Lineage != nil {
		names = slices.DeleteFunc([]string{DollarsAxis, TokensAxis}, func(name string) bool { return !recordedByAll(name) })
	}
	for _, kind := range metricname.Spends {
		if runs[0].Log == nil || kind == metricname.Epochs && len(names) > 0 {
			break
		}
		metrics := selection.LogOf(runs[0]).Metrics()
		i := slices.IndexFunc(metrics, func(m *curves.Metric) bool { return metricname.SpendOf(m.Name) == kind && recordedByAll(m.Name) })
		if i >= 0 {
			names = append(names, metrics[i].Name)
		}
	}
	if len(names) == 0 {
		return []string{StepAxis}
	}
	return names
}

// spent returns how much of something a run records having spent, or NaN.
func spent(run *model.Run, name string, selection model.Selection) float64 {
	switch {
	case run.Lineage != nil && name == StepAxis:
		return float64(startOf(run, selection).Iteration())
	case run.Lineage != nil:
		cost := startOf(run, selection).Spent()
		return positiveOrNaN(map[string]float64{DollarsAxis: cost.Dollars, TokensAxis: float64(cost.InputTokens + cost.OutputTokens)}[name])
	case run.Log == nil:
		return math.NaN()
	case name == StepAxis:
		return selection.LogOf(run).Reached()
	}
	log := selection.LogOf(run)
	if _, rises := log.Axis(name); !rises || log.Metric(name) == nil {
		return math.NaN()
	}
	return log.Metric(name).Series.Stats().Last.Value
}
