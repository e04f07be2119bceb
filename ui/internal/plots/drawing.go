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

// drawing is a chart on its way to being a picture. It goes a line at a time, so
// that a chart of hundreds of runs can be spread over several frames.
type drawing struct {
	plot      charts.Plot
	front     []charts.Layer
	left      []part
	columns   []float64
	smoothing float64
}

// Draw plots the chart over a range of X. Its cost depends on the width, not on the number of points.
func (c Chart) Draw(width, height int, view charts.Range, look Look) *charts.Picture {
	return c.begin(width, height, view, look).advance(func() bool { return true })
}

func (c Chart) begin(width, height int, view charts.Range, look Look) *drawing {
	d := &drawing{
		plot: charts.Plot{Width: width, Height: height, X: view, LogY: look.Log, ClipOutliers: look.Clips, ASCII: look.ASCII},
		left: c.parts, columns: make([]float64, 2*max(width, 1)+1), smoothing: look.Smoothing,
	}
	for i := range d.columns {
		d.columns[i] = view.Min + (view.Max-view.Min)*float64(i)/float64(len(d.columns)-1)
	}
	d.columns[len(d.columns)-1] = view.Max
	return d
}

// advance adds lines for as long as there is time, and returns the picture once all are in.
func (d *drawing) advance(inTime func() bool) *charts.Picture {
	for ; len(d.left) > 0; d.left = d.left[1:] {
		if !inTime() {
			return nil
		}
		d.add(d.left[0])
	}
	d.plot.Layers = append(d.plot.Layers, d.front...)
	return d.plot.Draw()
}

func (d *drawing) add(p part) {
	first, smoothing := p.tracks[0], d.smoothing
	last := first.Series.Stats().Last.Step
	d.plot.DurationX = first.axis.Time
	d.plot.WholeX = first.axis.Name == "" && d.plot.X.Max-d.plot.X.Min >= 1 && last == math.Trunc(last)
	line := charts.Layer{Ink: kit.Ink(theme.Series(p.Colour)), Glyph: p.Glyph()}
	behind := charts.Layer{Ink: kit.Ink(theme.PaleSeries(p.Colour)), Glyph: '.', Backdrop: true}
	if first.Shape == curves.Stairs {
		line.Shape, smoothing = charts.Steps, 0
	}
	edges := first.edges(d.columns)
	switch {
	case len(p.tracks) > 1:
		behind.Shape = charts.Band
		line.Points, behind.Points, behind.Upper = p.mean(edges, smoothing)
	case smoothing > 0:
		line.Points, behind.Points = first.place(first.Series.Smooth(edges, smoothing)), first.place(first.Series.Reduce(edges))
	default:
		line.Points = first.place(first.Series.Reduce(edges))
	}
	if len(p.tracks) == 1 && first.Low != nil {
		d.plot.Layers = append(d.plot.Layers, first.band(edges, behind))
	}
	d.plot.Layers, d.front = append(d.plot.Layers, behind), append(d.front, line)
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
