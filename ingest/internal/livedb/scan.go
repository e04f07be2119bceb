package livedb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/ncruces/go-sqlite3"
)

const (
	// maxBatch is how many rows are read from one state: few enough to be done between two checkpoints.
	maxBatch = 256
	// maxLost is how many row ids in a row may prove unreadable before the rest of a table is given up.
	maxLost = 5000
	// First is below every row id.
	First = math.MinInt64
)

// ErrNoRow means that a table has no row with that id.
var ErrNoRow = errors.New("no such row")

// Table names a table and the columns to read. One that it does not have reads as null.
type Table struct {
	Name    string
	Columns []string
}

// Row is valid only during the call that is given it. Columns count as in its Table.
type Row struct{ statement *sqlite3.Stmt }

// ID returns the row id.
func (r Row) ID() int64 { return r.statement.ColumnInt64(0) }

// Null reports whether a column holds nothing.
func (r Row) Null(column int) bool { return r.statement.ColumnType(column+1) == sqlite3.NULL }

// Bytes returns a column as text, in SQLite's own memory.
func (r Row) Bytes(column int) []byte { return r.statement.ColumnRawText(column + 1) }

// Text returns a copy of a column as text.
func (r Row) Text(column int) string { return string(r.Bytes(column)) }

// Number returns a column's number, also one stored as text, or NaN.
func (r Row) Number(column int) float64 {
	if kind := r.statement.ColumnType(column + 1); kind == sqlite3.INTEGER || kind == sqlite3.FLOAT {
		return r.statement.ColumnFloat(column + 1)
	}
	number, err := strconv.ParseFloat(r.Text(column), 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

// Tables returns the names of the stored tables.
func (d *DB) Tables(ctx context.Context) (names []string, err error) {
	err = d.read(ctx, func(c *connection) error {
		names = c.tables
		return nil
	})
	return names, err
}

// Get parses the row with an id.
func Get[T any](ctx context.Context, d *DB, table Table, id int64, parse func(Row) T) (value T, err error) {
	err = d.read(ctx, func(c *connection) error {
		statement, err := c.selecting(table)
		if err != nil {
			return err
		}
		if err := statement.BindInt64(1, id); err != nil {
			return err
		}
		row := Row{statement}
		if !statement.Step() || row.ID() != id {
			return cmp.Or(statement.Reset(), ErrNoRow)
		}
		value = parse(row)
		return statement.Reset()
	})
	return value, err
}

// Damage is what kept a Scan from reading some rows. It went on with those after them.
type Damage struct {
	Table string
	// Row is the first row id that may be lost.
	Row   int64
	Cause error
	// Oversized counts the rows that were too large, if nothing else is wrong.
	Oversized int
}

func (d *Damage) Error() string {
	switch {
	case d.Oversized == 1:
		return fmt.Sprintf("%v: row %d of %s was not read; the others were kept", d.Cause, d.Row, d.Table)
	case d.Oversized > 1:
		return fmt.Sprintf("%v: %d rows of %s were not read, from row %d; the others were kept", d.Cause, d.Oversized, d.Table, d.Row)
	}
	return d.Cause.Error() + ": some of " + d.Table + " was lost, from row " + strconv.FormatInt(d.Row, 10) + "; what could be read was kept"
}

// cursor is how far a Scan has come.
type cursor struct {
	next   int64
	last   int64 // the highest id when the scan began; rows that come later are left to the next one
	begun  bool
	done   bool
	lost   int // row ids in a row
	damage *Damage
}

// Scan reads the rows from an id on, in batches that each come from one committed state.
// parse may be given rows that prove torn, so it must keep nothing; use is given only sound
// ones, and the share of the table that is done. The error may be a *Damage.
func Scan[T any](ctx context.Context, d *DB, table Table, from int64, parse func(Row) T, use func(rows []T, share float64)) error {
	at := cursor{next: from}
	for !at.done {
		var rows []T
		var reached cursor
		tries := 0
		err := d.read(ctx, func(c *connection) error {
			if tries++; tries > 1 {
				d.batch = max(d.batch/2, 1)
			} else {
				d.batch = min(d.batch+d.batch/4+1, maxBatch)
			}
			rows = nil
			reached = at
			return d.readBatch(c, table, &reached, func(row Row) { rows = append(rows, parse(row)) })
		})
		if errors.Is(err, errTooLarge) && reached.begun {
			err = d.passOver(ctx, table, &reached)
		}
		if err != nil {
			return err
		}
		at = reached
		use(rows, min(float64(max(at.next, 0))/float64(max(at.last, 1)), 1))
	}
	if at.damage != nil {
		return at.damage
	}
	return nil
}

// passOver moves beyond the next row, which is too large to read.
func (d *DB) passOver(ctx context.Context, table Table, at *cursor) error {
	var id int64
	err := d.read(ctx, func(c *connection) error {
		statement, err := c.selecting(Table{Name: table.Name})
		if err != nil {
			return err
		}
		probe := cursor{next: at.next}
		_, err = readRun(statement, &probe, 1, func(row Row) { id = row.ID() })
		return err
	})
	if err != nil || id < at.next {
		return cmp.Or(err, errTooLarge)
	}
	if at.damage == nil {
		at.damage = &Damage{Table: table.Name, Row: id, Cause: errTooLarge, Oversized: 1}
	} else if at.damage.Oversized > 0 {
		at.damage.Oversized++
	}
	at.done = id >= at.last
	at.next = id + 1
	return nil
}

func (d *DB) readBatch(c *connection, table Table, at *cursor, take func(Row)) error {
	statement, err := c.selecting(table)
	if err != nil {
		return err
	}
	if !at.begun {
		at.begun = true
		at.last = c.lastRow(table)
	}
	for left := d.batch; left > 0 && !at.done; {
		taken, err := readRun(statement, at, left, take)
		left -= taken
		if err == nil {
			continue
		}
		// Ids are dense and start at 1, so trying each in turn finds the first row beyond the damage.
		at.next = max(at.next, 1)
		if at.damage == nil {
			at.damage = &Damage{Table: table.Name, Row: at.next, Cause: d.explain(err)}
		} else if at.damage.Oversized > 0 {
			at.damage = &Damage{Table: table.Name, Row: at.damage.Row, Cause: d.explain(err)}
		}
		at.lost++
		at.done = at.lost > maxLost || at.next >= at.last
		at.next++
	}
	return nil
}

// readRun reads consecutive rows, up to a limit, the end or an error.
func readRun(statement *sqlite3.Stmt, at *cursor, limit int, take func(Row)) (taken int, err error) {
	if err := statement.BindInt64(1, at.next); err != nil {
		return 0, err
	}
	row := Row{statement}
	for taken < limit && !at.done {
		if !statement.Step() {
			at.done = statement.Err() == nil
			break
		}
		id := row.ID()
		if id < at.next {
			return taken, cmp.Or(statement.Reset(), errDamaged)
		}
		take(row)
		taken++
		at.lost = 0
		at.done = id >= at.last
		at.next = id + 1
	}
	return taken, statement.Reset()
}

// lastRow returns a table's highest row id, or the highest possible if damage hides it.
func (c *connection) lastRow(table Table) int64 {
	found, err := c.texts("SELECT max(rowid) FROM "+sqlite3.QuoteIdentifier(table.Name), 0)
	if err != nil || len(found) == 0 {
		return math.MaxInt64
	}
	last, _ := strconv.ParseInt(found[0], 10, 64) // an empty table has none, and 0 will do
	return last
}
