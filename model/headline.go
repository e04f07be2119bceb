package model

import (
	"slices"

	"evoscope/model/curves"
	"evoscope/model/metricname"
)

// RankBy says which value of a curve ranks a run. The zero value is ByLast.
type RankBy uint8

// The values that can rank a run.
const (
	ByLast RankBy = iota
	ByBest
	// ByTail is the mean of the last tenth.
	ByTail
	// ByCommonStep is the value at the highest step that all runs have reached.
	ByCommonStep
)

// String returns the value of --rank.
func (r RankBy) String() string { return [...]string{"last", "best", "tail", "common"}[r] }

// Goal is a curve and the way that it should go.
type Goal struct {
	Metric string
	Lower  bool
}

// Better returns "lower" or "higher".
func (g Goal) Better() string {
	if g.Lower {
		return "lower"
	}
	return "higher"
}

// String says it in words, as in "loss, lower is better".
func (g Goal) String() string { return g.Metric + ", " + g.Better() + " is better" }

// ChosenCurve returns the metric that the user has named, or "".
func (s Selection) ChosenCurve() string {
	if s.Curve.Metric != "" {
		return s.Curve.Metric
	}
	return s.Ranking.Metric
}

// GoalFor returns the direction of a curve: the user's, if they gave it for this one, or else what its name suggests.
func (s Selection) GoalFor(metric string) Goal {
	flagsApply := s.Ranking.Metric == metric || s.Ranking.Metric == ""
	switch {
	case s.Curve.Metric == metric:
		return s.Curve
	case metric == BestSoFar:
		return Goal{metric, s.Ranking.Minimize}
	case flagsApply && (s.Ranking.Minimize || s.Maximize):
		return Goal{metric, s.Ranking.Minimize}
	}
	return Goal{metric, metricname.LowerIsBetter(metric)}
}

// Headline returns the curve that the user chose, if the run has it, or else the run's own. It may be nil.
func (s Selection) Headline(run *Run) *curves.Panel {
	if name := s.ChosenCurve(); name != "" && run.Log != nil {
		if panel := run.Curve(name); panel != nil {
			return panel
		}
	}
	return run.Headline()
}

// Curve returns the run's curve of a name, or nil. A metric inside a statistic is found too.
func (r *Run) Curve(name string) *curves.Panel {
	if r.Lineage != nil && name == BestSoFar {
		return r.Headline()
	}
	panels := r.Panels(nil)
	if i := slices.IndexFunc(panels, func(p *curves.Panel) bool { return p.Name == name && p.Shape == curves.Curve }); i >= 0 {
		return panels[i]
	}
	if r.Log != nil && r.Log.Metric(name) != nil {
		return &curves.Panel{Name: name, Series: r.Log.Metric(name).Series}
	}
	return nil
}
