package curves

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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
	if l.panelsStale {
		l.panels, l.panelsStale = nil, false
		l.collectPanels(&l.root, map[string]bool{})
		SortPanels(l.panels)
	}
	return l.panels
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

// group returns the part of a metric's name before the last slash.
func group(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// SortPanels puts the likely headline first and counters last, and keeps names
// with the same first prefix together.
func SortPanels(panels []*Panel) {
	type place struct {
		prefix string
		rank   int
	}
	places := make(map[*Panel]place, len(panels))
	leads := map[string]int{} // the best rank under each prefix
	for _, p := range panels {
		at := place{rank: rank(p)}
		if at.prefix, _, _ = strings.Cut(p.Name, "/"); p.Shape == Histogram || p.Shape == Table {
			at.prefix = "/" // together, after the curves
		}
		if lead, ok := leads[at.prefix]; !ok || at.rank < lead {
			leads[at.prefix] = at.rank
		}
		places[p] = at
	}
	slices.SortStableFunc(panels, func(a, b *Panel) int {
		x, y := places[a], places[b]
		if x.prefix != y.prefix {
			return cmp.Or(leads[x.prefix]-leads[y.prefix], strings.Compare(x.prefix, y.prefix))
		}
		return cmp.Or(x.rank-y.rank, strings.Compare(a.Name, b.Name))
	})
}

func containsAny(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// hasWord is for words so short that they occur inside others: "val" in "value".
func hasWord(name string, words ...string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func isResult(name string) bool {
	return containsAny(name, "return", "reward", "score", "accuracy", "objective", "fitness", "success") || hasWord(name, "acc")
}

// rank guesses from its name how much a panel matters; lower is more.
func rank(p *Panel) int {
	name := strings.ToLower(p.Name)
	leaf := name[strings.LastIndexByte(name, '/')+1:]
	result := isResult(leaf)
	switch {
	case p.Shape == Stairs:
		return 0
	case p.Shape != Curve:
		return 6
	case result && (containsAny(name, "eval", "valid") || hasWord(name, "val", "test")):
		return 1
	case result:
		return 2
	case leaf == "loss" || strings.HasSuffix(leaf, "eval_loss") || strings.HasSuffix(leaf, "train_loss"):
		return 3
	case containsAny(leaf, "step", "iteration", "epoch", "sampled_", "percentage", "timestamp", "runtime", "elapsed", "tokens_seen"):
		return 7
	case strings.Contains(name, "loss"):
		return 4
	}
	return 5
}

// LowerIsBetter guesses from a metric's name which way is up.
func LowerIsBetter(name string) bool {
	name = strings.ToLower(name)
	// In "loss/total" and "critic/loss/mean", the last part says only which.
	for group(name) != "" && slices.Contains([]string{"mean", "min", "max", "total", "train", "val", "eval", "test"}, name[len(group(name))+1:]) {
		name = group(name)
	}
	leaf := name[strings.LastIndexByte(name, '/')+1:]
	spent := hasWord(leaf, "time", "runtime", "latency", "duration", "memory") && !isResult(leaf) && !hasWord(leaf, "survival", "alive", "speedup", "per")
	return spent || containsAny(leaf, "loss", "error", "perplexity", "regret") || hasWord(leaf, "ppl", "mse", "rmse", "mae", "mape", "nll", "cost", "costs")
}
