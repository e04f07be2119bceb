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
	several   bool // there is more than one line
}

// Draw plots the chart over a range of X. The cost of a line depends on the width, not on the number of points.
func (c Chart) Draw(width, height int, view charts.Range, look Look) *charts.Picture {
	c, view = c.framed(view, view)
	return c.begin(width, height, view, look).advance(func() bool { return true })
}

func (c Chart) begin(width, height int, view charts.Range, look Look) *drawing {
	logX := look.LogX && c.firstPositiveX() < view.Max
	if logX && view.Min <= 0 {
		view.Min = c.firstPositiveX()
	}
	d := &drawing{
		plot: charts.Plot{Width: width, Height: height, X: view, Y: look.Y, LogX: logX, LogY: look.Log, ClipOutliers: look.Clips, ASCII: look.ASCII},
		left: c.parts, columns: make([]float64, 2*max(width, 1)+1), smoothing: look.Smoothing, several: len(c.parts) > 1,
	}
	for i := range d.columns {
		share := float64(i) / float64(len(d.columns)-1)
		d.columns[i] = view.Min + (view.Max-view.Min)*share
		if logX {
			d.columns[i] = view.Min * math.Pow(view.Max/view.Min, share)
		}
	}
	d.columns[len(d.columns)-1] = view.Max
	for _, t := range c.pale {
		d.addPale(t, c.parts[0].tracks[0])
	}
	return d
}

// addPale draws another start behind the one that is shown. One that blew up does not set the scale.
func (d *drawing) addPale(t, shown track) {
	const farOff = 100
	size := func(t track) float64 {
		return max(math.Abs(t.Series.Stats().Min.Value), math.Abs(t.Series.Stats().Max.Value))
	}
	edges := t.edges(d.columns)
	layer := charts.Layer{Ink: kit.Ink(theme.Muted), Glyph: '.', Backdrop: true, Unfitted: size(t) > farOff*size(shown) && size(shown) > 0}
	switch {
	case d.smoothing > 0:
		layer.Points = t.place(t.Series.Smooth(edges, d.smoothing))
	case t.count(edges[0], edges[len(edges)-1]) > densePoints*len(edges):
		layer.Points, _, _ = part{tracks: []track{t}}.mean(edges, 0, true)
	default:
		layer.Points = t.place(t.Series.Reduce(edges))
	}
	if d.plot.Height > 0 && len(layer.Points) > 1 { // in a terminal, which may have no colour
		layer.Shape, layer.Points = charts.Dots, d.dotted(layer.Points)
	}
	d.plot.Layers = append(d.plot.Layers, layer)
}

// dotted returns the points at which a line crosses every few columns.
func (d *drawing) dotted(line []charts.Point) (dots []charts.Point) {
	const apart = 3
	var heights series.Series
	for _, p := range line {
		heights.Set(p.X, p.Y)
	}
	for i := 0; i < len(d.columns); i += apart {
		if y := heights.Interpolate(d.columns[i]); series.Finite(y) {
			dots = append(dots, charts.Point{X: d.columns[i], Y: y})
		}
	}
	return dots
}

