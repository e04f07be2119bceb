// Package plots draws learning curves: one chart, or a grid of them, for one run or many.
package plots

import (
	"math"
	"slices"
	"sort"

	"evoscope/charts"
	"evoscope/model/curves"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/theme"
)

// Member is the curves of one run, start, island or branch.
type Member struct {
	Panels []*curves.Panel
	// Log is set for a metric log, which has other axes and records.
	Log *curves.Log
	// Shares is true if the values are ratios of counts, whose many digits say nothing.
	Shares bool
}

// Line is what is drawn in one colour: one member, or the mean of several.
type Line struct {
	Label   string
	Colour  int
	Members []Member
}

// Glyph returns the character by which a line is known where there is no colour.
func (l Line) Glyph() rune { return rune("*x#%=&$+"[l.Colour%8]) }

// Chart is one metric across some lines.
type Chart struct {
	Name  string
	Shape curves.Shape
	parts []part
}

type part struct {
	Line
	tracks []track
}

// track is one member's curve, on an axis.
type track struct {
	*curves.Panel
	axis curves.Axis
	log  *curves.Log
}

// Look is how charts are drawn.
type Look struct {
	kit.Axes
	// Smoothing is how much of the past is kept, from 0 to below 1.
	Smoothing float64
	ASCII     bool
}

// NewChart gathers a metric from the members that have it and the axis; "" is the step.
// find returns a member's panel of that name, or nil.
func NewChart(lines []Line, name, axisName string, find func(Member, string) *curves.Panel) Chart {
	c := Chart{Name: name}
	for _, line := range lines {
		p := part{Line: line}
		for _, member := range line.Members {
			axis, onAxis := member.axis(axisName)
			if panel := find(member, name); panel != nil && onAxis && (panel.Shape == c.Shape || c.parts == nil && p.tracks == nil) {
				c.Shape, p.tracks = panel.Shape, append(p.tracks, track{panel, axis, member.Log})
			}
		}
		if p.tracks != nil {
			c.parts = append(c.parts, p)
		}
	}
	return c
}

func (m Member) axis(name string) (curves.Axis, bool) {
	if m.Log == nil || name == "" {
		return curves.Axis{}, name == ""
	}
	return m.Log.Axis(name)
}

// Find returns a member's panel of some name, or nil. A metric inside a statistic is found too.
func Find(m Member, name string) *curves.Panel {
	if i := slices.IndexFunc(m.Panels, func(p *curves.Panel) bool { return p.Name == name }); i >= 0 {
		return m.Panels[i]
	}
	if m.Log != nil && m.Log.Metric(name) != nil {
		return &curves.Panel{Name: name, Series: m.Log.Metric(name).Series}
	}
	return nil
}

// Empty reports whether no member has the metric.
func (c Chart) Empty() bool { return c.parts == nil }

// Extent returns the range of X that the lines' steps cover, so that all their charts line up.
func Extent(lines []Line, axisName string) charts.Range {
	low, high := math.Inf(1), math.Inf(-1)
	cover := func(axis curves.Axis, s *series.Series) {
		if from, to := axis.Extent(s); from <= to {
			low, high = min(low, from), max(high, to)
		}
	}
	for _, line := range lines {
		for _, member := range line.Members {
			axis, ok := member.axis(axisName)
			if ok && member.Log != nil {
				cover(axis, member.Log.Steps())
			} else if ok {
				for _, panel := range member.Panels {
					cover(axis, panel.Series)
				}
			}
		}
	}
	switch {
	case low > high:
		return charts.Range{Max: 1}
	case low == high:
		return charts.Range{Min: low - 1, Max: high + 1}
	}
	return charts.Range{Min: low, Max: high}
}

