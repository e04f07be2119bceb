package metrics

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

var (
	errNoData   = errors.New(`the record has no "data" object`)
	errBadStep  = errors.New("the step is not a finite number below 2^53")
	errTooMany  = fmt.Errorf("the record would take the log past %d distinct names, and was not read", curves.MaxNames)
	contentSeed = maphash.MakeSeed()
)

// Two keys are not metrics: the top of a record, and a flat log's step.
const (
	rootKey int32 = -1
	stepKey int32 = -2
)

// guess is the key that came at one place in the last record, and the bytes that led to its value.
type guess struct {
	lead []byte
	key  int32
}

type keyState struct {
	first, next guess // within its object, and after it
	clock       bool  // its strings may be times
}

type keyName struct {
	parent int32
	name   string
}

// parser turns the records of one chunk into cells, with no allocation for a value.
type parser struct {
	dialect
	path    string
	chunk   *curves.Chunk
	keys    []keyState // by key, offset by two
	byName  map[keyName]int32
	headers []header
	noStep  error

	step    float64
	stepErr error
}

type header struct {
	value jsontree.Value
	line  int
}

func newParser(path string, d dialect) *parser {
	return &parser{
		dialect: d, path: path, chunk: curves.NewChunk(), keys: make([]keyState, 2, 32), byName: map[keyName]int32{},
		noStep: errors.New(`the record has no "` + d.stepKey + `"; if the step is another field, name it with --step-key`),
	}
}

func (p *parser) Parse(s *pyjson.Scanner, at tail.Place) error {
	if p.parseHeader(*s, at) {
		s.Skip()
		return nil
	}
	mark := len(p.chunk.Cells)
	p.step, p.stepErr = 0, p.noStep
	var err error
	if p.wrapped {
		err = p.parseWrapped(s)
	} else if p.object(s, rootKey); p.stepKey == "" {
		p.stepErr = nil
	}
	if p.stepErr != nil {
		err = p.stepErr
	}
	if err == nil && len(p.chunk.Cells)-mark > curves.MaxNames {
		err = errTooMany
	}
	if err != nil || s.Err() != nil {
		p.chunk.Cells = p.chunk.Cells[:mark]
		return err
	}
	raw := s.Since(0)
	span := curves.Span{Offset: at.Offset, Length: int32(len(raw)), Line: int32(at.Line), Sum: tail.Checksum(raw)}
	p.chunk.Writes = append(p.chunk.Writes, curves.Write{Step: p.step, Span: span, CellsEnd: int32(len(p.chunk.Cells))})
	return nil
}

// parseHeader tries a copy of the scanner on {"metadata": {…}}.
func (p *parser) parseHeader(s pyjson.Scanner, at tail.Place) bool {
	s.Enter(jsontree.Object)
	if key, _ := s.Key(); string(key) != "metadata" || s.Peek() != jsontree.Object {
		return false
	}
	value := s.Value()
	if _, more := s.Key(); more || s.Err() != nil {
		return false
	}
	p.headers = append(p.headers, header{value.Masked(), at.Line})
	return true
}

func (p *parser) parseWrapped(s *pyjson.Scanner) error {
	err := errNoData
	for key := range s.Keys {
		switch {
		case string(key) == "step":
			p.parseStep(s)
		case string(key) == "data" && s.Peek() == jsontree.Object:
			p.object(s, rootKey)
			err = nil
		default:
			s.Skip()
		}
	}
	return err
}

func (p *parser) parseStep(s *pyjson.Scanner) {
	var ok bool
	if p.step, ok = s.Numeric(); ok && math.Abs(p.step) < 1<<53 {
		p.stepErr = nil
	} else {
		p.stepErr = errBadStep
	}
}

