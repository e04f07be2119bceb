//go:build unix

package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestPollingStandsInForEvents(t *testing.T) {
	for says, system := range map[string]eventSystem{
		"changes without file events, as on a network file system": silentEvents,
		"not available (too many open files)":                      {open: func() (*fsnotify.Watcher, error) { return nil, syscall.EMFILE }},
		"not available (the system's limit on watches is reached)": {
			fsnotify.NewWatcher, func(*fsnotify.Watcher, string) error { return syscall.ENOSPC },
		},
	} {
		t.Run(says, func(t *testing.T) {
			dir := t.TempDir()
			f := followWith(t, Options{Poll: often}, system, dir)
			for step := 1; step <= 8; step++ {
				add(t, filepath.Join(dir, "a", "run.jsonl"), steps(step, step, 1))
				f.awaitFresh(dir)
			}
			f.awaitWarning(says + "; polling for changes instead")
			equal(t, len(f.Warnings()), 1)
		})
	}
}

func TestOverflowIsFollowedByAPoll(t *testing.T) {
	events, err := fsnotify.NewWatcher()
	must(t, err)
	path := write(t, filepath.Join(t.TempDir(), "run.jsonl"), steps(1, 1, 1))
	f := followWith(t, Options{Poll: never}, eventSystem{func() (*fsnotify.Watcher, error) { return events, nil }, silentEvents.add}, path)
	add(t, path, steps(2, 2, 1))
	events.Errors <- fsnotify.ErrEventOverflow
	f.awaitCurve("1:1 2:2")
	f.awaitWarning("file events: some were lost")
}

func TestDescriptorsRunOutForAWhile(t *testing.T) {
	dir, arriving := t.TempDir(), copyOf(t, "openevolve")
	must(t, os.CopyFS(arriving, os.DirFS("../testdata/alphaapollo")))
	log, err := os.Create(filepath.Join(dir, "run.jsonl"))
	must(t, err)
	defer log.Close()
	fmt.Fprint(log, steps(1, 1, 1))
	f := follow(t, often, dir)

	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual))
	restore := func() { must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual)) }
	defer restore()
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: usual.Max}))
	fmt.Fprint(log, steps(2, 2, 1))
	must(t, os.Rename(arriving, filepath.Join(dir, "new")))
	f.awaitWarning("run.jsonl: cannot be read: too many open files")
	equal(t, curve(f.Workspace), "1:1")

	restore()
	f.awaitFresh(dir)
	equal(t, len(f.Runs), 3)
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	dir, temporary := copyOf(t, "openevolve"), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	packTrace(t, dir)
	follow(t, often, dir).session.Close() // the runtime opens some descriptors on first use
	before := measure(t)
	follow(t, often, dir).session.Close()
	if after := measure(t); after.descriptors > before.descriptors {
		t.Errorf("%d descriptors became %d", before.descriptors, after.descriptors)
	}
	equal(t, len(filesIn(t, temporary)), 0)
}
