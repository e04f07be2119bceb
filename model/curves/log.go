// Package curves holds a metric log: its writes merged by step into one series
// for each metric, and the way back to the raw records on disk.
package curves

import (
	"cmp"
	"sync"
	"time"

	"evoscope/model/jsontree"
	"evoscope/model/series"
)

// MaxNames is the most distinct keys that one log may have.
const MaxNames = 100_000

// Log is a metric log. The zero value is empty.
type Log struct {
	// StepKey is the field that holds the step; "" means the line number.
	StepKey string
	// Header is the "metadata" object of the first line, with secrets masked.
	Header jsontree.Value
	// Store reads records back from disk.
	Store Store
	// Repeats says how to read steps that go back. Set it before the first Add.
	Repeats Repeats
	// PlannedStep is the step at which the run means to end, or 0 if the log does not say.
	PlannedStep float64
	// HeldBack is how long the format's writers may keep records to themselves.
	HeldBack time.Duration
	// Name is what to call the run where its file's name says nothing, or "".
	Name string
	// Reading says how the steps were made, if they are not simply StepKey's values.
	Reading string

	metrics []*Metric
	byName  map[string]*Metric
	root    node
	nodes   []*node

	steps           series.Series // to the index of the step's last write
	corrections     series.Series
	lowest, highest float64
	latest          float64   // the step of the last write
	writes          [][]write // in pages, so that growing never copies
	written         int
	backlog         *backlog // nil while it is empty

	panels      []*Panel
	panelsStale bool
	varieties   []variety // of the panels, when they were sorted
	sortedAt    int       // the number of writes then

	reached   float64
	abandoned int
	vacated   []float64 // steps that may have lost their last value

	wallTimes  series.Series
	settings   [BesideLog + 1]jsontree.Value
	configured bool // the Header is made from settings
}

// Metric is the curve of one name. {"a/b": 1} and {"a": {"b": 1}} share one.
type Metric struct {
	Name   string
	Series *series.Series
	nodes  []*node
}

// Metrics returns the metrics in the order in which they first appeared.
func (l *Log) Metrics() []*Metric { return l.metrics }

// Metric returns the metric with this name, or nil.
func (l *Log) Metric(name string) *Metric { return l.byName[name] }

// Steps returns the distinct steps. Its values have no meaning to callers.
func (l *Log) Steps() *series.Series { return &l.steps }

// Corrections returns the steps at which a later write changed a value.
func (l *Log) Corrections() *series.Series { return &l.corrections }

// Writes returns the number of records of data.
func (l *Log) Writes() int { return l.written }

// CellKind says what a write put under a key.
type CellKind uint8

// The kinds of cell.
const (
	Number CellKind = iota // or null, as NaN
	Object
	Array // the cell's value is a hash of the content
	Text  // a string or boolean, likewise
	Clock // a string that gives a time; the value is in seconds
)

// Cell is one value of a write.
type Cell struct {
	Key   int32
	Kind  CellKind
	Value float64
}

// Key is a key of a Chunk. Parent is the index of the object that holds it, which
// comes earlier, or -1.
type Key struct {
	Parent int32
	Name   string
}

// Write is one record of a Chunk. Its cells end where the next one's begin.
type Write struct {
	Step     float64
	Span     Span
	CellsEnd int32
}

// Chunk is a run of records as a reader parsed them.
type Chunk struct {
	Keys   []Key
	Writes []Write
	Cells  []Cell
}

var chunks = sync.Pool{New: func() any { return new(Chunk) }}

// NewChunk returns an empty chunk. Add takes it back for reuse.
func NewChunk() *Chunk { return chunks.Get().(*Chunk) }

// Add merges a chunk's writes, in order. It returns the lines of those that it
// refused because they would take the log past MaxNames. Settle must follow.
func (l *Log) Add(c *Chunk) (refused []int) {
	nodes := make([]*node, len(c.Keys))
	crowded := len(l.nodes)+len(c.Keys) > MaxNames
	from := int32(0)
	for _, w := range c.Writes {
		cells := c.Cells[from:w.CellsEnd]
		from = w.CellsEnd
		if crowded && len(l.nodes)+l.newKeys(c, nodes, cells) > MaxNames {
			refused = append(refused, int(w.Span.Line))
			continue
		}
		l.addWrite(c, nodes, w, cells)
	}
	c.Keys, c.Writes, c.Cells = c.Keys[:0], c.Writes[:0], c.Cells[:0]
	chunks.Put(c)
	// A fixed share of the log keeps both the backlog's memory and the total work in proportion.
	if l.backlog != nil && len(l.backlog.writes) > l.written/16 {
		l.Settle()
	}
	return refused
}

