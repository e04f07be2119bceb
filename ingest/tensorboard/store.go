package tensorboard

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"evoscope/ingest/internal/tail"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// store reads a run's records back, and remembers which of their values a resume has abandoned.
type store struct {
	mu    sync.Mutex
	files []*eventFile // by a span's Part, in order of name
	tags  map[string]*tagHistory
}

// tagHistory is how a tag's steps have moved.
type tagHistory struct {
	step float64
	part int32 // the last file that has it
	// setbacks rise in both place and step: a later one to a lower step covers an earlier one.
	setbacks []setback
}

// setback is a write at which a tag's step went back.
type setback struct {
	step float64
	span curves.Span
}

// note follows a chunk's tags. It refuses one that a later file has written already,
// since the result would depend on the order of reading.
func (s *store) note(chunk *curves.Chunk, part int32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	histories := make([]*tagHistory, len(chunk.Keys))
	for i, key := range chunk.Keys {
		if s.tags[key.Name] == nil && len(s.tags) < 2*curves.MaxNames {
			s.tags[key.Name] = &tagHistory{step: math.Inf(-1)}
		}
		histories[i] = s.tags[key.Name]
		if histories[i] == nil { // the log refuses it anyway
			histories[i] = new(tagHistory)
		}
		if histories[i].part > part {
			return false
		}
		histories[i].part = part
	}
	from := int32(0)
	for _, w := range chunk.Writes {
		for _, cell := range chunk.Cells[from:w.CellsEnd] {
			h := histories[cell.Key]
			if w.Step < h.step {
				covered := sort.Search(len(h.setbacks), func(i int) bool { return h.setbacks[i].step >= w.Step })
				h.setbacks = append(h.setbacks[:covered], setback{w.Step, w.Span})
			}
			h.step = w.Step
		}
		from = w.CellsEnd
	}
	return true
}

func (s *store) isAbandoned(tag string, step float64, span curves.Span) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.tags[tag]
	if h == nil {
		return false
	}
	next := sort.Search(len(h.setbacks), func(i int) bool {
		at := h.setbacks[i].span
		return at.Part > span.Part || at.Part == span.Part && at.Offset > span.Offset
	})
	return next < len(h.setbacks) && h.setbacks[next].step <= step
}

func (s *store) Load(spans []curves.Span) ([]jsontree.Value, error) {
	writes := make([]jsontree.Value, len(spans))
	for from := 0; from < len(spans); {
		var extents []tail.Extent
		for _, span := range spans[from:] {
			if span.Part != spans[from].Part {
				break
			}
			extents = append(extents, tail.Extent{Offset: span.Offset, Length: span.Length})
		}
		s.mu.Lock()
		f := s.files[spans[from].Part]
		s.mu.Unlock()
		err := f.file.ReadAt(extents, func(i int, raw []byte) error {
			span := spans[from+i]
			if tail.Checksum(raw) != span.Sum {
				return fmt.Errorf("%s:%d: the record has changed on disk", f.file.Path, span.Line)
			}
			writes[from+i] = secret.Masked(s.decodeWrite(raw, span, f.naming))
			return nil
		})
		if err != nil {
			return nil, err
		}
		from += len(extents)
	}
	return writes, nil
}

func (s *store) decodeWrite(raw []byte, span curves.Span, names naming) jsontree.Value {
	record := jsontree.Value{Kind: jsontree.Object}
	var e event
	for len(raw) > 0 {
		kind, size := nextFrame(raw)
		if kind != whole || decodeRecord(&e, raw[:size]) != nil {
			break // the span's checksum has vouched for its records
		}
		raw = raw[size:]
		for i := range e.values {
			name := names.of(string(e.values[i].tag))
			if content, ok := e.values[i].content(); ok && !s.isAbandoned(name, float64(e.step), span) {
				record.Items = append(record.Items, content.Named(name))
			}
		}
	}
	return record
}

func (v *value) content() (jsontree.Value, bool) {
	switch kind, number := v.classify(); kind {
	case scalarValue:
		if v.isSimple || decodeTensor(v.tensor).kind == float32Type {
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', -1, 32), 64) // 0.1, and not 0.10000000149
		}
		return jsontree.Float(number), true
	case textValue:
		return jsontree.Value{Kind: jsontree.String, Text: strings.Join(decodeTensor(v.tensor).strings(), "\n")}, true
	case histogramValue:
		return v.buckets(), true
	}
	return jsontree.Value{}, false
}

// buckets returns a histogram as a list of {from, to, count}, without the empty ones.
func (v *value) buckets() jsontree.Value {
	list := jsontree.Value{Kind: jsontree.Array}
	add := func(from, to, count float64) {
		if count > 0 {
			list.Items = append(list.Items, jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{
				jsontree.Float(from).Named("from"), jsontree.Float(to).Named("to"), jsontree.Float(count).Named("count"),
			}})
		}
	}
	if v.histogram == nil {
		for bucket := range slices.Chunk(slices.Collect(decodeTensor(v.tensor).numbers()), 3) {
			if len(bucket) == 3 {
				add(bucket[0], bucket[1], bucket[2])
			}
		}
		return list
	}
	var low, high float64
	var edges, counts []float64
	into := func(numbers *[]float64) func(uint64) bool {
		return func(bits uint64) bool {
			*numbers = append(*numbers, math.Float64frombits(bits))
			return true
		}
	}
	m := message{rest: v.histogram}
	for m.next() {
		switch m.number {
		case 1:
			low = math.Float64frombits(m.bits)
		case 2:
			high = math.Float64frombits(m.bits)
		case 6:
			m.eachElement(8, into(&edges))
		case 7:
			m.eachElement(8, into(&counts))
		}
	}
	from := low
	for i := range min(len(edges), len(counts)) {
		to := max(min(edges[i], high), low) // the outer edges may be far beyond the values
		add(from, to, counts[i])
		from = to
	}
	return list
}
