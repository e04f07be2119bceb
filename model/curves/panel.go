package curves

import (
	"slices"

	"evoscope/model/series"
)

// Shape is the way in which a panel is drawn.
type Shape uint8

// The shapes of a panel.
const (
	Curve     Shape = iota // a line, in a band if Low and High are set
	Stairs                 // a value that holds until the next point
	Histogram              // an array at one step
	Table                  // {columns, data} at one step
)

// Panel is something to chart: a metric, a statistic, an array or a table.
type Panel struct {
	Name  string
	Shape Shape
	// Series holds the line. For an array or a table it gives the steps that have one.
	Series    *series.Series
	Low, High *series.Series
	// Path leads to an array or a table in a merged record.
	Path []string
}

// Panels returns what there is to chart, in the order of SortPanels.
func (l *Log) Panels() []*Panel {
	if l.panelsStale || l.sortedAt != l.written && l.varietyHasChanged() {
		l.panels, l.panelsStale = nil, false
		l.collectPanels(&l.root, map[string]bool{})
		SortPanels(l.panels)
		l.varieties = l.varieties[:0]
		for _, p := range l.panels {
			l.varieties = append(l.varieties, varietyOf(p))
		}
	}
	l.sortedAt = l.written
	return l.panels
}

// varietyHasChanged reports whether a curve has begun to move, or proved constant, since the panels were sorted.
func (l *Log) varietyHasChanged() bool {
	for i, p := range l.panels {
		if varietyOf(p) != l.varieties[i] {
			return true
		}
	}
	return false
}

func (l *Log) collectPanels(object *node, seen map[string]bool) {
	add := func(p Panel) {
		if seen[p.Name] {
			p.Name += " (" + [...]string{Curve: "mean", Histogram: "array", Table: "table"}[p.Shape] + ")"
		}
		if !seen[p.Name] {
			seen[p.Name], l.panels = true, append(l.panels, &p)
		}
	}
	var used []*node
	low, mean, high := object.children["min"], object.children["mean"], object.children["max"]
	columns, data := object.children["columns"], object.children["data"]
	switch {
	case object.parent == nil:
	case low.isNumber() && mean.isNumber() && high.isNumber():
		add(Panel{Name: object.name(), Series: mean.metric.Series, Low: low.metric.Series, High: high.metric.Series})
		used = []*node{low, mean, high}
	case columns.isArray() && data.isArray():
		add(Panel{Name: object.name(), Shape: Table, Series: data.others, Path: object.path()})
		used = []*node{columns, data}
	}
	for _, n := range object.ordered {
		if !slices.Contains(used, n) {
			// A null where an object usually stands is no curve of its own.
			n.onlyNull = n.isNumber() && len(n.ordered) > 0 && n.numbers.Stats().Count == 0 && len(n.metric.nodes) == 1
			if n.isNumber() && n.metric.nodes[0] == n && !n.onlyNull {
				add(Panel{Name: n.metric.Name, Series: n.metric.Series})
			}
			if n.isArray() {
				add(Panel{Name: n.name(), Shape: Histogram, Series: n.others, Path: n.path()})
			}
		}
		l.collectPanels(n, seen)
	}
}

func (n *node) isNumber() bool { return n != nil && n.metric != nil }
func (n *node) isArray() bool  { return n != nil && n.others != nil && n.otherKind == Array }