func (l *Log) addWrite(c *Chunk, nodes []*node, w Write, cells []Cell) {
	l.prepare(c, nodes, w.Step, cells)
	entry := write{span: w.Span, previous: -1, late: l.written > 0 && w.Step < l.highest}
	if !entry.late {
		l.highest = w.Step
	}
	if l.written == 0 || w.Step > l.reached {
		l.reached = w.Step
	}
	if l.Repeats == ResumedByKey { // each key has steps of its own
		entry.late = false
	}
	if l.written == 0 || w.Step < l.lowest {
		l.lowest = w.Step
	}
	repeated := false
	if !l.steps.Continue(w.Step, float64(l.written)) {
		var previous float64
		previous, repeated = l.steps.Set(w.Step, float64(l.written))
		if repeated {
			entry.previous = int32(previous)
		}
	}
	entry.held = entry.late && l.isFar(w.Step) || repeated && l.writeAt(entry.previous).held
	l.latest = w.Step
	for _, cell := range cells {
		n := nodes[cell.Key]
		if n == nil {
			n = l.resolve(c, nodes, cell.Key)
		}
		switch {
		case entry.held:
		case cell.Kind == Number && !repeated && n.isPlain(): // nearly every cell
			if n.numbers.Continue(w.Step, cell.Value) {
				break
			}
			old, replaced := n.numbers.Set(w.Step, cell.Value)
			entry.corrects = entry.corrects || replaced && differ(old, cell.Value)
		case l.put(n, w.Step, cell, repeated):
			entry.corrects = true
		}
	}
	if entry.held {
		l.holdBack(lateWrite{step: w.Step, index: int32(l.written), repeated: repeated}, nodes, cells)
	}
	if entry.corrects {
		l.corrections.Set(w.Step, 0)
	}
	l.appendWrite(entry)
}

// prepare deals with what a write's step says about a resume.
func (l *Log) prepare(c *Chunk, nodes []*node, step float64, cells []Cell) {
	for _, cell := range cells {
		n := nodes[cell.Key]
		if n == nil {
			n = l.resolve(c, nodes, cell.Key)
		}
		if l.Repeats == ResumedByKey {
			l.advanceKey(n, step)
		} else if cell.Kind == Number && !n.isBookkeeping {
			l.followCourse(n, step, len(cells))
			return
		}
	}
}

func (l *Log) resolve(c *Chunk, nodes []*node, key int32) *node {
	nodes[key] = l.child(l.parentOf(c, nodes, key), c.Keys[key].Name)
	return nodes[key]
}

// parentOf returns the node that holds a key, if known. An object's cell comes before its members'.
func (l *Log) parentOf(c *Chunk, nodes []*node, key int32) *node {
	if parent := c.Keys[key].Parent; parent >= 0 {
		return nodes[parent]
	}
	return &l.root
}

func (l *Log) newKeys(c *Chunk, nodes []*node, cells []Cell) (count int) {
	for _, cell := range cells {
		if parent := l.parentOf(c, nodes, cell.Key); nodes[cell.Key] == nil && parent != nil {
			nodes[cell.Key] = parent.children[c.Keys[cell.Key].Name]
		}
		if nodes[cell.Key] == nil {
			count++
		}
	}
	return count
}

// put stores one cell, and reports whether that changed an earlier value.
func (l *Log) put(n *node, step float64, cell Cell, repeated bool) (corrected bool) {
	if repeated {
		corrected = n.clear(step, cell.Kind)
	}
	var old float64
	var replaced bool
	switch cell.Kind {
	case Object:
		return corrected
	case Number:
		if n.metric == nil {
			l.register(n)
		}
		if n.onlyNull && series.Finite(cell.Value) {
			l.panelsStale = true
		}
		old, replaced = n.numbers.Set(step, cell.Value)
		if n.metric.Series != &n.numbers {
			n.metric.Series.Set(step, cell.Value)
		}
	default:
		if n.others == nil || n.otherKind != cell.Kind && cell.Kind == Array {
			n.otherKind, l.panelsStale = cell.Kind, true
		}
		if n.others == nil {
			n.others = new(series.Series)
		}
		if cell.Kind != Clock && n.otherKind == Clock {
			n.otherKind = Text
		}
		old, replaced = n.others.Set(step, cell.Value)
	}
	return corrected || replaced && differ(old, cell.Value)
}

func differ(a, b float64) bool { return cmp.Compare(a, b) != 0 } // NaN equals NaN
