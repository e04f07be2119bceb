package livedb

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// ErrNoTable means that the database has no ordinary table of that name.
var ErrNoTable = errors.New("no such table")

// connection is SQLite's view of one version.
type connection struct {
	*sqlite3.Conn
	version    Version
	tables     []string
	statements map[string]*sqlite3.Stmt // by the table and columns asked for
}

// readSchema lists only tables that are stored. Reading a view or a virtual table would run what the file says.
func (c *connection) readSchema() (err error) {
	// Rows are read once and in order, so a larger cache would only take memory.
	if err := c.Exec("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA cache_size = 64"); err != nil {
		return err
	}
	c.tables, err = c.texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND sql LIKE 'CREATE TABLE%'", 0)
	return err
}

// texts returns one column of a query's result.
func (c *connection) texts(query string, column int) ([]string, error) {
	statement, _, err := c.Prepare(query)
	if err != nil {
		return nil, err
	}
	defer statement.Close()
	var texts []string
	for statement.Step() {
		texts = append(texts, statement.ColumnText(column))
	}
	return texts, statement.Err()
}

// selecting returns a statement for the rows from a row id on: the id, and then the columns, null if absent.
func (c *connection) selecting(table Table) (*sqlite3.Stmt, error) {
	key := table.Name + " " + strings.Join(table.Columns, " ")
	if statement := c.statements[key]; statement != nil {
		return statement, nil
	}
	if !slices.Contains(c.tables, table.Name) {
		return nil, ErrNoTable
	}
	name := sqlite3.QuoteIdentifier(table.Name)
	stored, err := c.texts("PRAGMA table_info("+name+")", 1) // it leaves out computed columns
	if err != nil {
		return nil, err
	}
	selected := []string{"rowid"}
	for _, column := range table.Columns {
		if slices.Contains(stored, column) {
			selected = append(selected, sqlite3.QuoteIdentifier(column))
		} else {
			selected = append(selected, "NULL")
		}
	}
	statement, _, err := c.Prepare("SELECT " + strings.Join(selected, ", ") + " FROM " + name + " WHERE rowid >= ? ORDER BY rowid")
	if err != nil {
		return nil, err
	}
	c.statements[key] = statement
	return statement, nil
}

func (c *connection) close() {
	for _, statement := range c.statements {
		closeQuietly(statement)
	}
	closeQuietly(c.Conn)
}

// closeQuietly outlives a second panic of what ran out of memory, so that the rest is still freed.
func closeQuietly(c io.Closer) {
	defer func() { _ = recover() }()
	c.Close()
}
