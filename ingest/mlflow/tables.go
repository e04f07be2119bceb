package mlflow

import (
	"cmp"
	"context"
	"math"
	"strings"

	"evoscope/ingest/internal/livedb"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
)

var (
	experimentsTable = livedb.Table{Name: "experiments", Columns: strings.Fields("experiment_id name lifecycle_stage")}
	runsTable        = livedb.Table{Name: "runs", Columns: strings.Fields("run_uuid name experiment_id status start_time end_time lifecycle_stage")}
	metricsTable     = livedb.Table{Name: "metrics", Columns: strings.Fields("run_uuid key value timestamp step is_nan")}
	paramsTable      = livedb.Table{Name: "params", Columns: strings.Fields("run_uuid key value")}
	tagsTable        = livedb.Table{Name: "tags", Columns: paramsTable.Columns}
)

// entry is a row of the table of runs.
type entry struct {
	id string
	info
}

func readEntries(ctx context.Context, db *livedb.DB) ([]entry, error) {
	type experimentRow struct{ id, name, stage string }
	experiments := map[string]experimentRow{}
	parseExperiment := func(row livedb.Row) experimentRow { return experimentRow{row.Text(0), row.Text(1), row.Text(2)} }
	experimentsErr := livedb.Scan(ctx, db, experimentsTable, livedb.First, parseExperiment, func(rows []experimentRow, _ float64) {
		for _, row := range rows {
			experiments[row.id] = row
		}
	})
	var entries []entry
	parseRun := func(row livedb.Row) entry {
		experiment := experiments[row.Text(2)]
		return entry{row.Text(0), info{
			name: row.Text(1), experiment: experiment.name, status: row.Text(3),
			began: orZero(row.Number(4)) / 1e3, ended: orZero(row.Number(5)) / 1e3,
			deleted: row.Text(6) == deletedStage || experiment.stage == deletedStage,
		}}
	}
	err := livedb.Scan(ctx, db, runsTable, livedb.First, parseRun, func(rows []entry, _ float64) { entries = append(entries, rows...) })
	return entries, cmp.Or(err, experimentsErr)
}

// orZero is for a time or a step, which may be null.
func orZero(number float64) float64 {
	if math.Abs(number) < training.MaxStep {
		return number
	}
	return 0
}

// cursor is how far a table has been read, and what its last row was.
type cursor struct {
	next int64
	last [2]string // the run and the key
}

// holds reports whether the last row is still there. If not, the database was purged, rolled back or replaced.
func (c *cursor) holds(ctx context.Context, db *livedb.DB, table livedb.Table) bool {
	if c.next == livedb.First {
		return true
	}
	last, err := livedb.Get(ctx, db, table, c.next-1, func(row livedb.Row) [2]string { return [2]string{row.Text(0), row.Text(1)} })
	return err == nil && last == c.last
}

func (d *database) name(text []byte) string {
	name, known := d.names[string(text)]
	if !known {
		name = string(text)
		d.names[name] = name
	}
	return name
}

// readPairs reads the new params or tags.
func (d *database) readPairs(ctx context.Context, table livedb.Table, at *cursor, isWanted func(key string) bool, of func(*run) map[string]string) error {
	type pair struct {
		id              int64
		run, key, value string
	}
	parse := func(row livedb.Row) pair {
		return pair{row.ID(), d.name(row.Bytes(0)), d.name(row.Bytes(1)), row.Text(2)}
	}
	return livedb.Scan(ctx, d.db, table, at.next, parse, func(pairs []pair, _ float64) {
		for _, p := range pairs {
			*at = cursor{p.id + 1, [2]string{p.run, p.key}}
			r := d.runOf(p.run)
			if old, known := of(r)[p.key]; isWanted(p.key) && (!known || old != p.value) {
				of(r)[p.key] = p.value
				r.changed = true
			}
		}
	})
}

func (d *database) readPoints(ctx context.Context, out tail.Sink) error {
	type pointRow struct {
		id       int64
		run, key string
		point
	}
	parse := func(row livedb.Row) pointRow {
		p := pointRow{id: row.ID(), run: d.name(row.Bytes(0)), key: d.name(row.Bytes(1))}
		p.point = point{value: valueOf(row), time: orZero(row.Number(3)) / 1e3, step: orZero(row.Number(4)), line: int32(p.id)}
		return p
	}
	return livedb.Scan(ctx, d.db, metricsTable, d.metrics.next, parse, func(rows []pointRow, share float64) {
		for _, row := range rows {
			d.metrics = cursor{row.id + 1, [2]string{row.run, row.key}}
			d.runOf(row.run).add(row.key, row.point)
		}
		out.Advance(share)
	})
}

// valueOf undoes how MLflow stores what is not finite: NaN as 0 with a flag, and infinity as the largest number.
func valueOf(row livedb.Row) float64 {
	switch value := row.Number(2); {
	case value == 0 && row.Number(5) == 1:
		return math.NaN()
	case math.Abs(value) == math.MaxFloat64:
		return math.Inf(int(math.Copysign(1, value)))
	default:
		return value
	}
}
