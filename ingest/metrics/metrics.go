// Package metrics reads logs of one JSON record a line: EvoRL's and verl's
// {"step", "data"} records, and flat logs with the step among the metrics.
package metrics

import (
	"context"
	"fmt"
	"slices"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// New returns the producer. stepKey names the step of flat logs; "" finds it.
func New(stepKey string) source.Producer { return producer{stepKey} }

type producer struct{ stepKey string }

func (producer) Describe() *model.Producer { return model.DefaultProducer(model.Metrics) }

func (producer) Enclosing(string) string { return "" }

func (p producer) Claim(e *source.Entry) (model.Key, source.Source) {
	if e.IsDir || !isLog(e, p.stepKey) {
		return model.Key{}, nil
	}
	return model.Key{Path: e.Path, Kind: model.Metrics}, &log{file: e.File, stepKey: p.stepKey}
}

// log follows one metric log.
type log struct {
	file    *tail.File
	stepKey string
	dialect dialect
	records int // read so far
}

func (l *log) Read(ctx context.Context, out tail.Sink) bool { return l.file.Read(ctx, out, format{l}) }

func (l *log) Retract(out tail.Sink) { l.file.Rewind(out, format{l}) }

// format is the log as package tail sees it.
type format struct{ *log }

func (f format) NewChunk() tail.Chunk {
	return tail.JSONChunk(newParser(f.log))
}

// Adapt lets the first records decide the dialect, which a young log, or one started again, may change.
func (f format) Adapt(head *tail.Head) bool {
	before := f.dialect
	f.dialect = dialectOf(head, f.stepKey)
	return f.dialect != before
}

func (format) Whole(line []byte) (int, string) { return tail.WholeJSON(line) }

func (f format) Retract(out tail.Sink) {
	f.records = 0
	empty := &curves.Log{StepKey: f.dialect.stepKey, Store: store{f.file, f.dialect}}
	out.Apply(func(r *model.Run) { r.Log = empty })
}

// store reads records back.
type store struct {
	file    *tail.File
	dialect dialect
}

func (s store) Load(spans []curves.Span) ([]jsontree.Value, error) {
	extents, writes := make([]tail.Extent, len(spans)), make([]jsontree.Value, len(spans))
	for i, span := range spans {
		extents[i] = tail.Extent{Offset: span.Offset, Length: span.Length}
	}
	return writes, s.file.ReadAt(extents, func(i int, raw []byte) error {
		record, err := pyjson.ParsePacking(raw)
		if err != nil || tail.Checksum(raw) != spans[i].Sum {
			return fmt.Errorf("%s:%d: the record has changed on disk", s.file.Path, spans[i].Line)
		}
		if s.dialect.wrapped {
			record = record.Get("data").Named("")
		} else if s.dialect.stepKey != "" {
			record.Items = slices.DeleteFunc(record.Items, func(v jsontree.Value) bool { return v.Key == s.dialect.stepKey })
		}
		writes[i] = record.Masked()
		return nil
	})
}
