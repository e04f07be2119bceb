package model

import (
	"strconv"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// BestSoFar is the name of a lineage's headline panel.
const BestSoFar = "best so far"

type lineageHolder struct{}

func (lineageHolder) isIn(r *Run) bool { return r.Lineage != nil }

func (lineageHolder) addTo(r *Run) { r.Lineage = lineage.NewRunWith(r.Producer().Rules) }

func (lineageHolder) settle(r *Run) { r.Lineage.Settle() }

func (lineageHolder) settings(r *Run) jsontree.Value { return r.Lineage.Current().Settings() }

func (lineageHolder) stepName(*Run) string { return "iteration" }

func (lineageHolder) panels(r *Run, start *lineage.Start) []*curves.Panel {
	if start == nil || start.Number == 0 {
		start = r.Lineage.Current()
	}
	return r.derived.get(r.Version(), start.Number, func() []*curves.Panel { return r.charted.panels(start) })
}

func (lineageHolder) subjects(_ *Run, start *lineage.Start) []Subject { return subjectsOf(start) }

// BestPanel returns the best so far of a start, or of one of its islands.
func BestPanel(start *lineage.Start, island int) *curves.Panel {
	panel := &curves.Panel{Name: BestSoFar, Shape: curves.Stairs, Series: new(series.Series)}
	for _, p := range start.BestSoFar(island) {
		panel.Series.Set(p.Step, p.Value)
	}
	return panel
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
