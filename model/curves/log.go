// Package curves holds a metric log: its writes merged by step into one series
// for each metric, its starts and resumes, and the way back to the raw records on disk.
package curves

import (
	"cmp"
	"math"
	"slices"
	"time"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// MaxNames is the most distinct keys that one log may have.
const MaxNames = 100_000

// Log is one start of a metric log: a fresh launch and its resumes. A run's own Log
// is always its current start, and leads to the others. The zero value is empty.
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
	// Ending is what the records say of the start's end. A write that Opens a launch clears it.
	Ending lineage.Ending
	// EndingBeside is what other files in the log's folder say of it.
	EndingBeside lineage.Ending
	// HeldBack is how long the format's writers may keep records to themselves.
	HeldBack time.Duration
	// Active is the latest time on record other than a step's, such as that of system statistics, in epoch seconds.
	Active float64
	// Name is what to call the run where its file's name says nothing, or "".
	Name string
	// Reading says how the steps were made, if they are not simply StepKey's values.
	Reading string
	// Stage is the prefix of the metrics of the latest stage, in a log whose stages each count their own steps.
	Stage string

	configuration
	points
	family    *family // nil until it is needed
	trial     *trial
	probation *keptWrites
}

// points is all that a start's writes have added up to.
type points struct {
	metrics []*Metric
	byName  map[string]*Metric
	root    *node // nil until the first write
	nodes   []*node

	steps           series.Series // to the index of the step's last write, or noWrite
	corrections     series.Series
	wallTimes       series.Series
	lowest, highest float64
	latest          float64   // the step of the last write
	reached         float64   // the highest of the latest launch
	writes          [][]write // in pages, so that growing never copies
	written         int
	backlog         *backlog // nil while it is empty

	panels      []*Panel
	panelsStale bool
	varieties   []variety // of the panels, when they were sorted
	sortedAt    int       // the number of writes then

	history
	abandonment
	borrowing
}

// Metric is the curve of one name. {"a/b": 1} and {"a": {"b": 1}} share one.
type Metric struct {
	Name   string
	Series *series.Series
	nodes  []*node
}

// Metrics returns the metrics in the order in which they first appeared, and then any that another file adds.
func (l *Log) Metrics() []*Metric {
	all := slices.Clip(l.metrics)
	for _, b := range l.borrowed {
		all = append(all, b.Metric)
	}
	return all
}

// Metric returns the metric with this name, or nil.
func (l *Log) Metric(name string) *Metric {
	if m := l.byName[name]; m != nil {
		return m
	}
	for _, b := range l.borrowed {
		if b.Name == name {
			return b.Metric
		}
	}
	return nil
}

// StepName returns what the log's steps are called.
func (l *Log) StepName() string { return cmp.Or(l.StepKey, "line") }

// Steps returns the distinct steps. Its values have no meaning to callers.
func (l *Log) Steps() *series.Series { return &l.steps }

// Corrections returns the steps at which a later write changed a value.
func (l *Log) Corrections() *series.Series { return &l.corrections }

// Writes returns the number of records of data.
func (l *Log) Writes() int { return l.written }

// IsText reports whether the values under a path of keys are texts, even those that look like numbers.
func (l *Log) IsText(path []string) bool {
	n := l.root
	for _, key := range path {
		if n != nil {
			n = n.children[key]
		}
	}
	if n == nil || n.others == nil || n.otherKind != Text {
		return false
	}
	texts := n.others.Stats()
	isOneWord := texts.Min.Value == texts.Max.Value // such as "skipped", which stands in for a number
	return !isOneWord || texts.Count >= n.numbers.Stats().Count
}

// Add merges a chunk's writes, in order. It returns the lines of those that it
// refused because they would take the log past MaxNames. Settle must follow.
func (l *Log) Add(c *Chunk) (refused []int) {
	refused = l.addWrites(c)
	c.Recycle()
	// A fixed share of the log keeps both the backlog's memory and the total work in proportion.
	if l.backlog != nil && len(l.backlog.writes) > l.written/16 {
		l.storeBacklog()
	}
	return refused
}

// Settle brings all that follows from the writes up to date. Call it before reading the log.
func (l *Log) Settle() {
	l.settleOwn()
	if l.family != nil {
		l.joinOthers()
	}
}

func (l *Log) settleOwn() {
	l.storeBacklog()
	l.dropVacated()
}

// incoming is a write on its way into the log.
type incoming struct {
	*Write
	cells []Cell
	chunk *Chunk
	nodes []*node // by the chunk's keys; nil where not yet looked up
}

