//go:build unix

package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/model"
)

func TestRunsAndLinesArrive(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := t.TempDir()
		f, path := start(dir), filepath.Join(dir, "a b", "[ü] 実験", "run.jsonl")
		equal(t, len(f.Runs), 0)
		add(t, path, steps(1, 1, 2))
		f.awaitCurve("1:2")
		add(t, path, `{"step": 2, "data": {"loss": 1`)
		f.awaitWarning("run.jsonl:2: the last record is not whole")
		equal(t, curve(f.Workspace), "1:2")
		add(t, path, `5}}`)
		f.awaitCurve("1:2 2:15")
		add(t, path, "\n"+steps(3, 3, 1))
		f.awaitCurve("1:2 2:15 3:3")
		f.awaitFresh(dir)
		equal(t, len(f.Runs[0].Warnings()), 0)
	})
}

func TestSimulatedExperimentsAreFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := t.TempDir()
		f := start(dir)
		simulate(t, sim.OpenEvolve, filepath.Join(dir, "search"), 1, 25)
		simulate(t, sim.Sweep, filepath.Join(dir, "sweep"), 1, 5)
		simulate(t, sim.AlphaApollo, filepath.Join(dir, "study"), 1, 2)
		f.awaitFresh(dir)
		equal(t, len(f.Runs), 8)
	})
}

func TestFileFaults(t *testing.T) {
	const old = "1:1 2:2"
	for name, c := range map[string]struct {
		fault          func(t *testing.T, f *follower, path string)
		curve, warning string
	}{
		"killed in mid-line": {func(t *testing.T, f *follower, path string) {
			add(t, path, `{"step": 3, "data": {"loss": 3`)
			f.awaitWarning("not whole")
			add(t, path, steps(4, 4, 1))
		}, old + " 4:4", "run.jsonl:3: a cut record; the whole one after it on this line was kept"},
		"killed in mid-character": {func(t *testing.T, _ *follower, path string) {
			add(t, path, `{"step": 3, "data": {"`+"é"[:1]+steps(4, 4, 1))
		}, old + " 4:4", "run.jsonl:3: a cut record"},
		"truncated": {func(t *testing.T, _ *follower, path string) {
			must(t, os.Truncate(path, int64(len(steps(1, 1, 1)))))
		}, "1:1", "was truncated, and was read again"},
		"regrown past its old size": {func(t *testing.T, _ *follower, path string) {
			fill(t, path, 0, steps(1, 3, 2))
		}, "1:2 2:4 3:6", "was rewritten, and was read again"},
		"rewritten with the same size and time": {func(t *testing.T, _ *follower, path string) {
			info, err := os.Stat(path)
			must(t, err)
			fill(t, path, 0, steps(1, 2, 2))
			must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		}, "1:2 2:4", "was rewritten, and was read again"},
		"started again as a flat log": {func(t *testing.T, _ *follower, path string) {
			write(t, path, `{"iter": 7, "loss": 1}`+"\n"+`{"iter": 8, "loss": 2}`+"\n")
		}, "7:1 8:2", "and was read again"},
		"replaced by rename": {func(t *testing.T, _ *follower, path string) {
			replace(t, path, steps(1, 3, 3))
		}, "1:3 2:6 3:9", "was replaced, and was read again"},
		"deleted and recreated": {func(t *testing.T, f *follower, path string) {
			must(t, os.Remove(path))
			f.awaitCurve("no loss in 0 runs")
			write(t, path, steps(5, 5, 1))
		}, "5:5", "was removed"},
		"NUL bytes filled in": {func(t *testing.T, f *follower, path string) {
			add(t, path, strings.Repeat("\x00", len(steps(3, 3, 1))))
			f.awaitWarning("ends in NUL bytes")
			fill(t, path, len(steps(1, 2, 1)), steps(3, 3, 1))
		}, old + " 3:3", ""},
		"NUL bytes filled in after later lines": {func(t *testing.T, f *follower, path string) {
			add(t, path, strings.Repeat("\x00", len(steps(3, 3, 1)))+steps(4, 4, 1))
			f.awaitCurve(old + " 4:4")
			fill(t, path, len(steps(1, 2, 1)), steps(3, 3, 1))
		}, old + " 3:3 4:4", "had a gap that is now filled"},
	} {
		for _, named := range []string{"", "run.jsonl"} {
			t.Run(name+"/"+cmp.Or(named, "folder"), func(t *testing.T) {
				t.Parallel()
				eachWay(t, func(t *testing.T, start func(string) *follower) {
					dir := t.TempDir()
					path := write(t, filepath.Join(dir, "run.jsonl"), steps(1, 2, 1))
					f := start(filepath.Join(dir, named))
					equal(t, curve(f.Workspace), old)
					c.fault(t, f, path)
					f.awaitCurve(c.curve)
					f.awaitWarning(c.warning)
					f.awaitFresh(filepath.Join(dir, named))
				})
			})
		}
	}
}