// Draw plots the chart over a range of X. It costs the same for any number of points.
func (c Chart) Draw(width, height int, view charts.Range, look Look) *charts.Picture {
	plot := charts.Plot{Width: width, Height: height, X: view, LogY: look.Log, ClipOutliers: look.Clips, ASCII: look.ASCII}
	columns := make([]float64, 2*max(width, 1)+1)
	for i := range columns {
		columns[i] = view.Min + (view.Max-view.Min)*float64(i)/float64(len(columns)-1)
	}
	columns[len(columns)-1] = view.Max
	var front []charts.Layer
	for _, p := range c.parts {
		first := p.tracks[0]
		plot.DurationX = first.axis.Time
		last := first.Series.Stats().Last.Step
		plot.WholeX = first.axis.Name == "" && view.Max-view.Min >= 1 && last == math.Trunc(last)
		line := charts.Layer{Ink: kit.Ink(theme.Series(p.Colour)), Glyph: p.Glyph()}
		behind := charts.Layer{Ink: kit.Ink(theme.PaleSeries(p.Colour)), Glyph: '.', Backdrop: true}
		if c.Shape == curves.Stairs {
			line.Shape, look.Smoothing = charts.Steps, 0
		}
		edges := first.edges(columns)
		switch {
		case len(p.tracks) > 1:
			behind.Shape = charts.Band
			line.Points, behind.Points, behind.Upper = p.mean(edges, look.Smoothing)
		case look.Smoothing > 0:
			line.Points, behind.Points = first.place(first.Series.Smooth(edges, look.Smoothing)), first.place(first.Series.Reduce(edges))
		default:
			line.Points = first.place(first.Series.Reduce(edges))
		}
		if len(p.tracks) == 1 && first.Low != nil {
			plot.Layers = append(plot.Layers, first.band(edges, behind))
		}
		plot.Layers, front = append(plot.Layers, behind), append(front, line)
	}
	plot.Layers = append(plot.Layers, front...)
	return plot.Draw()
}

func (t track) edges(columns []float64) []float64 {
	edges := make([]float64, len(columns))
	for i, x := range columns {
		edges[i] = t.axis.Step(x)
	}
	return edges
}

func (t track) place(points []series.Point) []charts.Point {
	placed := make([]charts.Point, 0, len(points))
	for _, p := range points {
		if x := t.axis.X(p.Step); !math.IsNaN(x) {
			placed = append(placed, charts.Point{X: x, Y: p.Value})
		}
	}
	return placed
}

// span is what some series reach within one column: their extremes, and the last step that any has there.
type span struct {
	step, low, high float64
	used            bool
}

// spans has one more column at each end, for the points just outside the view.
func spans(edges []float64, all ...*series.Series) []span {
	columns := make([]span, len(edges)+1)
	for _, s := range all {
		for _, p := range s.Reduce(edges) {
			c := &columns[sort.SearchFloat64s(edges, p.Step)]
			if !c.used {
				*c = span{p.Step, math.Inf(1), math.Inf(-1), true}
			}
			if c.step = max(c.step, p.Step); series.Finite(p.Value) {
				c.low, c.high = min(c.low, p.Value), max(c.high, p.Value)
			}
		}
	}
	return slices.DeleteFunc(columns, func(c span) bool { return !c.used })
}

// band is a statistic's range from min to max.
func (t track) band(edges []float64, like charts.Layer) charts.Layer {
	like.Shape, like.Points = charts.Band, nil
	for _, c := range spans(edges, t.Low, t.High) {
		if x := t.axis.X(c.step); !math.IsNaN(x) {
			like.Points, like.Upper = append(like.Points, charts.Point{X: x, Y: c.low}), append(like.Upper, charts.Point{X: x, Y: c.high})
		}
	}
	return like
}

// mean averages a group by step. Its band runs from the lowest to the highest member, spikes included.
func (p part) mean(edges []float64, smoothing float64) (mean, low, high []charts.Point) {
	all := make([]*series.Series, len(p.tracks))
	for i, t := range p.tracks {
		all[i] = t.Series
	}
	for _, c := range spans(edges, all...) {
		if r := p.at(c.step, smoothing); !math.IsNaN(r.X) {
			mean = append(mean, charts.Point{X: r.X, Y: r.Value})
			low, high = append(low, charts.Point{X: r.X, Y: min(c.low, r.Low)}), append(high, charts.Point{X: r.X, Y: max(c.high, r.High)})
		}
	}
	return mean, low, high
}
