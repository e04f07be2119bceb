package openevolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

var errNoChild = errors.New(`the record has no "child_id"`)

// trace follows an evolution trace: one record for each child.
type trace struct {
	*run
	file   *tail.File
	source *lineage.Source
}

func (r *run) newTrace(file *tail.File) *trace {
	t := &trace{run: r, file: file}
	t.source = &lineage.Source{Path: file.Path, Origin: lineage.FromTrace, Store: t}
	return t
}

func (t *trace) Read(ctx context.Context, out tail.Sink) bool {
	return t.file.Read(ctx, out, traceFormat{t})
}

func (t *trace) Retract(out tail.Sink) { t.file.Rewind(out, traceFormat{t}) }

type traceFormat struct{ *trace }

var traceParsers = sync.Pool{New: func() any { return new(traceParser) }}

func (f traceFormat) NewChunk() tail.Chunk {
	p := traceParsers.Get().(*traceParser)
	p.source, p.table, p.facts = f.source, &f.fields, p.facts[:0]
	return tail.JSONChunk(p)
}

func (traceFormat) Whole(line []byte) (int, string) { return tail.WholeJSON(line) }

func (f traceFormat) Retract(out tail.Sink) {
	out.Apply(func(r *model.Run) { r.Lineage.Forget(f.source) })
}

type traceParser struct {
	fieldReader
	digester
	source *lineage.Source
	facts  []lineage.Fact
}

func (p *traceParser) Parse(s *pyjson.Scanner, at tail.Place) error {
	p.begin(s)
	f := newFact()
	var texts rawTexts
	var artifacts []byte
	for key := range s.Keys {
		switch string(key) {
		case "child_id":
			f.ID = p.id(key)
		case "parent_id":
			f.Parent = p.id(key)
		case "iteration":
			f.Iteration = p.count(key)
		case "generation":
			f.Generation = p.count(key)
		case "island_id":
			f.Island = p.count(key)
		case "timestamp":
			f.Time = p.time(key)
		case "child_metrics":
			f.Metrics = p.metrics(key)
		case "parent_metrics":
			f.ParentMetrics = p.metrics(key)
		case "child_code":
			texts.code = p.raw(key)
		case "parent_code":
			texts.parentCode = p.raw(key)
		case "prompt":
			texts.parsePrompt(&p.fieldReader)
		case "llm_response":
			if response := p.raw(key); len(response) > 0 {
				texts.response = response
			}
		case "artifacts":
			from := s.Pos()
			s.Skip()
			artifacts = s.Since(from)
		case "metadata":
			f.Seconds = p.iterationSeconds()
		default:
			s.Skip()
		}
	}
	if s.Err() != nil || p.refusal != nil || f.ID == "" {
		return cmp.Or(p.refusal, errNoChild)
	}
	f.Source, f.Offset, f.Length, f.Line = p.source, at.Offset, int32(s.Pos()), int32(at.Line)
	p.describe(&f, &texts)
	if mayTellOfFailure(artifacts) {
		f.Detail = detailOf(failureIn(artifacts, f.Metrics), "")
	}
	p.facts = append(p.facts, f)
	return p.flaw
}

func (p *traceParser) iterationSeconds() (seconds float32) {
	for key := range p.Keys {
		if string(key) != "iteration_time" {
			p.Skip()
		} else if f, ok := p.Numeric(); ok && f > 0 && f < 1e9 {
			seconds = float32(f)
		}
	}
	return seconds
}

func (p *traceParser) Send(out tail.Sink, firstLine int) {
	facts := append([]lineage.Fact(nil), p.facts...)
	traceParsers.Put(p)
	for i := range facts {
		facts[i].Line += int32(firstLine)
	}
	out.Apply(func(r *model.Run) { r.Lineage.Add(facts) })
}

// Load implements lineage.Store.
func (t *trace) Load(f *lineage.Fact) (record *lineage.Record, err error) {
	err = t.file.ReadAt([]tail.Extent{{Offset: f.Offset, Length: f.Length}}, func(_ int, raw []byte) error {
		record, err = traceRecord(raw, f)
		return err
	})
	return record, err
}

// traceRecord decodes a line, which must still be the fact's.
func traceRecord(line []byte, f *lineage.Fact) (*lineage.Record, error) {
	v, err := pyjson.Parse(line)
	if err != nil || v.Get("child_id").Text != f.ID {
		return nil, fmt.Errorf("%s:%d: the record has changed on disk", f.Source.Path, f.Line)
	}
	record := &lineage.Record{
		Exchange: exchangeOf(v.Get("prompt")), Code: text(v.Get("child_code")), ParentCode: text(v.Get("parent_code")),
		Artifacts: artifactsOf(v.Get("artifacts")), Raw: v, Size: len(line),
	}
	record.Response = cmp.Or(text(v.Get("llm_response")), record.Response)
	record.SideText = cmp.Or(text(v.Get("parent_changes_description")), record.SideText)
	record.Changes = cmp.Or(text(v.Get("metadata", "changes")), text(v.Get("child_changes_description")))
	return record, nil
}

func text(v jsontree.Value) string {
	if v.Kind == jsontree.String {
		return v.Text
	}
	return ""
}

// exchangeOf reads {system, user, responses}.
func exchangeOf(prompt jsontree.Value) lineage.Exchange {
	e := lineage.Exchange{System: text(prompt.Get("system")), Prompt: cmp.Or(text(prompt.Get("user")), text(prompt))}
	for _, response := range prompt.Get("responses").Items {
		e.Response = cmp.Or(e.Response, text(response))
	}
	e.SideText = changesDescriptionIn(e.Prompt)
	return e
}

// changesDescriptionIn returns the description that a prompt asks the model to edit along with the code, or "".
func changesDescriptionIn(prompt string) string {
	at := strings.LastIndex(prompt, "\n# Changes Description\n")
	if at < 0 {
		return ""
	}
	_, block, _ := strings.Cut(prompt[at:], "```text\n")
	return block[:max(strings.LastIndex(block, "\n```"), 0)]
}
