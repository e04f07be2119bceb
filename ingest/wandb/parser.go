package wandb

import (
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/ingest/internal/wire"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/machine"
)

// framing is a launch's log as package tail sees it.
type framing struct{ *launch }

func (f framing) Retract(tail.Sink) { f.run.store = nil }

func (framing) Cut(data []byte, offset int64, atEnd bool) (int, string) {
	return cutRecords(data, offset, atEnd)
}

// record is one that is read, or with the kind 0, a bad block. Its span's Line counts the records from 0.
type record struct {
	kind protowire.Number
	body []byte
	span curves.Span
}

// Parse only finds the records. What each means depends on those before it.
func (f framing) Parse(data []byte, offset int64) (int, func(tail.Sink, int)) {
	var records []record
	count := 0
	s := scanner{data: data, offset: offset}
	for found := s.next(); found != noMore && found != badEnd; found = s.next() {
		r := record{span: curves.Span{Offset: offset + int64(s.start), Length: int32(s.at - s.start), Line: int32(count)}}
		count++
		if found == wholeRecord {
			r.kind, r.body = open(s.payload)
			if r.kind == 0 || r.kind == summaryRecord && isDerived(r.body) {
				continue
			}
		}
		if r.kind == historyRecord {
			r.span.Sum = tail.Checksum(data[s.start:s.at])
		}
		records = append(records, r)
	}
	return count, func(out tail.Sink, firstLine int) { f.send(out, records, firstLine) }
}

// batch is what some records add to a run.
type batch struct {
	*rows
	file     *tail.File
	samples  []machine.Sample
	tables   []*loggedTable
	warnings []model.Warning
	// restarts is true if its first row opens a start.
	restarts bool
	// superseded are the paths of earlier launches' tables, whose samples must not be grouped with this one's.
	superseded []string
}

func (l *launch) newBatch(file *tail.File) *batch {
	return &batch{rows: newRows(func(key string) { l.summary.logged[key] = true }), file: file}
}

func (b *batch) warn(span curves.Span, message string) {
	b.warnings = append(b.warnings, model.Warning{File: b.file.Path, Line: int(span.Line), Message: message})
}

func (l *launch) send(out tail.Sink, records []record, firstLine int) {
	if !l.run.isInTurn(l) {
		return
	}
	b := l.newBatch(l.log)
	part := l.run.store.partOf(l.log)
	for _, r := range records {
		r.span.Line += int32(firstLine)
		r.span.Part = part
		if l.take(b, r); l.run.store == nil {
			return
		}
	}
	l.apply(out, b)
}

func (l *launch) take(b *batch, r record) {
	switch r.kind {
	case 0:
		b.warn(r.span, fmt.Sprintf("a block is damaged at byte %d, and the rest of it was left out", r.span.Offset))
	case historyRecord:
		step, time := b.addHistory(r.body)
		l.rhythm.note(r.span.Offset, time)
		l.endRow(b, curves.Write{Step: step, Time: time, Span: r.span})
	case summaryRecord:
		l.summary.hold(treeOf(wire.Repeated(r.body, itemsToSet)), r.span.Line)
		if l.rows > 0 {
			l.writeHeld(b)
		}
	case statsRecord:
		l.rhythm.note(r.span.Offset, seconds(wire.Nested(r.body, statsTime)))
		b.samples = appendStats(b.samples, r.body)
	case outputRecord, oldOutputRecord:
		l.printed = true
		l.rhythm.note(r.span.Offset, seconds(wire.Nested(r.body, outputTime)))
		if wire.Bits(r.body, outputStream) == standardError {
			l.exit.addError(wire.Nested(r.body, outputText))
		}
	case alertRecord, loggerRecord:
		l.printed = true
	case metricRecord:
		l.definitions.add(r.body)
	case tensorboardRecord:
		l.definitions.globs = append(l.definitions.globs, definition{axis: "global_step"})
	case configRecord:
		l.about.addConfig(r.body)
	case runRecord:
		l.about.addRun(r.body)
	case environmentRecord:
		l.about.addEnvironment(r.body)
	case exitRecord:
		l.exit.add(r.body)
	case preemptingRecord:
		l.exit.preempted = true
	}
}

// endRow writes the cells that were just added, as a row of the history.
func (l *launch) endRow(b *batch, w curves.Write) {
	if l.stoodIn {
		l.run.store = nil
		return
	}
	if l.run.joined {
		step, counted := b.trainersStep()
		switch {
		case counted:
			w.Step, l.counted = step, true
		case l.counted:
			w.Step = l.run.lastStep
		}
	}
	if math.IsNaN(w.Step) { // the writers of a shared run give none
		w.Step = float64(l.rows)
	}
	if math.Abs(w.Step) >= training.MaxStep {
		b.drop()
		b.warn(w.Span, training.ErrBadStep.Error())
		return
	}
	if l.rows == 0 {
		w.Opens = true
		b.restarts = l.run.opensStart(w.Step)
		b.superseded = l.run.dropTablesFrom(w.Step)
	}
	b.write(w)
	l.addTables(b, w)
	l.rows++
	l.run.lastStep, l.run.hasRows = w.Step, true
	l.writeHeld(b)
}

func (l *launch) apply(out tail.Sink, b *batch) {
	l.definitions.meet(b.rows)
	metas := l.definitions.news()
	for name, meta := range metas {
		if l.counted && strings.HasSuffix(meta.Axis, "global_step") {
			meta.Axis = ""
			metas[name] = meta
		}
	}
	l.tables = append(l.tables, b.tables...)
	out.Apply(func(r *model.Run) {
		for _, w := range b.warnings {
			r.Warn(w)
		}
		for name, meta := range metas {
			r.Log.Describe(name, meta)
		}
		for _, path := range b.superseded {
			r.Rollouts.Retract(path)
		}
		for _, t := range b.tables {
			r.Hold(model.RolloutsPart)
			r.Rollouts.Add(&t.source, t.samples)
		}
		r.Machine.Add(b.samples)
		if b.restarts {
			r.Log.Restart()
		}
		training.Add(r, b.chunk, b.file.Path)
	})
}
