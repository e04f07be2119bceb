package wandb

import (
	"math"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/ingest/internal/wire"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// isDerived recognises a summary record that only repeats the history, as about half of a log does.
func isDerived(record []byte) bool {
	for m := (wire.Message{Rest: record}); m.Next(); {
		switch key, _, _ := peekItem(m.Bytes); string(key) {
		case "_step", "_runtime", "_timestamp", "_wandb":
			return true
		}
	}
	return false
}

// ownSummary is the values that the user put in the summary, which exist nowhere else.
// Each is written at the step that the run had reached.
type ownSummary struct {
	// logged are the top keys of the history, whose curves a summary must not change.
	logged map[string]bool
	// held waits for the launch's first step.
	held jsontree.Value
	line int32
}

func (s *ownSummary) hold(values jsontree.Value, line int32) {
	s.held = s.held.Merge(withoutInternal(values))
	s.line = line
}

func (l *launch) writeHeld(b *batch) {
	s := &l.summary
	if len(s.held.Items) == 0 {
		return
	}
	s.held.Items = slices.DeleteFunc(s.held.Items, func(v jsontree.Value) bool { return s.logged[v.Key] })
	l.writeValues(b, s.held, curves.Write{Step: l.run.lastStep, Span: curves.Span{Line: s.line}})
	s.held = jsontree.Value{}
}

// writeValues adds a row that the store keeps in memory.
func (l *launch) writeValues(b *batch, values jsontree.Value, w curves.Write) {
	if len(values.Items) > 0 {
		w.Span.Part = l.run.store.keep(values)
		b.addSummary(values)
		b.write(w)
		l.addTables(b, w)
	}
}

// standInForRows gives a launch with no history its summary as one row. When that changes, or rows come, the log is made again.
func (l *launch) standInForRows(out tail.Sink) {
	if l.rows > 0 {
		return
	}
	values := l.summary.held
	w := curves.Write{Step: l.run.lastStep, Span: curves.Span{Line: l.summary.line}}
	// A launch that was resumed and logged nothing has only the summary of those before it.
	if saved := l.saved.summary.value; len(withoutInternal(saved).Items) > 0 && (!l.about.recorded || !l.run.hasRows) {
		values = withoutInternal(saved)
		w.Span.Line = 1
		if step := saved.Get("_step").Float(); math.Abs(step) < training.MaxStep {
			w.Step, w.Opens = step, true
		}
		if time := saved.Get("_timestamp").Float(); time > 0 {
			w.Time = time
		}
	}
	if l.stoodIn && !values.Equal(l.standIn) {
		l.run.store = nil
	}
	if l.stoodIn || len(values.Items) == 0 && l.index == 0 {
		return
	}
	l.stoodIn, l.standIn = true, values
	b := l.newBatch(tail.NewFile(filepath.Join(l.files, summaryName)))
	b.restarts = w.Opens && w.Step < l.run.lastStep // one row shows no resume
	l.writeValues(b, values, w)
	l.run.lastStep = w.Step
	l.apply(out, b)
}
