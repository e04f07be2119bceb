package curves

import (
	"slices"

	"evoscope/model/jsontree"
)

// Span locates a record in its file. Sum is a checksum of its bytes.
type Span struct {
	Offset int64
	Length int32
	Line   int32
	Sum    uint32
	// Part tells the Store which of its files holds the record, or which way to read it.
	Part int32
}

// Store reads the data of records back, with secrets masked. It fails if the
// bytes on disk are no longer those records. It is safe for concurrent use.
type Store interface {
	Load(spans []Span) ([]jsontree.Value, error)
}

type write struct {
	span     Span
	previous int32 // the write to the same step before this one, or -1
	late     bool
	corrects bool
	held     bool // its cells are in the backlog
}

const pageSize = 4096

func (l *Log) writeAt(i int32) *write { return &l.writes[i/pageSize][i%pageSize] }

func (l *Log) appendWrite(w write) {
	if l.written%pageSize == 0 {
		l.writes = append(l.writes, make([]write, 0, min(pageSize, l.written)))
	}
	page := &l.writes[len(l.writes)-1]
	*page = append(*page, w)
	l.written++
}

// Entry lists the writes to one step. It does not change with the log, so it can
// be loaded on another goroutine.
type Entry struct {
	Step float64
	// Spans are the writes in arrival order.
	Spans []Span
	// Late is true if a write came after one to a higher step.
	Late bool
	// Corrected is true if a write changed the value of an earlier one.
	Corrected bool
}

// Entry returns the writes to the step at an index of Steps.
func (l *Log) Entry(index int) Entry {
	p := l.steps.At(index)
	entry := Entry{Step: p.Step}
	for i := int32(p.Value); i >= 0; {
		w := l.writeAt(i)
		entry.Spans = append(entry.Spans, w.span)
		entry.Late, entry.Corrected = entry.Late || w.late, entry.Corrected || w.corrects
		i = w.previous
	}
	slices.Reverse(entry.Spans)
	return entry
}

// Merge returns the record that writes to one step add up to.
func Merge(writes []jsontree.Value) jsontree.Value {
	merged := jsontree.Value{Kind: jsontree.Object}
	for i, data := range writes {
		if i == 0 {
			merged = data
		} else {
			merged = merged.Merge(data)
		}
	}
	return merged
}

// Correction is a value that a later write to the same step replaced.
type Correction struct {
	Name     string
	Old, New jsontree.Value
	// Write is the index of the write that replaced it.
	Write int
}

// Corrections lists what each of a step's writes changed.
func Corrections(writes []jsontree.Value) []Correction {
	var found []Correction
	var compare func(prefix string, old, later jsontree.Value, write int)
	compare = func(prefix string, old, later jsontree.Value, write int) {
		earlier := make(map[string]int, len(old.Items))
		for i, member := range old.Items {
			earlier[member.Key] = i
		}
		for _, member := range later.Items {
			i, ok := earlier[member.Key]
			if !ok {
				continue
			}
			switch was := old.Items[i]; {
			case was.Kind == jsontree.Object && member.Kind == jsontree.Object:
				compare(prefix+member.Key+"/", was, member, write)
			case !was.Equal(member):
				found = append(found, Correction{prefix + member.Key, was, member, write})
			}
		}
	}
	merged := jsontree.Value{Kind: jsontree.Object}
	for i, data := range writes {
		compare("", merged, data, i)
		merged = merged.Merge(data)
	}
	return found
}
