package curves

import (
	"slices"
	"strings"

	"evoscope/model/metricname"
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
	// Axis names the metric that its writer asked to have it drawn against, or is "".
	Axis string

	leads  bool // its writer judges the run by it
	yields bool // it is of an earlier stage, or from another file
	aside  bool // it cannot stand for the run: a purged launch left it, or it counts other steps
}

// Curve returns the curve of a name, or nil. A metric inside a statistic is found too.
func (l *Log) Curve(name string) *Panel {
	panels := l.Panels()
	if i := slices.IndexFunc(panels, func(p *Panel) bool { return p.Name == name && p.Shape == Curve }); i >= 0 {
		return panels[i]
	}
	if m := l.Metric(name); m != nil && m.Series.Len() > 0 {
		return &Panel{Name: name, Series: m.Series}
	}
	return nil
}

// Counterpart returns the start's curve for one of another start, which another file may have spelt in its own way; or nil.
func (l *Log) Counterpart(name string) *Panel {
	if panel := l.Curve(name); panel != nil {
		return panel
	}
	if m := l.metricsByWords()[metricname.Plain(name)]; m != nil {
		return l.Curve(m.Name)
	}
	return nil
}

// Headline returns the first of some sorted panels that can stand for a run, or nil.
func Headline(panels []*Panel) *Panel {
	for _, p := range panels {
		if p.Shape == Curve && p.Series.Stats().Count > 0 && importanceOf(p).tier < metricname.SystemTier {
			return p
		}
	}
	return nil
}

// Headline returns the curve that best stands for the start, or nil.
func (l *Log) Headline() *Panel { return Headline(l.Panels()) }

// Panels returns what there is to chart, in the order of SortPanels.
func (l *Log) Panels() []*Panel {
	if l.panelsStale || l.sortedAt != l.written && l.varietyHasChanged() {
		l.panels, l.panelsStale = nil, false
		if l.root != nil {
			l.collectPanels(l.root, map[string]bool{})
		}
		for _, b := range l.borrowed {
			l.addPanel(Panel{Name: b.Name, Series: b.Series, yields: true, aside: b.aside})
		}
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

// addPanel adds one that has points, as its writer has described it.
func (l *Log) addPanel(p Panel) {
	meta := l.Meta(p.Name)
	if meta.Hidden || p.Series.Len() == 0 {
		return
	}
	p.Axis, p.leads = meta.Axis, meta.Leads
	p.yields = p.yields || !strings.HasPrefix(p.Name, l.Stage)
	l.panels = append(l.panels, &p)
}

func (l *Log) collectPanels(object *node, seen map[string]bool) {
	add := func(p Panel) {
		if seen[p.Name] {
			p.Name += " (" + [...]string{Curve: "mean", Histogram: "array", Table: "table"}[p.Shape] + ")"
		}
		if !seen[p.Name] {
			seen[p.Name] = true
			l.addPanel(p)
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
			if n.isNumber() && n.metric.nodes[0] == n && !n.onlyNull && n.holds != placeholder {
				add(Panel{Name: n.metric.Name, Series: n.metric.Series, aside: n.holds == leftovers})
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