func TestGzipWriterKilledAtEveryByte(t *testing.T) {
	cut, dir := member(steps(2, 2, 1)), t.TempDir()
	for n := 1; n < len(cut); n++ {
		path, w := write(t, filepath.Join(dir, "run.jsonl.gz"), member(steps(1, 1, 1))+cut[:n]), new(model.Workspace)
		look := stepper(t, path, w)
		look()
		equal(t, strings.Contains(warnings(w), "cut, or is still being written"), true)
		add(t, path, cut[:20]+member(steps(3, 3, 1)))
		look()
		if got := curve(w); got != "1:1 3:3" && got != "1:1 2:2 3:3" || !strings.Contains(warnings(w), "is cut or damaged") {
			t.Errorf("cut at %d: %s; %s", n, got, warnings(w))
		}
		equal(t, difference(describe(w, true), describe(load(t, path), true)), "")
	}
	write(t, filepath.Join(dir, "run.jsonl.gz"), cut[:25]+member(steps(3, 3, 1)))
	equal(t, curve(load(t, dir)), "3:3")
}

func TestFileBecomesAnotherKind(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := t.TempDir()
		path := write(t, filepath.Join(dir, "run.jsonl"), steps(1, 50, 1))
		f := start(dir)
		write(t, path, read(t, "../testdata/openevolve/evolution_trace.jsonl"))
		f.awaitFresh(dir)
		equal(t, f.Runs[0].Kind, "openevolve")
	})
}

func TestFolderFaults(t *testing.T) {
	for name, c := range map[string]struct {
		fault   func(dir string) error
		warning string
	}{
		"moved":      {func(string) error { return nil }, "was moved or removed; waiting for it to return"},
		"unreadable": {func(dir string) error { return os.Symlink(dir, dir) }, "cannot be read: too many levels of symbolic links"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, "openevolve")
			f := follow(t, often, dir)
			must(t, errors.Join(os.Rename(dir, dir+"-aside"), c.fault(dir)))
			f.awaitWarning(c.warning)
			must(t, errors.Join(os.RemoveAll(dir), os.Rename(dir+"-aside", dir)))
			f.awaitFresh(dir)
		})
	}
}

func TestMovedFolderStillGivesEvents(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a", "x", "y", "run.jsonl"), steps(1, 1, 1))
	must(t, os.Mkdir(filepath.Join(dir, "b"), 0o755))
	f := follow(t, never, dir)
	must(t, os.Rename(filepath.Join(dir, "a", "x"), filepath.Join(dir, "b", "x")))
	f.awaitFresh(dir)
	add(t, filepath.Join(dir, "b", "x", "y", "run.jsonl"), steps(2, 2, 1))
	f.awaitCurve("1:1 2:2")
}

func TestLinkedFileGivesEvents(t *testing.T) {
	dir, path := t.TempDir(), write(t, filepath.Join(t.TempDir(), "run.jsonl"), steps(1, 1, 1))
	must(t, os.Symlink(path, filepath.Join(dir, "link.jsonl")))
	f := follow(t, never, dir)
	add(t, path, steps(2, 2, 1))
	f.awaitCurve("1:1 2:2")
}

