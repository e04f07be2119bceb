package programs

import (
	"slices"

	"evoscope/charts"
	"evoscope/keymap"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// spendingPane plots the best so far against the dollars, tokens or time spent.
type spendingPane struct {
	*View
	axisName string
	measured kit.Memo[payoffKey, spendingAxes]
	drawn    kit.Memo[spendingKey, []text.Line]
}

type spendingAxes struct {
	axes      []curves.Axis
	estimated bool // the tokens are
}

type spendingKey struct {
	payoffKey
	axis   string
	height int
}

func (s *spendingPane) axes() spendingAxes {
	survey := s.survey()
	return s.measured.Get(payoffKey{stamp: s.stamp(), surveyed: s.surveying.results}, func() spendingAxes {
		return spendingAxes{report.AxesOf(s.start, survey), report.CostOf(s.start.Spent(), survey).Estimated}
	})
}

// chosen returns the index of the user's axis, or else of the first.
func (s *spendingPane) chosen(axes []curves.Axis) int {
	return max(slices.IndexFunc(axes, func(axis curves.Axis) bool { return axis.Name == s.axisName }), 0)
}

func (s *spendingPane) Draw(width, height int, _ bool) kit.Frame {
	frame := kit.Frame{Title: kit.Title("Best by cost")}
	measured := s.axes()
	switch {
	case s.start.Number == 0 && len(s.lineage.Starts) > 1:
		frame.Body = kit.Empty("Each start has a curve of its own: choose one.", width, height)
	case s.start.Best() == nil || len(measured.axes) == 0:
		frame.Body = kit.Empty("No dollars, tokens or times are on record.", width, height)
	default:
		axis := measured.axes[s.chosen(measured.axes)]
		frame.Title = kit.Title("Best by " + axis.Name)
		if axis.Name == report.TokensAxis && measured.estimated {
			frame.Foot = text.New(theme.Muted, "estimated")
		}
		key := spendingKey{payoffKey{s.stamp(), s.surveying.results, width}, axis.Name, height}
		frame.Body = s.drawn.Get(key, func() []text.Line { return s.plot(axis, width, height) })
	}
	return frame
}

func (s *spendingPane) plot(axis curves.Axis, width, height int) []text.Line {
	line := charts.Layer{Shape: charts.Steps, Ink: kit.Ink(theme.Best), Glyph: '*'}
	for _, p := range s.start.BestSoFar(lineage.Unknown) {
		line.Points = append(line.Points, charts.Point{X: axis.X(p.Step), Y: p.Value})
	}
	plot := charts.Plot{Width: width, Height: height, DurationX: axis.Time, ASCII: s.env.Theme.ASCII, Layers: []charts.Layer{line}}
	return kit.Chart(plot.Draw().Rows())
}

func (*spendingPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Spending} }

// Do goes on to the next axis.
func (s *spendingPane) Do(action keymap.Action) bool {
	axes := s.axes().axes
	if action != keymap.XAxis || len(axes) == 0 {
		return false
	}
	s.axisName = axes[(s.chosen(axes)+1)%len(axes)].Name
	return true
}
