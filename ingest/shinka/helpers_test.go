package shinka_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"evoscope/ingest"
	"evoscope/model"
)

// schema is that of an early version: it has no table of attempts.
const schema = `PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE programs (id TEXT PRIMARY KEY, code TEXT DEFAULT 'pass', language TEXT DEFAULT 'cpp', parent_id TEXT,
	archive_inspiration_ids TEXT, top_k_inspiration_ids TEXT, generation INTEGER, timestamp REAL, combined_score REAL,
	public_metrics TEXT, private_metrics TEXT, text_feedback TEXT, correct BOOLEAN DEFAULT 1, metadata TEXT,
	migration_history TEXT, island_idx INTEGER DEFAULT 0);
CREATE TABLE metadata_store (key TEXT PRIMARY KEY, value TEXT);`

const attemptsSchema = `CREATE TABLE attempt_log (id INTEGER PRIMARY KEY, generation INTEGER, status TEXT, details TEXT, created_at REAL)`

// began is 2026-03-02 09:00:00 UTC.
const began = 1772442000

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

// writer holds a run's database open, so that what it writes stays in the -wal file.
type writer struct {
	t    testing.TB
	dir  string
	path string
	conn *sqlite3.Conn
}

func openWriter(t testing.TB, dir, name string) *writer {
	path := filepath.Join(dir, name)
	conn, err := sqlite3.Open(path)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return &writer{t: t, dir: dir, path: path, conn: conn}
}

// newRun has a seed that scores -5.
func newRun(t testing.TB) *writer {
	w := openWriter(t, t.TempDir(), "programs.sqlite")
	w.exec(schema)
	w.add("seed", "", 0, -5)
	return w
}

func (w *writer) exec(sql string) {
	w.t.Helper()
	must(w.t, w.conn.Exec(sql))
}

func (w *writer) add(id, parent string, generation int, score float64) {
	w.t.Helper()
	w.exec(fmt.Sprintf("INSERT INTO programs (id, parent_id, generation, timestamp, combined_score, correct) VALUES ('%s', nullif('%s', ''), %d, %d, %v, 1)",
		id, parent, generation, began+generation, score))
}

func (w *writer) set(id, column, value string) {
	w.t.Helper()
	w.exec(fmt.Sprintf("UPDATE programs SET %s = %s WHERE id = '%s'", column, sqlite3.Quote(value), id))
}

// grow adds children p1, p2 and so on, with code of some length.
func (w *writer) grow(count, length int) {
	w.exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO programs (id, parent_id, generation, timestamp, combined_score, code)
		SELECT 'p' || i, 'seed', i, %d + i, i, printf('%%.*c', %d, 'x') FROM n`, count, began, length))
}

func (w *writer) close() { must(w.t, w.conn.Close()) }

func (w *writer) file(name, text string) {
	path := filepath.Join(w.dir, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.t, os.WriteFile(path, []byte(text), 0o644))
}

func load(t testing.TB, path string) *model.Workspace {
	t.Helper()
	s, err := ingest.Open([]string{path}, ingest.Options{})
	must(t, err)
	defer s.Close()
	w := new(model.Workspace)
	must(t, s.Load(t.Context(), w, nil))
	return w
}

func loadRun(t testing.TB, path string) *model.Run {
	t.Helper()
	w := load(t, path)
	if len(w.Runs) != 1 {
		t.Fatalf("found %d runs", len(w.Runs))
	}
	return w.Runs[0]
}

func warnings(run *model.Run) string {
	var lines []string
	for _, w := range run.Warnings() {
		w.File = filepath.Base(w.File)
		lines = append(lines, w.String())
	}
	return strings.Join(lines, "\n")
}

// follow returns a function that applies changes until a condition holds of the only run.
func follow(t testing.TB, dir string, poll time.Duration) (await func(holds func(*model.Run) bool)) {
	s, err := ingest.Open([]string{dir}, ingest.Options{Follow: true, Poll: poll})
	must(t, err)
	t.Cleanup(s.Close)
	batches := s.Start(t.Context())
	w := new(model.Workspace)
	return func(holds func(*model.Run) bool) {
		t.Helper()
		patience := time.After(time.Minute)
		for len(w.Runs) != 1 || !holds(w.Runs[0]) {
			select {
			case b := <-batches:
				w.Apply(b)
				w.Settle()
			case <-patience:
				t.Fatal("the change never came")
			}
		}
	}
}

func hasBest(id string) func(*model.Run) bool {
	return func(r *model.Run) bool {
		best := r.Lineage.All.Best()
		return best != nil && best.ID == id
	}
}

// snapshot returns the time and content of every file in a folder.
func snapshot(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		must(t, err)
		data, err := os.ReadFile(path)
		files[path] = info.ModTime().String() + string(data)
		return err
	}))
	return files
}