// advance adds lines for as long as there is time, and returns the picture once all are in.
func (d *drawing) advance(inTime func() bool) *charts.Picture {
	for ; len(d.left) > 0; d.left = d.left[1:] {
		if !inTime() {
			return nil
		}
		d.add(d.left[0])
	}
	// Of very many lines, those of one colour are drawn together, which is quicker.
	byInk := func(a, b charts.Layer) int { return int(a.Ink) - int(b.Ink) }
	slices.SortStableFunc(d.plot.Layers, byInk)
	slices.SortStableFunc(d.front, byInk)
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
	// Smoothing is asked for to see the trend, so the raw values do not set the scale.
	behind.Unfitted = smoothing > 0
	edges := first.edges(d.columns)
	dense := first.Shape != curves.Stairs && first.count(edges[0], edges[len(edges)-1]) > densePoints*len(edges)
	switch {
	case first.scattered && smoothing == 0:
		line.Shape, line.Points = charts.Dots, p.scatter(d.plot.X)
		if len(line.Points) <= d.plot.Width*d.plot.Height/cellsPerMark && !d.plot.ASCII {
			line.Shape, line.Glyph = charts.Marks, '•'
		}
	case first.scattered:
		behind.Shape, behind.Points = charts.Dots, p.scatter(d.plot.X)
		line.Points, _, _ = p.mean(edges, smoothing, false)
	case len(p.tracks) > 1 || dense && smoothing == 0:
		behind.Shape, behind.Unfitted = charts.Band, false
		line.Points, behind.Points, behind.Upper = p.mean(edges, smoothing, dense)
	case smoothing > 0 && dense && d.several: // the raw values would be one wall, in the colour drawn last
		line.Points = first.place(first.Series.Smooth(edges, smoothing))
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

const (
	// densePoints in each column of dots would fill it from the lowest to the highest, and hide other lines.
	densePoints = 3
	// cellsPerMark is the room that each point needs to be drawn as a whole cell, which is easier to see than a dot.
	cellsPerMark = 6
)

func (t track) count(from, to float64) int { return t.Series.After(to) - t.Series.Search(from) }

// scatter returns every point within a range of X.
func (p part) scatter(view charts.Range) (points []charts.Point) {
	for _, t := range p.tracks {
		first := t.axis.Step(view.Min)
		points = slices.Grow(points, max(t.count(first, t.axis.Step(view.Max)), 0))
		for point := range t.Series.From(t.Series.Search(first)) {
			x := t.axis.X(point.Step)
			if x > view.Max {
				break
			}
			if !math.IsNaN(x) {
				points = append(points, charts.Point{X: x, Y: point.Value})
			}
		}
	}
	return points
}

// typical is the mean of the tracks after one step and up to another, from a bounded sample of each. It is NaN if that is all gaps.
func (p part) typical(after, upTo float64) float64 {
	const samples = 24
	var all average
	for _, t := range p.tracks {
		var own average
		from, to := t.Series.After(after), t.Series.After(upTo)
		taken := min(to-from, samples)
		for i := range taken {
			own.add(t.Series.At(from + i*(to-from)/taken).Value)
		}
		all.add(own.value())
	}
	return all.value()
}

// average is the mean of the finite values that it is given.
type average struct{ mean, count float64 }

func (a *average) add(value float64) {
	if series.Finite(value) {
		a.count++
		a.mean += value/a.count - a.mean/a.count
	}
}

func (a *average) value() float64 {
	if a.count == 0 {
		return math.NaN()
	}
	return a.mean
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

// mean averages a group by step, or a dense line by column. Its band runs from the lowest
// to the highest member, spikes included unless it is smoothed.
func (p part) mean(edges []float64, smoothing float64, dense bool) (mean, low, high []charts.Point) {
	all := make([]*series.Series, len(p.tracks))
	for i, t := range p.tracks {
		all[i] = t.Series
	}
	columns := spans(edges, all...)
	for i, c := range columns {
		r := p.at(c.step, smoothing)
		if math.IsNaN(r.X) {
			continue
		}
		if smoothing == 0 {
			r.Low, r.High = min(c.low, r.Low), max(c.high, r.High)
		}
		if dense && smoothing == 0 && i > 0 && p.allDense(columns[i-1].step, c.step) {
			r.Value = p.typical(columns[i-1].step, c.step)
		}
		mean = append(mean, charts.Point{X: r.X, Y: r.Value})
		low = append(low, charts.Point{X: r.X, Y: r.Low})
		high = append(high, charts.Point{X: r.X, Y: r.High})
	}
	return mean, low, high
}

// allDense reports whether no track that runs through a column has too few points in it to be sampled.
func (p part) allDense(from, to float64) bool {
	return !slices.ContainsFunc(p.tracks, func(t track) bool { return t.count(from, to) < 2 && series.Finite(t.valueAt(to, 0)) })
}
