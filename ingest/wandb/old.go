package wandb

import (
	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/machine"
)

// jsonLines is the history or the system statistics of a launch from before version 0.10, as package tail sees it.
type jsonLines struct {
	*launch
	add func(tail.Sink, []oldRow)
}

type oldRow struct {
	values jsontree.Value
	span   curves.Span
}

func (j jsonLines) NewChunk() tail.Chunk { return tail.JSONChunk(&oldRows{add: j.add}) }

func (jsonLines) Whole(line []byte) (int, string) { return tail.WholeJSON(line) }

func (j jsonLines) Retract(tail.Sink) { j.run.store = nil }

type oldRows struct {
	rows []oldRow
	add  func(tail.Sink, []oldRow)
}

func (o *oldRows) Parse(s *pyjson.Scanner, at tail.Place) error {
	values := s.Kept()
	if s.Err() == nil {
		raw := s.Since(0)
		span := curves.Span{Offset: at.Offset, Length: int32(len(raw)), Line: int32(at.Line), Sum: tail.Checksum(raw)}
		o.rows = append(o.rows, oldRow{values, span})
	}
	return nil
}

func (o *oldRows) Send(out tail.Sink, firstLine int) {
	for i := range o.rows {
		o.rows[i].span.Line += int32(firstLine)
	}
	o.add(out, o.rows)
}

func (l *launch) addOldRows(out tail.Sink, rows []oldRow) {
	if !l.run.isInTurn(l) {
		return
	}
	b := l.newBatch(l.history)
	part := l.run.store.partOf(l.history)
	for _, row := range rows {
		w := curves.Write{Step: row.values.Get("_step").Float(), Span: row.span}
		w.Span.Part = part
		if time := row.values.Get("_timestamp").Float(); time > 0 {
			w.Time = time
		}
		b.addRow(withoutInternal(row.values))
		if l.endRow(b, w); l.run.store == nil {
			return
		}
	}
	l.apply(out, b)
}

func addOldEvents(out tail.Sink, rows []oldRow) {
	var samples []machine.Sample
	for _, row := range rows {
		samples = appendSamples(samples, row.values.Get("_timestamp").Float(), withoutInternal(row.values))
	}
	out.Apply(func(r *model.Run) { r.Machine.Add(samples) })
}
