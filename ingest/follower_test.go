package ingest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"evoscope/model"
)

// follower is a session that follows, with the test in the place of the screen.
type follower struct {
	*model.Workspace
	t       testing.TB
	session *Session
	batches <-chan model.Batch
}

func follow(t testing.TB, poll time.Duration, path string) *follower {
	return followWith(t, Options{Poll: poll}, realEvents, path)
}

func followWith(t testing.TB, o Options, system eventSystem, path string) *follower {
	t.Helper()
	o.Follow = true
	s, err := Open([]string{path}, o)
	must(t, err)
	t.Cleanup(s.Close)
	s.system = system
	f := &follower{new(model.Workspace), t, s, s.Start(t.Context())}
	f.await(func() string { return difference(fmt.Sprint(f.Progress.Loaded), "true") })
	return f
}

// drain applies the batches that are waiting.
func (f *follower) drain() {
	for len(f.batches) > 0 {
		f.Apply(<-f.batches)
	}
}

// await applies batches until nothing is lacking.
func (f *follower) await(lacking func() string) {
	f.t.Helper()
	deadline := time.NewTimer(patience)
	defer deadline.Stop()
	for {
		f.drain()
		f.Settle()
		lack := lacking()
		if lack == "" {
			return
		}
		select {
		case b := <-f.batches:
			f.Apply(b)
		case <-deadline.C:
			f.t.Fatalf("waited in vain; %s\nwarnings:\n%s", lack, warnings(f.Workspace))
		}
	}
}

func (f *follower) awaitCurve(want string) {
	f.t.Helper()
	f.await(func() string { return difference(curve(f.Workspace), want) })
}

func (f *follower) awaitWarning(part string) {
	f.t.Helper()
	f.await(func() string {
		if strings.Contains(warnings(f.Workspace), part) {
			return ""
		}
		return "no warning says " + part
	})
}

func (f *follower) awaitLike(fresh *model.Workspace) {
	f.t.Helper()
	want := describe(fresh, false)
	f.await(func() string { return difference(describe(f.Workspace, false), want) })
}

// awaitFresh waits until the model is that of a fresh read, and then compares the texts too.
func (f *follower) awaitFresh(path string) {
	f.t.Helper()
	fresh := load(f.t, path)
	f.awaitLike(fresh)
	if d := difference(describe(f.Workspace, true), describe(fresh, true)); d != "" {
		f.t.Fatal("the texts differ at", d)
	}
}

// silentEvents accepts every watch and reports nothing, as NFS does.
var silentEvents = eventSystem{fsnotify.NewWatcher, func(*fsnotify.Watcher, string) error { return nil }}

// eachWay runs a test with events alone and with polling alone.
func eachWay(t *testing.T, test func(t *testing.T, start func(path string) *follower)) {
	t.Run("events", func(t *testing.T) { test(t, func(path string) *follower { return follow(t, never, path) }) })
	t.Run("polling", func(t *testing.T) {
		test(t, func(path string) *follower { return followWith(t, Options{Poll: often}, silentEvents, path) })
	})
}
