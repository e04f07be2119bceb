package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/curves"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// Ranking is groups of runs, best first. Those with a diverged run follow the sound ones, and those without the metric come last.
type Ranking struct {
	model.Goal
	By model.RankBy
	// CommonStep is the highest step that all runs with the metric have reached, or NaN.
	CommonStep float64
	Groups     []Standing
	// Runs holds the result of each run that has the metric.
	Runs map[*model.Run]Result
	// Unlike says why the order tells nothing of which run is better, or is "".
	Unlike string
}

// Result is how one run did.
type Result struct {
	Value, Best float64
	// Step is where the value was taken, or for a mean, where that ends.
	Step float64
	// Lapsed is true if only gaps have followed the last value.
	Lapsed bool
	// Diverged has no Metric if the run is sound.
	Diverged curves.Divergence
}

// Standing is how a group did. Its numbers are NaN if no run has the metric.
type Standing struct {
	// Index is the group's place among those given.
	Index int
	Label string
	// Runs counts the group's runs, and Results are of those with the metric.
	Runs    int
	Results []Result
	// Value is their mean and Spread their sample standard deviation.
	Value, Spread float64
	// Caveat says which of them diverged, or is "".
	Caveat string
}

// SharedGoal returns what to rank runs on: the user's choice, or else the headline of most of them.
func SharedGoal(runs []*model.Run, selection model.Selection) model.Goal {
	if name := selection.ChosenCurve(); name != "" {
		has := func(run *model.Run) bool {
			return (run.Log != nil || selection.Curve.Metric != "") && run.Curve(name) != nil
		}
		if slices.ContainsFunc(runs, has) {
			return selection.GoalFor(name)
		}
	}
	votes := map[string]int{}
	var headlines []*curves.Panel
	for _, run := range runs {
		if panel := run.Headline(); panel != nil {
			if votes[panel.Name] == 0 {
				headlines = append(headlines, panel)
			}
			votes[panel.Name]++
		}
	}
	if len(headlines) == 0 {
		return model.Goal{}
	}
	curves.SortPanels(headlines)
	winner := slices.MaxFunc(headlines, func(a, b *curves.Panel) int { return votes[a.Name] - votes[b.Name] })
	if votes[model.BestSoFar] > 0 {
		winner = headlines[0]
	}
	return selection.GoalFor(winner.Name)
}

// Rank orders groups on a goal.
func Rank(groups []compare.Group, goal model.Goal, selection model.Selection) Ranking {
	r := Ranking{Goal: goal, By: selection.RankBy, CommonStep: math.NaN()}
	var panels []*curves.Panel // of each run of each group in turn, or nil
	for _, g := range groups {
		for _, run := range g.Runs {
			panel := curveOf(run, goal.Metric, selection)
			if panel == nil || panel.Series.Stats().Count == 0 {
				panels = append(panels, nil)
				continue
			}
			panels = append(panels, panel)
			// A run that diverged early must not set the step for all the others.
			if reached := panel.Series.LastStep(); !(reached >= r.CommonStep) && !panel.Series.Lapsed() {
				r.CommonStep = reached
			}
		}
	}
	r.Runs = make(map[*model.Run]Result, len(panels))
	r.Groups = slices.Grow(r.Groups, len(groups))
	for i, g := range groups {
		standing := Standing{Index: i, Label: g.Label, Runs: len(g.Runs)}
		for j, run := range g.Runs {
			if panels[j] != nil {
				r.Runs[run] = r.resultOf(run, panels[j])
				standing.Results = append(standing.Results, r.Runs[run])
			}
		}
		panels = panels[len(g.Runs):]
		standing.sumUp()
		r.Groups = append(r.Groups, standing)
	}
	if goal.Metric == model.BestSoFar {
		r.Unlike = whyUnlike(r.Runs, selection)
	}
	slices.SortFunc(r.Groups, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(a.class(), b.class()), r.compareValues(a.Value, b.Value), a.Index-b.Index)
	})
	return r
}

func curveOf(run *model.Run, metric string, selection model.Selection) *curves.Panel {
	if run.Lineage != nil && metric == model.BestSoFar && selection.Start != 0 {
		start, _ := selection.StartOf(run) // as in fromFiles
		return model.BestPanel(start, lineage.Unknown)
	}
	return currentPart(run, run.Curve(metric))
}

// currentPart leaves out the tail that a resume has left behind in a log. The panel may be nil.
func currentPart(run *model.Run, panel *curves.Panel) *curves.Panel {
	if panel == nil || run.Log == nil {
		return panel
	}
	current := run.Log.Current(panel.Series)
	if current == panel.Series {
		return panel
	}
	part := *panel
	part.Series = current
	return &part
}

func (r Ranking) resultOf(run *model.Run, panel *curves.Panel) Result {
	stats := panel.Series.Stats()
	best := stats.Max
	if r.Lower {
		best = stats.Min
	}
	at := stats.Last
	switch r.By {
	case model.ByBest:
		at = best
	case model.ByTail:
		at.Value = panel.Series.TailMean()
	case model.ByCommonStep:
		at = valueAt(panel.Series, r.CommonStep)
	}
	result := Result{Value: at.Value, Best: best.Value, Step: at.Step, Lapsed: panel.Series.Lapsed()}
	if run.Log != nil {
		result.Diverged, _ = run.Log.Diverged(panel)
	}
	return result
}

// valueAt returns the last finite point up to a step or, if there is none, the first after it.
func valueAt(s *series.Series, step float64) series.Point {
	if math.IsNaN(step) {
		return s.Stats().Last
	}
	for i := s.After(step) - 1; i >= 0; i-- {
		if p := s.At(i); series.Finite(p.Value) {
			return p
		}
	}
	return s.Stats().First
}

func (r Ranking) compareValues(a, b float64) int {
	if r.Lower {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// Measure says what the values are, such as "last value".
func (r Ranking) Measure() string {
	switch r.By {
	case model.ByBest:
		return "best value"
	case model.ByTail:
		return "mean of the last tenth"
	case model.ByCommonStep:
		return "value at step " + format.Step(r.CommonStep)
	}
	return "last value"
}

func (s *Standing) sumUp() {
	count := float64(len(s.Results))
	sum, squares, diverged := 0.0, 0.0, 0
	var first curves.Divergence
	for _, result := range s.Results {
		sum += result.Value
		if result.Diverged.Metric == "" {
			continue
		}
		if diverged == 0 || result.Diverged.Step < first.Step {
			first = result.Diverged
		}
		diverged++
	}
	s.Value = sum / count
	for _, result := range s.Results {
		squares += (result.Value - s.Value) * (result.Value - s.Value)
	}
	s.Spread = math.NaN()
	if count > 1 {
		s.Spread = math.Sqrt(squares / (count - 1))
	}
	if diverged == 0 {
		return
	}
	s.Caveat = fmt.Sprintf("diverged: %s is not finite from step %s", first.Metric, format.Step(first.Step))
	if s.Runs > 1 {
		s.Caveat = fmt.Sprintf("%d of %d runs %s", diverged, s.Runs, s.Caveat)
	}
}

func (s Standing) class() int {
	switch {
	case len(s.Results) == 0:
		return 2
	case s.Caveat != "":
		return 1
	}
	return 0
}
