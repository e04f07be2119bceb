//go:build unix

package ingest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/model"
)

func runsBelow(dir string, w *model.Workspace) string {
	var found []string
	for _, run := range w.Runs {
		found = append(found, fmt.Sprint(run.Kind, " ", strings.TrimPrefix(run.Path, dir)))
	}
	return strings.Join(found, ", ")
}

func TestUnrelatedFilesArePassedOver(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"run/log.txt":     steps(1, 2, 1),
		"config.json":     `{"lr": 0.1, "step": 5}`,
		"indented.json":   indented(`{"lr": 0.1, "steps": 5, "data": {"n": 1}}`),
		"questions.jsonl": strings.Repeat(`{"id": 1, "question": "why", "answer": "because"}`+"\n", 3),
		"notes.txt":       "hello\n",
		"other.log":       "2026-01-31 14:37:15,212 - root - INFO - hello\n",
		"weights.dat":     "\x00\x01\x02{\n",
		"empty.jsonl":     "",
		".git/run.jsonl":  steps(1, 2, 1),
	} {
		write(t, filepath.Join(dir, name), text)
	}
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.jsonl"), 0o644))
	for link, target := range map[string]string{"loop": "loop", "run/up": "..", "latest": "run", "dangling": "nowhere"} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	w := load(t, dir)
	equal(t, runsBelow(dir, w), "metrics /run/log.txt")
	equal(t, warnings(w), "")
}

func TestLinkToAFolderOutsideIsReadOnce(t *testing.T) {
	dir, outside := t.TempDir(), copyOf(t, "openevolve")
	must(t, errors.Join(os.Symlink(outside, filepath.Join(dir, "a")), os.Symlink(outside, filepath.Join(dir, "b")), os.Symlink(dir, filepath.Join(outside, "back"))))
	equal(t, runsBelow(dir, load(t, dir)), "openevolve /a")
}

func TestNamedPathsThatAreRefused(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{
		filepath.Join(dir, "missing"):                                   "missing: no such file or folder",
		write(t, filepath.Join(dir, "a.txt"), "Dear all,\nit works.\n"): "expected one JSON object of metrics a line",
		write(t, filepath.Join(dir, "empty.jsonl"), ""):                 "empty.jsonl: the file is empty",
		write(t, filepath.Join(dir, "cut.jsonl"), `{"step": 1, "l`):     "cut.jsonl:1: the first record is cut or damaged",
	} {
		if _, err := Open([]string{path}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPartOfARunOpensAllOfIt(t *testing.T) {
	dir := copyOf(t, "openevolve")
	want := describe(load(t, dir), false)
	for _, part := range []string{"logs", "best", "checkpoints", "checkpoints/checkpoint_20", "checkpoints/checkpoint_20/programs"} {
		equal(t, difference(describe(load(t, filepath.Join(dir, part), dir), false), want), "")
		equal(t, difference(describe(load(t, filepath.Join(dir, part)), false), want), "")
	}
}

func TestAnyOneSourceIsARun(t *testing.T) {
	best := load(t, "../testdata/openevolve").Runs[0].Lineage.All.Best().ID
	for _, removed := range [][]string{{"logs", "checkpoints"}, {"logs", "evolution_trace.jsonl"}, {"checkpoints", "evolution_trace.jsonl"}} {
		dir := copyOf(t, "openevolve")
		must(t, errors.Join(os.RemoveAll(filepath.Join(dir, removed[0])), os.RemoveAll(filepath.Join(dir, removed[1]))))
		w := load(t, dir)
		equal(t, runsBelow(dir, w), "openevolve ")
		equal(t, w.Runs[0].Lineage.All.Best().ID, best)
	}
}

func TestRunInsideACheckpointIsItsOwn(t *testing.T) {
	dir := copyOf(t, "openevolve")
	simulate(t, sim.OpenEvolve, filepath.Join(dir, "checkpoints", "checkpoint_20", "inner"), 9, 20)
	equal(t, runsBelow(dir, load(t, dir)), "openevolve , openevolve /checkpoints/checkpoint_20/inner")
}

func TestLogThatQuotesJSONIsALog(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "logs", "a.log"), "2026-01-31 14:37:15,212 - openevolve.llm - DEBUG - Reply:\n"+steps(1, 2, 1))
	equal(t, runsBelow(dir, load(t, dir)), "openevolve ")
}

func TestNamedAndIsInput(t *testing.T) {
	search, sweep := copyOf(t, "openevolve"), copyOf(t, "sweep")
	s, err := Open([]string{search, sweep}, Options{})
	must(t, err)
	defer s.Close()
	var w model.Workspace
	must(t, s.Load(t.Context(), &w, nil))
	named := s.Named(&w)
	equal(t, fmt.Sprint(len(named[0]), len(named[1])), "1 6")
	equal(t, s.IsInput(Output{path: filepath.Join(search, "evolution_trace.jsonl")}), true)
	equal(t, s.IsInput(Output{path: filepath.Join(search, "checkpoints", "checkpoint_20", "metadata.json")}), true)
	equal(t, s.IsInput(Output{path: write(t, filepath.Join(search, "export.jsonl"), "")}), false)
}

func TestAMissingTemporaryFolderIsBlamed(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "run.jsonl.gz"), member(steps(1, 2, 1)))
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	s, err := Open([]string{path}, Options{})
	must(t, err)
	defer s.Close()
	if err := s.Load(t.Context(), new(model.Workspace), nil); err == nil || !strings.Contains(err.Error(), missing) {
		t.Errorf("got %v, want an error that names %s", err, missing)
	}
}
