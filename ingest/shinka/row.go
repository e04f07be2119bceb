package shinka

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"evoscope/ingest/internal/livedb"
	"evoscope/ingest/internal/pyjson"
	"evoscope/model/lineage"
)

// The columns of programsTable.
const (
	idColumn = iota
	codeColumn
	languageColumn
	parentColumn
	archiveColumn
	topColumn
	generationColumn
	timeColumn
	scoreColumn
	publicColumn
	privateColumn
	feedbackColumn
	correctColumn
	metadataColumn
	migrationsColumn
	islandColumn
)

// programsTable leaves out the embeddings, which are often half of the file.
var programsTable = livedb.Table{Name: "programs", Columns: []string{
	"id", "code", "language", "parent_id", "archive_inspiration_ids", "top_k_inspiration_ids", "generation", "timestamp",
	"combined_score", "public_metrics", "private_metrics", "text_feedback", "correct", "metadata", "migration_history", "island_idx",
}}

var hashSeed = maphash.MakeSeed()

// fingerprint changes when a row does.
func fingerprint(row livedb.Row, table livedb.Table) uint64 {
	var sums []byte
	for column := range table.Columns {
		sums = binary.LittleEndian.AppendUint64(sums, maphash.Bytes(hashSeed, row.Bytes(column)))
	}
	return maphash.Bytes(hashSeed, sums)
}

// programRow is one row of programsTable. If it is unchanged, only its id is set.
type programRow struct {
	id        int64
	unchanged bool
	sum       uint64

	fact lineage.Fact
	// generation names the row's folder. It is a copy's too, whose iteration is unknown.
	generation int32
	incorrect  bool
	lastError  string // the last line that its evaluation wrote to standard error
	migrations []lineage.Migration
	// trimmedCode is what a crossover's prompt would quote, and crossed what this one's may quote.
	trimmedCode uint64
	crossed     []uint64
	flaw        string
}

func (p *programRow) note(column int, err error) {
	if err != nil && p.flaw == "" {
		p.flaw = fmt.Sprintf("%q of this row could be read only in part: %v", programsTable.Columns[column], err)
	}
}

func parseProgram(row livedb.Row, fields fieldTable) programRow {
	p := programRow{id: row.ID(), generation: count(row.Number(generationColumn)), incorrect: !isTrue(row, correctColumn)}
	m, err := parseMetadata(row.Bytes(metadataColumn))
	p.note(metadataColumn, err)
	code := row.Bytes(codeColumn)
	p.trimmedCode = maphash.Bytes(hashSeed, bytes.TrimSpace(code))
	p.fact = lineage.Fact{
		ID:          row.Text(idColumn),
		Parent:      row.Text(parentColumn),
		Time:        instant(row.Number(timeColumn)),
		Code:        lineage.DigestOf(string(code)),
		Offset:      p.id,
		Line:        count(float64(p.id)),
		Iteration:   p.generation,
		Generation:  lineage.Unknown,
		Island:      count(row.Number(islandColumn)),
		Detail:      &lineage.Detail{Language: row.Text(languageColumn)},
		HasCode:     !row.Null(codeColumn),
		HasResponse: m.hasResponse,
	}
	p.parseMetrics(row, fields)
	p.parseMigrations(row.Bytes(migrationsColumn))
	if p.incorrect {
		p.lastError = lastLine(string(pyjson.Unescape(nil, m.stderr)))
	}
	if m.spawned || m.islandCopy {
		p.markCopy(&m)
		return p
	}
	p.fact.Detail.Patch = m.patch
	p.fact.Detail.Cost = m.cost
	p.fact.Seconds = float32(m.cost.Seconds)
	p.parseInspirations(row)
	if m.patch == "cross" {
		p.crossed = crossedCodes(m.prompt())
	}
	return p
}

func (p *programRow) parseMetrics(row livedb.Row, fields fieldTable) {
	verdict := correctField
	if p.incorrect {
		verdict = incorrectField
	}
	metrics := lineage.Metrics{{Field: scoreField, Number: row.Number(scoreColumn)}, {Field: verdict}}
	metrics, err := fields.appendMetrics(metrics, row.Bytes(publicColumn), "")
	p.note(publicColumn, err)
	metrics, err = fields.appendMetrics(metrics, row.Bytes(privateColumn), privatePrefix)
	p.note(privateColumn, err)
	p.fact.Metrics = slices.Clone(metrics)
}

// parseMigrations also puts the program on the island where it was born, since the column says where it is now.
func (p *programRow) parseMigrations(data []byte) {
	if len(data) == 0 {
		return
	}
	history, err := pyjson.Parse(data)
	p.note(migrationsColumn, err)
	for i, move := range history.Items {
		if i == 0 {
			p.fact.Island = count(move.Get("from").Float())
		}
		p.migrations = append(p.migrations, lineage.Migration{
			Time:      instant(move.Get("timestamp").Float()),
			Moved:     p.fact.ID,
			Iteration: int(count(move.Get("generation").Float())),
			Island:    int(count(move.Get("to").Float())),
		})
	}
}

// markCopy leaves out the cost and the links, which are the original's.
func (p *programRow) markCopy(m *metadata) {
	original := m.original
	if m.spawned { // a spawned copy of the seed's copy has both marks
		original = m.spawnedFrom
	}
	p.fact.Migrant = true
	p.fact.Parent = cmp.Or(p.fact.Parent, original)
	// The seed's copies have the seed's very time, and must come after it.
	p.fact.Time = math.Nextafter(p.fact.Time, math.Inf(1))
}

func (p *programRow) parseInspirations(row livedb.Row) {
	var ids []string
	for _, column := range []int{archiveColumn, topColumn} {
		if data := row.Bytes(column); len(data) > 0 {
			var s pyjson.Scanner
			s.Reset(data)
			ids = appendIDs(ids, &s)
			p.note(column, s.End())
		}
	}
	p.fact.Detail.Links = inspirationLinks(ids)
}

func inspirationLinks(ids []string) (links []lineage.Link) {
	seen := map[string]bool{}
	for _, id := range ids {
		if !seen[id] {
			seen[id] = true
			links = append(links, lineage.Link{ID: id, Role: lineage.Inspiration})
		}
	}
	return links
}

// crossedCodes returns the hashes of what may be the code that a crossover's prompt ends with.
// Code may hold fences of its own, so each of the first few may be the one that closes it.
func crossedCodes(prompt string) (hashes []uint64) {
	const heading, fence, enough = "# Crossover Inspiration Programs", "\n```", 16
	at := strings.LastIndex(prompt, heading)
	if at < 0 {
		return nil
	}
	_, fenced, _ := strings.Cut(prompt[at:], fence)
	_, rest, _ := strings.Cut(fenced, "\n")
	for end := 0; len(hashes) < enough; end += len(fence) {
		length := strings.Index(rest[end:], fence)
		if length < 0 {
			break
		}
		end += length
		hashes = append(hashes, maphash.String(hashSeed, strings.TrimSpace(rest[:end])))
	}
	return hashes
}

func isTrue(row livedb.Row, column int) bool {
	return row.Number(column) > 0 || strings.EqualFold(row.Text(column), "true")
}

// count returns a whole number that is not negative, or lineage.Unknown.
func count(number float64) int32 {
	if number >= 0 && number < math.MaxInt32 {
		return int32(number)
	}
	return lineage.Unknown
}

// instant returns a time in seconds since 1970, or 0.
func instant(number float64) float64 {
	if number > 0 && number < 1e11 {
		return number
	}
	return 0
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.Clone(text[strings.LastIndexByte(text, '\n')+1:])
}
