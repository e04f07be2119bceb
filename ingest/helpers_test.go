package ingest

import (
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"evoscope/ingest/sim"
	"evoscope/model"
)

var seeds = flag.Int("seeds", 2, "how many seeds the property and torture tests try")

const (
	// never is a poll that does not come, so that only events can bring a change.
	never = time.Hour
	often = 5 * time.Millisecond
	// patience only ends a test that would otherwise hang.
	patience = 20 * time.Second
)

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

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeWith(t testing.TB, flag int, path, text string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o644)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, errors.Join(err, file.Close()))
	return path
}

func write(t testing.TB, path, text string) string { return writeWith(t, os.O_TRUNC, path, text) }
func add(t testing.TB, path, text string)          { writeWith(t, os.O_APPEND, path, text) }

func fill(t testing.TB, path string, offset int, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt([]byte(text), int64(offset))
	must(t, errors.Join(err, file.Close()))
}

// replace does as rsync does.
func replace(t testing.TB, path, text string) {
	must(t, os.Rename(write(t, filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".Xy12"), text), path))
}

var packers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// member returns one gzip member.
func member(text string) string {
	var packed strings.Builder
	w := packers.Get().(*gzip.Writer)
	defer packers.Put(w)
	w.Reset(&packed)
	_, _ = w.Write([]byte(text)) // a builder cannot fail
	w.Close()
	return packed.String()
}

// filesIn returns the files below a folder, relative to it.
func filesIn(t testing.TB, dir string) (names []string) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// copyOf returns a temporary copy of a folder in testdata.
func copyOf(t testing.TB, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("..", "testdata", name))))
	return dir
}

// steps returns EvoRL records in which the loss is the step times a factor.
func steps(from, to, factor int) string {
	var b strings.Builder
	for step := from; step <= to; step++ {
		fmt.Fprintf(&b, `{"step": %d, "data": {"loss": %d}}`+"\n", step, step*factor)
	}
	return b.String()
}

// curve returns the loss of the only run, as "step:value" pairs.
func curve(w *model.Workspace) string {
	if len(w.Runs) != 1 || w.Runs[0].Log == nil || w.Runs[0].Log.Metric("loss") == nil {
		return fmt.Sprintf("no loss in %d runs", len(w.Runs))
	}
	var points []string
	for p := range w.Runs[0].Log.Metric("loss").Series.From(0) {
		points = append(points, fmt.Sprintf("%v:%v", p.Step, p.Value))
	}
	return strings.Join(points, " ")
}

// warnings returns every warning and notice, one to a line, with files' base names.
func warnings(w *model.Workspace) string {
	all := w.Warnings()
	for _, run := range w.Runs {
		all = append(all, run.Warnings()...)
	}
	lines := make([]string, len(all))
	for i, warning := range all {
		warning.File = filepath.Base(warning.File)
		lines[i] = warning.String()
	}
	return strings.Join(lines, "\n")
}

func loadWith(t testing.TB, o Options, paths ...string) *model.Workspace {
	t.Helper()
	s, err := Open(paths, o)
	must(t, err)
	t.Cleanup(s.Close)
	w := new(model.Workspace)
	must(t, s.Load(t.Context(), w, nil))
	return w
}

func load(t testing.TB, paths ...string) *model.Workspace {
	t.Helper()
	return loadWith(t, Options{}, paths...)
}

// simulate writes a whole simulated experiment, with a fixed clock.
func simulate(t testing.TB, start func(string, sim.Options) (sim.Experiment, error), dir string, seed uint64, steps int) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(seed) * time.Hour)
	e, err := start(dir, sim.Options{Seed: seed, Steps: steps, Now: func() time.Time {
		now = now.Add(7 * time.Second)
		return now
	}})
	must(t, err)
	for !e.Done() {
		must(t, e.Step())
	}
	must(t, e.Finish())
}

// age makes a folder look long finished, so that no file is in doubt for being new.
func age(t testing.TB, dir string) {
	then := time.Now().Add(-time.Hour)
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, then, then))
	}))
}
