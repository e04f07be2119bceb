package page

import (
	"fmt"
	"math"
	"strings"

	"evoscope/charts"
	"evoscope/model/series"
	"evoscope/ui/internal/theme"
)

// units is the side of the square in which paths are written. It is stretched to the
// window, while labels are placed by percentages, so that they keep their size on a phone.
const units = 2000

// size says how much a chart has room for.
type size struct {
	xParts, yParts int
	// letters fit along X on a phone.
	letters int
}

var (
	large = size{xParts: 7, yParts: 8, letters: 40}
	small = size{xParts: 5, yParts: 5, letters: 28}
)

// drawing is a chart as the template takes it.
type drawing struct {
	Chart
	Units          int
	XTicks, YTicks []label
	// Margin is the length of the longest label of Y.
	Margin int
	Paths  []path
	Keys   []label
	// HasFloor is true if there is a row of marks below the data.
	HasFloor bool
}

// label is a text at a percentage of an axis or, in a legend, beside a sample of some class.
type label struct{ At, Class, Text string }

type path struct{ Class, Data string }

func draw(c Chart, room size) drawing {
	x, y := c.Plot.Axes(room.xParts, room.yParts)
	d := drawing{Chart: c, Units: units}
	d.XTicks = xLabels(x, room)
	for _, tick := range y.Ticks {
		d.YTicks = append(d.YTicks, label{At: percent(1 - y.Share(tick.Value)), Text: tick.Label})
		d.Margin = max(d.Margin, len(tick.Label))
	}
	for _, key := range c.Legend {
		d.Keys = append(d.Keys, label{Class: layerClass(key.Layer), Text: key.Label})
	}
	for _, layer := range c.Plot.Layers {
		p := pen{x: x, y: y}
		p.trace(layer)
		if p.data.Len() == 0 {
			continue
		}
		d.Paths = append(d.Paths, path{layerClass(layer), p.data.String()})
		d.HasFloor = d.HasFloor || layer.Shape == charts.Floor
	}
	return d
}

// xLabels marks every second label as spare, if they would touch on a phone.
func xLabels(x charts.Axis, room size) []label {
	longest := 0
	for _, tick := range x.Ticks {
		longest = max(longest, len(tick.Label))
	}
	labels := make([]label, len(x.Ticks))
	for i, tick := range x.Ticks {
		labels[i] = label{At: percent(x.Share(tick.Value)), Text: tick.Label}
		if i%2 == 1 && (longest+2)*len(x.Ticks) > room.letters {
			labels[i].Class = "spare"
		}
	}
	return labels
}

var shapeClasses = map[charts.Shape]string{
	charts.Line: "line", charts.Steps: "line", charts.Dots: "dots", charts.Marks: "marks",
	charts.Band: "band", charts.Floor: "floor", charts.Rules: "rules",
}

func layerClass(layer charts.Layer) string {
	class := shapeClasses[layer.Shape] + " " + classOf(theme.Style(layer.Ink-charts.InkUser))
	if layer.Backdrop {
		class += " behind"
	}
	return class
}

// pen writes the data of one SVG path.
type pen struct {
	x, y charts.Axis
	data strings.Builder
}

type spot struct{ x, y int }

// place pins a point that is out of range to the frame. It fails for a gap.
func (p *pen) place(point charts.Point) (spot, bool) {
	if !series.Finite(point.X) || !series.Finite(point.Y) {
		return spot{}, false
	}
	return spot{inUnits(p.x.Share(point.X)), units - inUnits(p.y.Share(point.Y))}, true
}

func inUnits(share float64) int { return int(math.Round(units * min(max(share, 0), 1))) }

func (p *pen) to(command byte, at spot) { fmt.Fprintf(&p.data, "%c%d %d", command, at.x, at.y) }

func (p *pen) trace(layer charts.Layer) {
	const floorTop, floorHeight = units + units/50, units / 30
	switch layer.Shape {
	case charts.Line, charts.Steps:
		p.line(layer.Points, layer.Shape == charts.Steps)
	case charts.Dots, charts.Marks:
		p.dots(layer.Points)
	case charts.Band:
		p.band(layer.Points, layer.Upper)
	case charts.Floor:
		p.uprights(layer.Points, floorTop, floorHeight)
	case charts.Rules:
		p.uprights(layer.Points, 0, units)
	}
}

// dot has next to no length: its round cap is what shows.
func (p *pen) dot(at spot) {
	p.to('M', at)
	p.data.WriteString("h.1")
}

func (p *pen) line(points []charts.Point, stepped bool) {
	down := false
	for _, point := range points {
		at, ok := p.place(point)
		switch {
		case !ok:
		case !down:
			p.dot(at)
		case stepped:
			fmt.Fprintf(&p.data, "H%dV%d", at.x, at.y)
		default:
			p.to('L', at)
		}
		down = ok
	}
}

// dots leaves out a dot that an earlier one covers, so that the size of the file has a bound.
func (p *pen) dots(points []charts.Point) {
	const across, down = units / 250, units / 100
	covered := map[spot]bool{}
	for _, point := range points {
		at, ok := p.place(point)
		cell := spot{at.x / across, at.y / down}
		if ok && !covered[cell] {
			covered[cell] = true
			p.dot(at)
		}
	}
}

func (p *pen) uprights(points []charts.Point, top, height int) {
	covered := map[int]bool{}
	for _, point := range points {
		at, ok := p.place(charts.Point{X: point.X})
		if ok && !covered[at.x] {
			covered[at.x] = true
			fmt.Fprintf(&p.data, "M%d %dv%d", at.x, top, height)
		}
	}
}

// band writes an outline for each stretch between gaps.
func (p *pen) band(lower, upper []charts.Point) {
	var back []spot
	for i := range min(len(lower), len(upper)) {
		low, hasLow := p.place(lower[i])
		high, hasHigh := p.place(upper[i])
		if !hasLow || !hasHigh {
			p.closeOutline(back)
			back = nil
			continue
		}
		if back == nil {
			p.to('M', low)
		} else {
			p.to('L', low)
		}
		back = append(back, high)
	}
	p.closeOutline(back)
}

func (p *pen) closeOutline(back []spot) {
	for i := len(back) - 1; i >= 0; i-- {
		p.to('L', back[i])
	}
}
