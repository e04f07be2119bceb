package shinka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"evoscope/ingest/internal/livedb"
	"evoscope/model/lineage"
)

// The columns of attemptsTable.
const (
	attemptGenerationColumn = iota
	attemptStatusColumn
	attemptDetailsColumn
	attemptTimeColumn
)

var attemptsTable = livedb.Table{Name: "attempt_log", Columns: []string{"generation", "status", "details", "created_at"}}

var failureClasses = map[string]string{
	"patch_apply_failed":         "the patch did not apply",
	"llm_output_invalid":         "the response was invalid",
	"novelty_rejected":           "rejected as not novel",
	"evaluation_submit_failed":   "the evaluation could not be started",
	"proposal_generation_failed": "no proposal was made",
}

// attempts are the iterations that gave no program.
type attempts struct {
	db     *livedb.DB
	source *lineage.Source

	// recorded is false for a version of Shinka that does not have the table.
	recorded bool
	failures []lineage.Failure
	sums     []uint64 // of each failure's row
	lastRow  int64
	// revisions counts the times that the list has changed other than by growing.
	revisions int
}

type attemptRow struct {
	id      int64
	sum     uint64
	failure *lineage.Failure // nil if the attempt did not fail
}

func newAttempts(db *livedb.DB, path string, dir folder) *attempts {
	store := attemptStore{db: db, folder: dir}
	return &attempts{db: db, source: &lineage.Source{Path: path, Origin: lineage.FromState, Label: "database", Store: store}}
}

// readNew adds the rows after the last one read.
func (a *attempts) readNew(ctx context.Context) error { return a.scan(ctx, a.lastRow+1) }

// readAll reads every row again.
func (a *attempts) readAll(ctx context.Context) error {
	fresh := attempts{db: a.db, source: a.source, revisions: a.revisions}
	err := fresh.scan(ctx, livedb.First)
	grown := len(fresh.sums) >= len(a.sums) && slices.Equal(fresh.sums[:len(a.sums)], a.sums)
	if err != nil && len(fresh.sums) < len(a.sums) {
		return err // what was read before is worth more
	}
	if !grown {
		fresh.revisions++
	}
	*a = fresh
	return err
}

func (a *attempts) scan(ctx context.Context, from int64) error {
	err := livedb.Scan(ctx, a.db, attemptsTable, from, a.parse, func(rows []attemptRow, _ float64) {
		a.recorded = true
		for _, row := range rows {
			a.lastRow = row.id
			if row.failure != nil {
				a.failures = append(a.failures, *row.failure)
				a.sums = append(a.sums, row.sum)
			}
		}
	})
	if errors.Is(err, livedb.ErrNoTable) {
		return nil
	}
	return err
}

func (a *attempts) parse(row livedb.Row) attemptRow {
	parsed := attemptRow{id: row.ID()}
	if row.Text(attemptStatusColumn) != "failed" {
		return parsed
	}
	m, err := parseMetadata(row.Bytes(attemptDetailsColumn))
	proposal := &lineage.Fact{
		ID:          fmt.Sprint("attempt-", parsed.id),
		Parent:      m.parent,
		Source:      a.source,
		Time:        instant(row.Number(attemptTimeColumn)),
		Offset:      parsed.id,
		Iteration:   count(row.Number(attemptGenerationColumn)),
		Generation:  lineage.Unknown,
		Island:      lineage.Unknown,
		Detail:      &lineage.Detail{Language: m.language, Patch: m.patch, Cost: m.cost, Links: inspirationLinks(m.inspirations)},
		HasCode:     m.hasCode,
		HasResponse: true,
	}
	cause := causeOf(&m)
	if err != nil {
		cause += " (its details are damaged)"
	}
	parsed.sum = fingerprint(row, attemptsTable)
	parsed.failure = &lineage.Failure{Time: proposal.Time, Cause: cause, Iteration: proposal.Iteration, Proposal: proposal}
	return parsed
}

func causeOf(m *metadata) string {
	class := cmp.Or(failureClasses[m.failureClass], strings.ReplaceAll(m.failureClass, "_", " "), "the attempt failed")
	// The judge of novelty writes an essay, which would make each rejection a cause of its own.
	if m.failureReason == "" || m.failureClass == "novelty_rejected" {
		return summarise(class)
	}
	return summarise(class + ": " + strings.TrimSpace(m.failureReason))
}