func TestHalfWrittenFilesWait(t *testing.T) {
	for sample, pattern := range map[string]string{
		"openevolve":  "checkpoints/checkpoint_60/metadata.json",
		"alphaapollo": "outputs/*/*/*/test_0/problem1_*",
	} {
		t.Run(sample, func(t *testing.T) {
			eachWay(t, func(t *testing.T, start func(string) *follower) {
				dir := copyOf(t, sample)
				paths, _ := filepath.Glob(filepath.Join(dir, pattern))
				whole, text := load(t, dir), read(t, paths[0])
				write(t, paths[0], text[:len(text)/2])
				f := start(dir)
				f.awaitWarning("the file is not whole")
				if run := f.Runs[0]; run.Study != nil {
					equal(t, len(run.Study.Problems), 3)
				} else {
					equal(t, len(run.Lineage.All.Checkpoints()), 2)
				}
				add(t, paths[0], text[len(text)/2:])
				f.awaitLike(whole)
			})
		})
	}
}

func TestTextIsNeverAnotherRecords(t *testing.T) {
	dir := t.TempDir()
	program := func(checkpoint, name, id string) string {
		return write(t, filepath.Join(dir, "checkpoints", checkpoint, "programs", name+".json"), `{"id": "`+id+`", "code": "code of `+id+`"}`)
	}
	first := program("checkpoint_1", "a", "a")
	program("checkpoint_1", "b", "b")
	trace := write(t, filepath.Join(dir, "evolution_trace.jsonl"), `{"child_id": "c", "parent_id": "z", "child_code": "code of c"}`+"\n")
	log := write(t, filepath.Join(dir, "run.jsonl"), steps(1, 1, 1))
	f := follow(t, never, dir)
	r, merged := f.Runs[0].Lineage, f.Runs[1].Log
	program("checkpoint_2", "a", "a")
	program("checkpoint_2", "d", "d")
	f.await(func() string { return difference(idOf(r.Program("d")), "d") })

	must(t, os.RemoveAll(filepath.Dir(filepath.Dir(first))))
	program("checkpoint_2", "b", "x")
	write(t, trace, `{"child_id": "y", "parent_id": "z", "child_code": "code of y"}`+"\n")
	write(t, log, steps(1, 1, 2))
	equal(t, r.Code(r.Program("a")).Text, "code of a")
	for _, id := range []string{"b", "c"} {
		if code := r.Code(r.Program(id)); code.Text != "" || code.Err == nil {
			t.Errorf("%s has the code %q, and the error %v", id, code.Text, code.Err)
		}
	}
	_, err := merged.Store.Load(merged.Entry(0).Spans)
	equal(t, fmt.Sprint(err), log+":1: the record has changed on disk")
}

func TestIdlePollSendsNothing(t *testing.T) {
	dir := copyOf(t, "openevolve")
	programs := filepath.Join(dir, "checkpoints", "checkpoint_60", "programs")
	write(t, filepath.Join(programs, "cut.json"), `{"id": "cut", "co`)
	write(t, filepath.Join(programs, "odd.json"), `{"id": "odd", "generation": "old"}`)
	write(t, filepath.Join(dir, "run.jsonl"), steps(1, 1, 1)+"\x00\n\x00")
	age(t, dir)
	w := new(model.Workspace)
	look := stepper(t, dir, w)
	look()
	before := w.Version()
	look()
	equal(t, w.Version(), before)
	equal(t, strings.Count(warnings(w), "\n")+1, 4)
}

func TestALogsLastLineMayTurnOutNotToBeWhole(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := t.TempDir()
		path := write(t, filepath.Join(dir, "run.log"), "2026-01-31 14:37:15,212 - openevolve.controller - INFO - Launched\n"+
			"2026-01-31 14:37:16,212 - openevolve.controller - INFO - Evolution complete. Be")
		f := start(dir)
		equal(t, f.Runs[0].Lineage.Finished(), true)
		add(t, path, "\x00\x00")
		f.awaitFresh(dir)
		equal(t, f.Runs[0].Lineage.Finished(), false)
	})
}
