package curves

import (
	"math"
	"sort"

	"evoscope/model/series"
)

// Axis maps steps to the X of a chart and back. The zero value is the step itself.
type Axis struct {
	Name string
	// Time is true if X is in seconds, counted from the first point if it was a date.
	Time   bool
	values *series.Series
}

// NewAxis makes an axis of values by step, and reports whether they only rise, as they must.
func NewAxis(name string, isTime bool, values *series.Series) (Axis, bool) {
	return Axis{Name: name, Time: isTime, values: values}, onlyRises(values)
}

// Axes returns the metrics that can stand in for the step: those that only rise.
func (l *Log) Axes() []Axis {
	var axes []Axis
	if axis, ok := l.Axis(wallTimeName); ok && l.wallTimes.Len() > 0 {
		axes = append(axes, axis)
	}
	var walk func(object *node)
	walk = func(object *node) {
		for _, n := range object.ordered {
			if axis, ok := n.axis(); ok {
				axes = append(axes, axis)
			}
			walk(n)
		}
	}
	if l.root != nil {
		walk(l.root)
	}
	return axes
}

// Axis returns the axis with this name, if the log has it.
func (l *Log) Axis(name string) (Axis, bool) {
	if name == wallTimeName && onlyRises(&l.wallTimes) {
		return Axis{Name: name, Time: true, values: &l.wallTimes}, true
	}
	if m := l.byName[name]; m != nil {
		return m.nodes[0].axis()
	}
	if n := l.root.find(name); n != nil {
		return n.axis()
	}
	return Axis{}, name == ""
}

// find returns the node with this name below n. Keys may hold slashes themselves.
func (n *node) find(name string) *node {
	if n == nil {
		return nil
	}
	for i := range len(name) {
		if child := n.children[name[:i]]; name[i] == '/' && child != nil {
			if found := child.find(name[i+1:]); found != nil {
				return found
			}
		}
	}
	return n.children[name]
}

func (n *node) axis() (Axis, bool) {
	var axis Axis
	switch {
	case n.others != nil && n.otherKind == Clock:
		axis = Axis{Time: true, values: n.others}
	case n.isNumber() && n.metric.nodes[0] == n:
		axis = Axis{Time: n.isClock, values: n.metric.Series}
	default:
		return axis, false
	}
	if !onlyRises(axis.values) {
		return Axis{}, false
	}
	axis.Name = n.name()
	return axis, true
}

func onlyRises(values *series.Series) bool {
	stats := values.Stats()
	return !stats.Falls && stats.Count == values.Len() && stats.Last.Value > stats.First.Value
}

func (a Axis) origin() float64 {
	if first := a.values.At(0).Value; a.Time && first > year2001 {
		return first
	}
	return 0
}

// X returns the position of a step, or NaN if the axis does not reach it.
func (a Axis) X(step float64) float64 {
	if a.values == nil {
		return step
	}
	return a.values.Interpolate(step) - a.origin()
}

// Step returns the first step whose position reaches x.
func (a Axis) Step(x float64) float64 {
	if a.values == nil {
		return x
	}
	x += a.origin()
	n := a.values.Len()
	i := sort.Search(n, func(i int) bool { return a.values.At(i).Value >= x })
	after := a.values.At(min(i, n-1))
	if i == 0 || i == n || after.Value == x {
		return after.Step
	}
	before := a.values.At(i - 1)
	return before.Step + (after.Step-before.Step)*(x-before.Value)/(after.Value-before.Value)
}

// Extent returns the positions of the first and last point of a series, or NaN.
func (a Axis) Extent(s *series.Series) (low, high float64) {
	if s.Len() == 0 {
		return math.NaN(), math.NaN()
	}
	first, last := s.At(0).Step, s.At(s.Len()-1).Step
	if a.values != nil {
		first, last = max(first, a.values.At(0).Step), min(last, a.values.At(a.values.Len()-1).Step)
	}
	return a.X(first), a.X(last)
}
