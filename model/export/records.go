package export

import (
	"context"
	"io"
	"iter"
	"math"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// recordBatch is how many bytes of a log are loaded together.
const recordBatch = 64 << 10

// record is the merged writes to one step.
type record struct {
	step float64
	data value
	err  error
}

func (j *job) writeRecords(ctx context.Context, out io.Writer) error {
	step := leaf("step", asInteger)
	for _, s := range j.sources {
		steps := s.Run.Log.Steps()
		j.total += steps.Len()
		for i := range steps.Len() {
			if at := steps.At(i).Step; at != math.Trunc(at) {
				step.kind = asFloat
			}
		}
	}
	columns := []column{step, leaf("data", asJSON)}
	var table *metricTable
	if j.Format != JSONL {
		// The header comes first, and only the records themselves show every key and its type.
		table, j.total = new(metricTable), 2*j.total
		for _, s := range j.sources {
			for batch := range inOrder(ctx, mostLoaders, batchesOf(s.Run.Log), loadRecords) {
				for _, r := range batch {
					table.learn(&table.root, r.data)
				}
				j.advance(len(batch))
			}
		}
		columns, j.report.Renamed = table.columns(step)
	}
	if err := j.begin(out, columns); err != nil {
		return err
	}
	for _, s := range j.sources {
		if err := j.writeLog(ctx, s, table); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) writeLog(ctx context.Context, s Source, table *metricTable) error {
	out := row{cells: j.runCells(s.Run)}
	lead := len(out.cells)
	for batch := range inOrder(ctx, mostLoaders, batchesOf(s.Run.Log), loadRecords) {
		for _, r := range batch {
			out.cells = append(out.cells[:lead], jsontree.Float(r.step))
			if table == nil {
				data, _ := unquoted(r.data)
				out.cells = append(out.cells, data)
			} else if r.err == nil {
				out.sparse, r.err = table.spread(out.sparse[:0], len(out.cells), r.data, s.Run.Path)
			}
			if err := j.writeRecord(out, r.err); err != nil {
				return err
			}
		}
		j.advance(len(batch))
	}
	return nil
}

func (j *job) writeRecord(r row, failure error) error {
	if failure != nil {
		j.report.LeftOut[Unreadable]++
		return j.unreadable(failure)
	}
	for _, cell := range r.cells {
		j.report.NonFinite += countNonFinite(cell)
	}
	for _, p := range r.sparse {
		j.report.NonFinite += countNonFinite(p.cell)
	}
	return j.write(r)
}

// entries are consecutive steps of a log.
type entries struct {
	store curves.Store
	list  []curves.Entry
}

func batchesOf(log *curves.Log) iter.Seq[entries] {
	return func(yield func(entries) bool) {
		batch, size, steps := entries{store: log.Store}, 0, log.Steps().Len()
		for i := range steps {
			entry := log.Entry(i)
			batch.list = append(batch.list, entry)
			for _, span := range entry.Spans {
				size += int(span.Length)
			}
			if size >= recordBatch || i == steps-1 {
				if !yield(batch) {
					return
				}
				batch.list, size = nil, 0
			}
		}
	}
}

func loadRecords(batch entries) []record {
	var spans []curves.Span
	for _, entry := range batch.list {
		spans = append(spans, entry.Spans...)
	}
	writes, err := batch.store.Load(spans)
	records := make([]record, len(batch.list))
	for i, entry := range batch.list {
		switch n := len(entry.Spans); {
		case err == nil:
			records[i], writes = record{step: entry.Step, data: curves.Merge(writes[:n])}, writes[n:]
		case len(batch.list) == 1:
			records[i] = record{step: entry.Step, err: err}
		default: // find out which steps are at fault
			records[i] = loadRecords(entries{batch.store, batch.list[i : i+1]})[0]
		}
	}
	return records
}

func countNonFinite(v value) (n int) {
	if nonFinite(v) {
		return 1
	}
	for _, item := range v.Elements() {
		n += countNonFinite(item)
	}
	return n
}
