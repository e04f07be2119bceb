package programs

import (
	"strconv"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/ui/internal/plots"
)

// split is how the Curves screen divides the run into lines.
type split uint8

const (
	whole split = iota
	byIsland
	byStart
)

type linesKey struct {
	stamp
	split
}

func (v *View) nextSplit() {
	if v.split++; v.split > byStart || v.split == byStart && len(v.lineage.Starts) < 2 {
		v.split = whole
	}
}

func (v *View) curves() plots.Source {
	how := v.split
	if v.start.Number == 0 {
		how = byStart // two starts are never one curve
	}
	source := plots.Source{StepName: "iteration", Note: [...]string{"", "by island", "by start"}[how], Empty: "No scores to draw yet."}
	if how == byIsland {
		source.Empty = "No program's island is known: the log does not say, a checkpoint or the trace does."
	}
	source.Lines = v.lines.Get(linesKey{v.stamp(), how}, func() (lines []plots.Line) {
		add := func(label string, colour int, start *lineage.Start, best *curves.Panel) {
			if best.Series.Len() > 0 {
				member := plots.Member{Panels: []*curves.Panel{best}, Totals: plots.TotalsOf(start)}
				lines = append(lines, plots.Line{Label: label, Colour: colour, Members: []plots.Member{member}})
			}
		}
		switch how {
		case whole:
			lines = []plots.Line{{Members: []plots.Member{plots.MemberOf(v.run, v.start)}}}
		case byIsland:
			for number, island := range v.start.Islands(nil) {
				if island.Best != nil {
					add("island "+strconv.Itoa(number), number, v.start, model.BestPanel(v.start, number))
				}
			}
		case byStart:
			for i, start := range v.lineage.Starts {
				if start.Bred() {
					add("start "+strconv.Itoa(start.Number), i, start, model.BestPanel(start, lineage.Unknown))
				}
			}
		}
		return lines
	})
	return source
}
