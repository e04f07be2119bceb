package metrics

import (
	"errors"
	"math"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

var errNoData = errors.New(`the record has no "data" object`)

// What leads to the two values of a record, as Python writes it.
var stepLead, dataLead = []byte(`"step": `), []byte(`, "data": `)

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
	label       bool  // its strings may name a run or a stage
	settings    bool  // its object is settings, and not metrics
}

type keyName struct {
	parent int32
	name   string
}

// parser turns the records of one chunk into cells, with no allocation for a value.
type parser struct {
	dialect
	log      *log // for Send alone
	chunk    *curves.Chunk
	keys     []keyState // by key, offset by two
	byName   map[keyName]int32
	headers  []header
	settings jsontree.Value
	labels   training.Labels
	noStep   error

	firstCell int // of the record being read
	step      float64
	stepErr   error
}

type header struct {
	value jsontree.Value
	line  int
	next  int // the index of the write that follows it
}

func newParser(l *log) *parser {
	d := l.dialect
	return &parser{
		dialect: d, log: l, chunk: curves.NewChunk(), keys: make([]keyState, 2, 32), byName: map[keyName]int32{},
		noStep: errors.New(`the record has no "` + d.stepKey + `"; if the step is another field, name it with --step-key`),
	}
}

func (p *parser) Parse(s *pyjson.Scanner, at tail.Place) error {
	if p.parseHeader(s, at) {
		return nil
	}
	p.firstCell, p.step, p.stepErr = len(p.chunk.Cells), 0, p.noStep
	var err error
	if p.wrapped {
		err = p.parseWrapped(s)
	} else if p.object(s, rootKey); p.stepKey == "" {
		p.stepErr = nil
	}
	if p.stepErr != nil && p.counted {
		p.step = math.NaN() // it stands with the record before it
	} else if p.stepErr != nil {
		err = p.stepErr
	}
	if p.overfull() {
		err = training.ErrTooMany
	}
	if err != nil || s.Err() != nil {
		p.chunk.Cells = p.chunk.Cells[:p.firstCell]
		return err
	}
	raw := s.Since(0)
	span := curves.Span{Offset: at.Offset, Length: int32(len(raw)), Line: int32(at.Line), Sum: tail.Checksum(raw)}
	p.chunk.Writes = append(p.chunk.Writes, curves.Write{Step: p.step, Span: span, CellsEnd: int32(len(p.chunk.Cells))})
	return nil
}

func (p *parser) overfull() bool { return len(p.chunk.Cells)-p.firstCell > curves.MaxNames }

// parseHeader reads the record if it is {"metadata": {…}}.
func (p *parser) parseHeader(s *pyjson.Scanner, at tail.Place) bool {
	trial := *s
	if trial.Enter(jsontree.Object); trial.Take(stepLead) {
		return false
	}
	if key, _ := trial.Key(); string(key) != "metadata" || trial.Peek() != jsontree.Object {
		return false
	}
	value := trial.Kept()
	if _, more := trial.Key(); more {
		return false
	}
	if *s = trial; s.Err() == nil {
		p.headers = append(p.headers, header{secret.Masked(value), at.Line, len(p.chunk.Writes)})
	}
	return true
}

func (p *parser) parseWrapped(s *pyjson.Scanner) error {
	err := errNoData
	data := func() {
		if s.Peek() == jsontree.Object {
			err = nil
		}
		p.object(s, rootKey)
	}
	if !s.Enter(jsontree.Object) {
		return err
	}
	if s.Take(stepLead) {
		if p.parseStep(s); s.Take(dataLead) {
			data()
		}
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case "step":
			p.parseStep(s)
		case "data":
			data()
		default:
			s.Skip()
		}
	}
	return err
}

func (p *parser) parseStep(s *pyjson.Scanner) {
	var ok bool
	if p.step, ok = s.Numeric(); ok && math.Abs(p.step) < training.MaxStep {
		p.stepErr = nil
	} else {
		p.stepErr = training.ErrBadStep
	}
}

// object reads the members of the next value, which is an object.
func (p *parser) object(s *pyjson.Scanner, parent int32) {
	if !s.Enter(jsontree.Object) {
		return
	}
	previous := parent
	for first := true; ; first = false {
		if p.overfull() { // the record is refused; spend no more memory on it
			for _, ok := s.Key(); ok; _, ok = s.Key() {
				s.Skip()
			}
			return
		}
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
		isTop := !p.wrapped && parent == rootKey
		p.keys = append(p.keys, keyState{clock: training.MayBeClock(text), label: isTop && training.IsLabel(text), settings: isTop && text == "config"})
	}
	return key
}

func (p *parser) Send(out tail.Sink, firstLine int) {
	writes := p.chunk.Writes
	for i := range writes {
		w := &writes[i]
		switch w.Span.Line += int32(firstLine); p.numbering {
		case byLine:
			w.Step = float64(w.Span.Line)
		case byPosition:
			w.Step = float64(p.log.records + i + 1)
		}
		if math.IsNaN(w.Step) {
			w.Step = p.log.lastStep
		}
		p.log.lastStep = w.Step
	}
	from := 0
	for _, h := range p.headers {
		if h.next > from {
			p.log.add(out, p, p.chunk.Select(from, h.next))
		}
		from = h.next
		h.line += firstLine
		p.log.nextHeader = &h
		if p.log.records == 0 && !p.log.HasHeader {
			p.log.HasHeader, p.log.nextHeader = true, nil
			out.Apply(func(r *model.Run) { r.Log.SetHeader(h.value) })
		}
	}
	rest := p.chunk
	if from > 0 {
		rest = p.chunk.Select(from, len(writes))
	}
	p.log.add(out, p, rest)
}

// add passes on records that no header stands among. After a further header they are those of another launch.
func (l *log) add(out tail.Sink, p *parser, chunk *curves.Chunk) {
	if len(chunk.Writes) == 0 {
		return
	}
	l.records += len(chunk.Writes)
	h := l.nextHeader
	if h == nil {
		l.Add(out, chunk, p.labels, p.settings)
		return
	}
	l.nextHeader = nil
	chunk.Writes[0].Opens = true
	writes, path := len(chunk.Writes), l.file.Path
	l.Add(out, chunk, p.labels, p.settings)
	out.Apply(func(r *model.Run) {
		if isNewStart := r.Log.Writes() <= writes; isNewStart || !r.Log.HasOwnHeader() {
			r.Log.SetHeader(h.value)
		} else if !r.Log.Header.Equal(h.value) {
			const message = "a second, different header: the file may hold two runs, whose steps are merged"
			r.Warn(model.Warning{File: path, Line: h.line, Message: message, Severity: model.Odd})
		}
	})
}
