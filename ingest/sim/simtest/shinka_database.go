package simtest

import (
	"errors"
	"fmt"
	"strings"

	"evoscope/ingest/sim/internal/py"

	"github.com/ncruces/go-sqlite3"
)

// shinkaSchema keeps Shinka's order of columns: a reader has to pass the embedding to reach the metadata.
const shinkaSchema = `
PRAGMA journal_mode = WAL;
CREATE TABLE programs (id TEXT PRIMARY KEY, code TEXT, language TEXT, parent_id TEXT,
	archive_inspiration_ids TEXT, top_k_inspiration_ids TEXT, generation INTEGER, timestamp REAL,
	combined_score REAL, public_metrics TEXT, private_metrics TEXT, text_feedback TEXT, embedding TEXT,
	correct BOOLEAN, metadata TEXT, migration_history TEXT, island_idx INTEGER);
CREATE TABLE metadata_store (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE attempt_log (id INTEGER PRIMARY KEY, generation INTEGER, stage TEXT, status TEXT, details TEXT, created_at REAL);`

// database is an open SQLite database. After an error it does nothing more.
type database struct {
	conn *sqlite3.Conn
	err  error
}

// withDatabase opens a database for the length of one call.
func withDatabase(path string, use func(*database)) error {
	conn, err := sqlite3.Open(path)
	if err != nil {
		return err
	}
	db := &database{conn: conn}
	db.script("PRAGMA busy_timeout = 10000; PRAGMA synchronous = OFF")
	use(db)
	return errors.Join(db.err, conn.Close())
}

func (db *database) script(sql string) {
	if db.err == nil {
		db.err = db.conn.Exec(sql)
	}
}

// run executes one statement. Objects and lists are stored as JSON.
func (db *database) run(sql string, values ...any) {
	if db.err != nil {
		return
	}
	statement, _, err := db.conn.Prepare(sql)
	if err != nil {
		db.err = err
		return
	}
	for i, value := range values {
		err = errors.Join(err, bind(statement, i+1, value))
	}
	db.err = errors.Join(err, statement.Exec(), statement.Close())
}

func bind(statement *sqlite3.Stmt, place int, value any) error {
	switch value := value.(type) {
	case nil:
		return statement.BindNull(place)
	case bool:
		return statement.BindBool(place, value)
	case int:
		return statement.BindInt(place, value)
	case float64:
		return statement.BindFloat(place, value)
	case string:
		return statement.BindText(place, value)
	}
	return statement.BindRawText(place, py.Dumps(value))
}

// insert adds a row, whose keys name the columns.
func (db *database) insert(table string, row py.Object) {
	var columns, places []string
	var values []any
	for i := 0; i < len(row); i += 2 {
		columns = append(columns, row[i].(string))
		places = append(places, "?")
		values = append(values, row[i+1])
	}
	db.run(fmt.Sprintf("INSERT OR REPLACE INTO %s (%s) VALUES (%s)", table, strings.Join(columns, ", "), strings.Join(places, ", ")), values...)
}