// object reads the members of the next value, which is an object.
func (p *parser) object(s *pyjson.Scanner, parent int32) {
	if !s.Enter(jsontree.Object) {
		return
	}
	previous := parent
	for first := true; ; first = false {
		g := &p.keys[previous+2].next
		if first {
			g = &p.keys[previous+2].first
		}
		key := g.key
		if !s.Take(g.lead) {
			from := s.Pos()
			name, ok := s.Key()
			if !ok {
				return
			}
			if len(p.keys) > 2*curves.MaxNames+2 && len(p.chunk.Cells) > 2*curves.MaxNames {
				s.Skip() // the record is refused; spend no more memory on it
				p.stepErr = errTooMany
				continue
			}
			lead := s.Since(from)
			if key = p.intern(parent, name); first {
				p.keys[previous+2].first = guess{lead, key}
			} else {
				p.keys[previous+2].next = guess{lead, key}
			}
		}
		p.value(s, key)
		previous = key
	}
}

func (p *parser) intern(parent int32, name []byte) int32 {
	if !p.wrapped && parent == rootKey && p.stepKey != "" && string(name) == p.stepKey {
		return stepKey
	}
	key, ok := p.byName[keyName{parent, string(name)}]
	if !ok {
		text := string(name)
		key = int32(len(p.chunk.Keys))
		p.byName[keyName{parent, text}] = key
		p.chunk.Keys = append(p.chunk.Keys, curves.Key{Parent: parent, Name: text})
		p.keys = append(p.keys, keyState{clock: strings.Contains(text, "time") || strings.Contains(text, "date")})
	}
	return key
}

func (p *parser) value(s *pyjson.Scanner, key int32) {
	if key == stepKey {
		p.parseStep(s)
		return
	}
	cell := curves.Cell{Key: key}
	switch kind := s.Peek(); kind {
	case jsontree.Number:
		cell.Value = s.Number()
	case jsontree.Object:
		p.chunk.Cells = append(p.chunk.Cells, curves.Cell{Key: key, Kind: curves.Object})
		p.object(s, key)
		return
	case jsontree.Null:
		s.Skip()
		cell.Value = math.NaN()
	case jsontree.String:
		cell.Kind, cell.Value = p.text(s.RawString(), key)
	default:
		from := s.Pos()
		if s.Skip(); kind == jsontree.Array {
			cell.Kind, cell.Value = array(s.Since(from))
		} else {
			cell.Kind, cell.Value = curves.Text, hash(s.Since(from))
		}
	}
	p.chunk.Cells = append(p.chunk.Cells, cell)
}

func (p *parser) text(raw []byte, key int32) (curves.CellKind, float64) {
	if number, ok := pyjson.NumberIn(raw); ok {
		return curves.Number, number
	}
	if p.keys[key+2].clock {
		if seconds, ok := parseClock(string(raw)); ok {
			return curves.Clock, seconds
		}
	}
	return curves.Text, hash(raw)
}

// array treats one number in brackets as that number, and [null] as a gap.
func array(raw []byte) (curves.CellKind, float64) {
	if len(raw) > 2 {
		inside := raw[1 : len(raw)-1]
		if number, ok := pyjson.NumberIn(inside); ok {
			return curves.Number, number
		}
		if string(inside) == "null" {
			return curves.Number, math.NaN()
		}
	}
	return curves.Array, hash(raw)
}

// hash stands for content that is not kept, so that a later write can be seen to change it.
func hash(raw []byte) float64 { return float64(maphash.Bytes(contentSeed, raw) >> 11) }

func (p *parser) Send(out tail.Sink, firstLine int) {
	chunk, headers, path := p.chunk, p.headers, p.path
	for i := range chunk.Writes {
		w := &chunk.Writes[i]
		if w.Span.Line += int32(firstLine); p.stepKey == "" {
			w.Step = float64(w.Span.Line)
		}
	}
	out.Apply(func(r *model.Run) {
		for _, h := range headers {
			if r.Log.Header.Kind == jsontree.Null {
				r.Log.Header = h.value
			} else if !r.Log.Header.Equal(h.value) {
				const message = "a second, different header: the file may hold two runs, whose steps are merged"
				r.Warn(model.Warning{File: path, Line: firstLine + h.line, Message: message, Severity: model.Odd})
			}
		}
		for _, line := range r.Log.Add(chunk) {
			r.Warn(model.Warning{File: path, Line: line, Message: errTooMany.Error()})
		}
	})
}
