package model

import (
	"strconv"

	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
	"evoscope/model/series"
)

// BestSoFar is the name of a lineage's headline panel.
const BestSoFar = "best so far"

// StepName returns what a run's steps are called.
func (r *Run) StepName() string {
	switch {
	case r.Lineage != nil:
		return "iteration"
	case r.Study != nil:
		return "round"
	case r.Log.StepKey == "":
		return "line"
	}
	return r.Log.StepKey
}

// Panels returns the run's curves, the headline first. For a lineage they
// are those of one start, or of the current one if that is nil.
func (r *Run) Panels(start *lineage.Start) []*curves.Panel {
	if r.Log != nil {
		return r.Log.Panels()
	}
	at := [2]uint64{r.Version()}
	if r.Lineage != nil {
		if start == nil || start.Number == 0 {
			start = r.Lineage.Current()
		}
		at[1] = uint64(start.Number)
	}
	if r.derivedAt != at {
		if r.derivedAt = at; r.Lineage != nil {
			r.derived = r.charted.panels(start)
		} else {
			r.derived = StudyPanels(r.Study, "")
		}
	}
	return r.derived
}

// Headline returns the panel that best stands for the run, or nil.
func (r *Run) Headline() *curves.Panel {
	if r.Lineage != nil {
		if r.headline == nil || r.headlineAt != r.Lineage.Version() {
			r.headline, r.headlineAt = BestPanel(r.Lineage.Current(), lineage.Unknown), r.Lineage.Version()
		}
		return r.headline
	}
	for _, panel := range r.Panels(nil) {
		if panel.Shape == curves.Curve && panel.Series.Stats().Count > 0 {
			return panel
		}
	}
	return nil
}

// BestPanel returns the best so far of a start, or of one of its islands.
func BestPanel(start *lineage.Start, island int) *curves.Panel {
	panel := &curves.Panel{Name: BestSoFar, Shape: curves.Stairs, Series: new(series.Series)}
	for _, p := range start.BestSoFar(island) {
		panel.Series.Set(p.Step, p.Value)
	}
	return panel
}

// StudyPanels returns the curves by round of one branch or, given "", of all.
func StudyPanels(study *rounds.Study, branch string) []*curves.Panel {
	var panels []*curves.Panel
	tally := study.Tally(branch)
	add := func(name string, value func(rounds.Round) float64) {
		panel := &curves.Panel{Name: name, Series: new(series.Series)}
		for _, round := range tally.Rounds {
			panel.Series.Set(float64(round.Round), value(round))
		}
		if panel.Series.Stats().Count > 0 {
			panels = append(panels, panel)
		}
	}
	add("accuracy", rounds.Round.Accuracy)
	add("solved at least once", func(r rounds.Round) float64 { return r.Solved })
	add("verifier accuracy", func(r rounds.Round) float64 { return r.Verifier.Accuracy() })
	return panels
}

// StartName names a start among others, such as "start 2 of 5", and is "" if it is the only one.
func StartName(start *lineage.Start) string {
	switch count := len(start.Run().Starts); {
	case count < 2:
		return ""
	case start.Number == 0:
		return "all " + strconv.Itoa(count) + " starts"
	default:
		return "start " + strconv.Itoa(start.Number) + " of " + strconv.Itoa(count)
	}
}
