// Package plots draws learning curves: one chart, or a grid of them, for one run or many.
package plots

import (
	"math"
	"slices"
	"strings"
	"sync"

	"evoscope/charts"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
)

// Member is the curves of one run, start, island or branch.
type Member struct {
	Panels []*curves.Panel
	// Log is set for a metric log, which has other axes and records.
	Log *curves.Log
	// OtherStarts of that log are drawn pale behind it, if it is alone on a chart.
	OtherStarts []*curves.Log
	// Shares is true if the values are ratios of counts, whose many digits say nothing.
	Shares bool
	// Scattered is true if each point is a program of its own, which no line should join to the next.
	Scattered bool
	// Totals is set for a lineage. It returns the dollars, tokens and time that can stand in for its iterations.
	Totals func() []curves.Axis
}

// MemberOf returns a run's curves. start chooses among those of a lineage; nil is the current one.
func MemberOf(run *model.Run, start *lineage.Start) Member {
	member := Member{Panels: run.Panels(start), Log: run.Log, Shares: run.Study != nil, Scattered: run.Lineage != nil}
	if run.Lineage != nil {
		if start == nil || start.Number == 0 {
			start = run.Lineage.Current()
		}
		member.Totals = TotalsOf(start)
	}
	return member
}

// MemberOfLog returns the curves of one start of a run's log.
func MemberOfLog(run *model.Run, start *curves.Log) Member {
	const mostOthers = 12 // more would be one wall
	others := slices.DeleteFunc(slices.Clone(run.Log.Starts()), func(other *curves.Log) bool { return other == start })
	return Member{Panels: start.Panels(), Log: start, OtherStarts: others[max(len(others)-mostOthers, 0):]}
}

// TotalsOf returns a member's Totals, which are worked out when first asked for.
func TotalsOf(start *lineage.Start) func() []curves.Axis {
	return sync.OnceValue(func() []curves.Axis { return report.AxesOf(start, report.Survey{}) })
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
	// Across names the metric that it is drawn against in place of the step, as its writer asked; or is "".
	// It is still read by step.
	Across string
	parts  []part
	pale   []track // the other starts of a log that is alone
}

type part struct {
	Line
	tracks []track
}

// track is one member's curve, on an axis.
type track struct {
	*curves.Panel
	axis      curves.Axis
	log       *curves.Log
	scattered bool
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
				c.Shape, p.tracks = panel.Shape, append(p.tracks, track{panel, axis, member.Log, member.Scattered && panel.Shape == curves.Curve})
			}
		}
		if p.tracks != nil {
			c.parts = append(c.parts, p)
		}
	}
	if len(lines) == 1 && len(lines[0].Members) == 1 && c.Shape == curves.Curve && !c.Empty() {
		c.pale = otherStarts(lines[0].Members[0], name, axisName)
	}
	if axisName == "" && c.pale == nil {
		c.Across = c.recordedAxis()
	}
	return c
}

// Overlay returns one chart of several metrics, named after the first. Each line has a colour of its own.
func Overlay(metrics []Chart) Chart {
	if len(metrics) == 1 {
		return metrics[0]
	}
	all := Chart{Name: metrics[0].Name, Shape: metrics[0].Shape}
	for _, c := range metrics {
		for _, p := range c.parts {
			p.Label, p.Colour = strings.TrimPrefix(p.Label+" · "+c.Name, " · "), len(all.parts)
			if len(c.parts) == 1 && !slices.ContainsFunc(metrics, func(other Chart) bool { return !other.Empty() && other.parts[0].Label != c.parts[0].Label }) {
				p.Label = c.Name
			}
			all.parts = append(all.parts, p)
		}
	}
	return all
}

// Drawable reports whether the chart is of lines, and not of an array or a table.
func (c Chart) Drawable() bool { return c.Shape != curves.Histogram && c.Shape != curves.Table }

// firstPositiveX returns where a logarithmic X axis begins, or +Inf.
func (c Chart) firstPositiveX() float64 {
	first := math.Inf(1)
	for _, p := range c.parts {
		for _, t := range p.tracks {
			for point := range t.Series.From(t.Series.Search(t.axis.Step(0))) {
				if x := t.axis.X(point.Step); x > 0 {
					first = min(first, x)
					break
				}
			}
		}
	}
	return first
}

// axes returns those that can stand in for the step.
func (m Member) axes() []curves.Axis {
	switch {
	case m.Log != nil:
		return m.Log.Axes()
	case m.Totals != nil:
		return m.Totals()
	}
	return nil
}

func (m Member) axis(name string) (curves.Axis, bool) {
	if name == "" {
		return curves.Axis{}, true
	}
	if m.Log != nil {
		return m.Log.Axis(name)
	}
	for _, axis := range m.axes() {
		if axis.Name == name {
			return axis, true
		}
	}
	return curves.Axis{}, false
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
				for _, other := range member.OtherStarts {
					if axis, ok := other.Axis(axisName); ok && len(lines) == 1 && len(line.Members) == 1 {
						cover(axis, other.Steps())
					}
				}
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