func (l *Log) addWrites(c *Chunk) (refused []int) {
	in := incoming{chunk: c, nodes: make([]*node, len(c.Keys))}
	crowded := len(l.nodes)+len(c.Keys) > MaxNames
	for i := range c.Writes {
		in.Write, in.cells = &c.Writes[i], c.CellsOf(i)
		if l.root == nil {
			l.root = new(node)
		}
		if crowded && len(l.nodes)+l.newKeys(&in) > MaxNames {
			refused = append(refused, int(in.Span.Line))
			continue
		}
		if l.reroute(&in) {
			clear(in.nodes) // they may be another start's
			continue
		}
		l.store(&in)
	}
	return refused
}

func (l *Log) store(in *incoming) {
	step := in.Step
	entry := write{span: in.Span, previous: noWrite, late: l.written > 0 && step < l.highest}
	if !entry.late {
		l.highest = step
	}
	if l.written == 0 || step > l.reached {
		l.reached = step
	}
	if l.Repeats == ResumedByKey { // each key has steps of its own
		entry.late = false
	}
	if l.written == 0 || step < l.lowest {
		l.lowest = step
	}
	if !l.steps.Continue(step, float64(l.written)) {
		if previous, found := l.steps.Set(step, float64(l.written)); found {
			entry.previous = int32(previous)
		}
	}
	if in.Time > 0 && !l.wallTimes.Continue(step, in.Time) {
		l.wallTimes.Set(step, in.Time)
	}
	repeated := entry.previous != noWrite
	entry.held = l.trial == nil && (entry.late && l.isFar(step) || repeated && l.writeAt(entry.previous).held)
	l.latest = step
	for _, cell := range in.cells {
		n := l.nodeOf(in, cell.Key)
		n.lastWrite = int32(l.written)
		switch {
		case entry.held:
		case cell.Kind == Number && !repeated && n.isPlain(): // nearly every cell
			if n.numbers.Continue(step, cell.Value) {
				break
			}
			old, replaced := n.numbers.Set(step, cell.Value)
			entry.corrects = entry.corrects || replaced && differ(old, cell.Value)
		case l.put(n, step, cell, repeated):
			entry.corrects = true
		}
	}
	if entry.held {
		l.holdBack(lateWrite{step: step, index: int32(l.written), repeated: repeated}, in.nodes, in.cells)
	}
	if entry.corrects {
		l.corrections.Set(step, 0)
	}
	l.appendWrite(entry)
}

func (l *Log) nodeOf(in *incoming, key int32) *node {
	if n := in.nodes[key]; n != nil {
		return n
	}
	return l.resolve(in, key)
}

func (l *Log) resolve(in *incoming, key int32) *node {
	parent := l.root
	if above := in.chunk.Keys[key].Parent; above >= 0 {
		parent = l.nodeOf(in, above)
	}
	in.nodes[key] = l.child(parent, in.chunk.Keys[key].Name)
	return in.nodes[key]
}

// newKeys counts the keys of a write that have no node yet. An object's cell comes before its members'.
func (l *Log) newKeys(in *incoming) (count int) {
	for _, cell := range in.cells {
		key, parent := in.chunk.Keys[cell.Key], l.root
		if key.Parent >= 0 {
			parent = in.nodes[key.Parent]
		}
		if in.nodes[cell.Key] == nil && parent != nil {
			in.nodes[cell.Key] = parent.children[key.Name]
		}
		if in.nodes[cell.Key] == nil {
			count++
		}
	}
	return count
}

// put stores one cell, and reports whether that changed an earlier value.
func (l *Log) put(n *node, step float64, cell Cell, repeated bool) (corrected bool) {
	if cell.Kind == Placeholder || n.holds == placeholder {
		l.putOverPlaceholder(n, step, cell)
		return false
	}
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
		if n.numbers.Len() == 0 {
			l.panelsStale = true
		}
		old, replaced = n.numbers.Set(step, cell.Value)
		if n.metric.Series != &n.numbers {
			n.metric.Series.Set(step, cell.Value)
		}
	default:
		if n.others == nil || n.others.Len() == 0 || n.otherKind != cell.Kind && cell.Kind == Array {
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
	return corrected || replaced && differ(old, cell.Value) && !n.describesWrite
}

// putOverPlaceholder keeps a placeholder only for as long as its key has no other value.
func (l *Log) putOverPlaceholder(n *node, step float64, cell Cell) {
	switch {
	case cell.Kind != Placeholder:
		n.holds = values
		n.numbers.Truncate(math.Inf(-1))
		l.put(n, step, cell, true)
	case n.numbers.Len() == 0:
		n.holds = values
		l.put(n, step, Cell{Value: cell.Value}, true)
		n.holds = placeholder
	}
}

func differ(a, b float64) bool { return cmp.Compare(a, b) != 0 } // NaN equals NaN
