package shinka

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"evoscope/ingest/internal/livedb"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

// errReplaced means that a program which was read is no longer there, so this is another database.
var errReplaced = errors.New("the database was replaced")

// population is what is remembered of the programs that were sent, to tell what is new.
type population struct {
	db     *livedb.DB
	source *lineage.Source
	folder folder
	fields fieldTable

	rows           map[int64]*knownRow
	byID           map[string]*knownRow
	lastRow        int64
	lastGeneration int32
	scans          int
	// withoutVerdict has the generation of each incorrect row whose folder has not said why.
	withoutVerdict map[int64]int32
	flaws          map[int64]string

	migrations       []lineage.Migration
	earliest, latest float64
}

type knownRow struct {
	id          string
	time        float64
	sum         uint64
	trimmedCode uint64
	migrations  int
	seenInScan  int
}

func newPopulation(db *livedb.DB, path string, dir folder) *population {
	return &population{
		db:             db,
		source:         &lineage.Source{Path: path, Origin: lineage.FromState, Label: "database", Store: programStore{db: db, folder: dir}},
		folder:         dir,
		fields:         fieldTable{},
		rows:           map[int64]*knownRow{},
		byID:           map[string]*knownRow{},
		withoutVerdict: map[int64]int32{},
		flaws:          map[int64]string{},
	}
}

// scan sends the rows from an id on that are new or have changed, and calls between after each batch.
func (p *population) scan(ctx context.Context, out tail.Sink, from int64, between func(share float64)) error {
	p.scans++
	scan := p.scans
	replaced := false
	err := livedb.Scan(ctx, p.db, programsTable, from, p.parse, func(rows []programRow, share float64) {
		replaced = replaced || !p.send(out, rows)
		between(share)
	})
	if err == nil {
		for id, known := range p.rows {
			replaced = replaced || id >= from && known.seenInScan < scan
		}
	}
	if replaced {
		return errReplaced
	}
	return err
}

func (p *population) parse(row livedb.Row) programRow {
	sum := fingerprint(row, programsTable)
	if known := p.rows[row.ID()]; known != nil && known.sum == sum {
		return programRow{id: row.ID(), unchanged: true}
	}
	parsed := parseProgram(row, p.fields)
	parsed.sum = sum
	return parsed
}

// send reports whether the rows go on from those that were read before.
func (p *population) send(out tail.Sink, rows []programRow) bool {
	var facts []lineage.Fact
	for i := range rows {
		row := &rows[i]
		known := p.rows[row.id]
		switch {
		case row.unchanged:
			known.seenInScan = p.scans
		case known != nil && (known.id != row.fact.ID || known.migrations > len(row.migrations)):
			return false
		default:
			p.remember(row)
			if row.fact.ID != "" {
				facts = append(facts, p.complete(row))
			}
		}
	}
	if len(facts) > 0 {
		facts = slices.Clone(facts) // the run keeps the slice, and with it any room to spare
		out.Apply(func(r *model.Run) { r.Lineage.Add(facts) })
	}
	return true
}

func (p *population) remember(row *programRow) {
	known := cmp.Or(p.rows[row.id], &knownRow{})
	p.migrations = append(p.migrations, row.migrations[known.migrations:]...)
	*known = knownRow{
		id: row.fact.ID, time: row.fact.Time, sum: row.sum, trimmedCode: row.trimmedCode,
		migrations: len(row.migrations), seenInScan: p.scans,
	}
	p.rows[row.id] = known
	p.byID[known.id] = known
	p.lastRow = max(p.lastRow, row.id)
	p.lastGeneration = max(p.lastGeneration, row.generation)
	if known.time > 1 { // a copy without a time has the least above zero
		p.earliest = min(cmp.Or(p.earliest, known.time), known.time)
		p.latest = max(p.latest, known.time)
	}
	delete(p.flaws, row.id)
	if known.id == "" {
		p.flaws[row.id] = `this row has no "id", and was not read`
	} else if row.flaw != "" {
		p.flaws[row.id] = row.flaw
	}
}

// complete adds to a row's fact what other rows and the run's folder say.
func (p *population) complete(row *programRow) lineage.Fact {
	fact := row.fact
	fact.Source = p.source
	if second := p.secondParent(row); second != "" {
		fact.Detail.Links = append(fact.Detail.Links, lineage.Link{ID: second, Role: lineage.SecondParent, Inferred: true})
	}
	delete(p.withoutVerdict, row.id)
	if row.incorrect {
		reason, found := p.folder.verdict(row.generation)
		if !found {
			p.withoutVerdict[row.id] = row.generation
		}
		fact.Detail.Failure = summarise(cmp.Or(reason, withLastError(row.lastError)))
		fact.Detail.Unranked = "the evaluator marked it incorrect"
	}
	return fact
}

// withLastError stands in for the evaluator's reason, and does not claim to be it.
func withLastError(line string) string {
	if line == "" {
		return unexplained
	}
	return unexplained + "; its error output ends: " + line
}

// secondParent returns the one inspiration whose code a crossover's prompt ends with, or "".
func (p *population) secondParent(row *programRow) string {
	var matches []string
	for _, link := range row.fact.Detail.Links {
		if other := p.byID[link.ID]; other != nil && slices.Contains(row.crossed, other.trimmedCode) {
			matches = append(matches, other.id)
		}
	}
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}

// findLateVerdicts looks for a few of the reasons that were missing, as they are while a run is
// being copied. It reports whether it found any; the next scan of their rows sends them.
func (p *population) findLateVerdicts() (found bool) {
	const perLook = 64
	looked := 0
	for id, generation := range p.withoutVerdict { // in another order each time
		if looked++; looked > perLook {
			break
		}
		if _, arrived := p.folder.verdict(generation); arrived {
			delete(p.withoutVerdict, id)
			p.rows[id].sum = 0
			found = true
		}
	}
	return found
}
