package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watcher asks for events from the folders that may still change. A nil watcher watches nothing.
type watcher struct {
	events    *fsnotify.Watcher // nil if there are none to be had
	notify    func(file, message string)
	aliases   map[string]*node // a named file, by the path under which its events come
	count     int
	exhausted bool
}

// newNotifier is replaced in tests, to stand for a system that gives no events.
var newNotifier = fsnotify.NewWatcher

func newWatcher(notify func(file, message string)) *watcher {
	w := &watcher{notify: notify, aliases: map[string]*node{}}
	var err error
	if w.events, err = newNotifier(); err != nil {
		w.giveUp(err)
	}
	return w
}

func (w *watcher) giveUp(err error) {
	if !w.exhausted {
		w.exhausted = true
		w.notify("file events", "not available ("+err.Error()+"); polling for changes instead")
	}
}

func (w *watcher) close() {
	if w.events != nil {
		w.events.Close()
	}
}

// watch starts on a folder, unless it is a finished checkpoint: a run may have
// hundreds, and the poll sees it if one is written again.
func (w *watcher) watch(n *node, info fs.FileInfo) {
	const finishedAfter, budget = 10 * time.Minute, 4096
	if w == nil || w.events == nil || n.identity != nil && os.SameFile(n.identity, info) {
		return
	}
	w.unwatch(n)
	programs := filepath.Base(n.path) == "programs"
	if time.Since(info.ModTime()) > finishedAfter && (programs || n.parent != nil && filepath.Base(n.parent.path) == "checkpoints") {
		return
	}
	if programs && runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		return // kqueue needs a descriptor for every file in it
	}
	if w.count >= budget {
		w.giveUp(errors.New("too many folders to watch them all"))
	} else if w.add(n.path) {
		n.identity = info
		w.count++
	}
}

func (w *watcher) add(dir string) bool {
	err := w.events.Add(dir)
	if err != nil && !isGone(err) && !errors.Is(err, fs.ErrPermission) {
		w.giveUp(err)
	}
	return err == nil
}

// watchAround watches a named file through its folder, since a rename would end a watch on the file.
func (w *watcher) watchAround(n *node) {
	if w != nil && w.events != nil && w.add(filepath.Dir(n.real)) {
		w.aliases[n.real] = n
	}
}

func (w *watcher) unwatch(n *node) {
	if w != nil && n.identity != nil {
		_ = w.events.Remove(n.path) // the system has dropped the watch already if the folder is gone
		n.identity = nil
		w.count--
	}
}

// follow reads what changes until the context ends.
func (s *Session) follow(ctx context.Context) {
	// A burst of writes is read in one go, and a writer that never pauses cannot keep a core busy.
	const rest = 10 * time.Millisecond
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w := s.watcher.events; w != nil {
		events, failures = w.Events, w.Errors
	}
	poll := time.NewTimer(s.pollAfter(0))
	defer poll.Stop()
	pause := time.NewTimer(rest)
	defer pause.Stop()
	changed, resting := map[string]fsnotify.Op{}, true
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			changed[filepath.Clean(event.Name)] |= event.Op
		case <-s.wake:
			for _, root := range s.roots {
				if root.ended != nil {
					changed[root.path] |= fsnotify.Write
				}
			}
		case err := <-failures:
			s.notify("file events", "some were lost ("+err.Error()+"); polling found the changes")
			poll.Reset(0)
		case <-poll.C:
			began := time.Now()
			s.react(changed)
			s.sweep()
			s.readDue(ctx, false)
			poll.Reset(s.pollAfter(time.Since(began)))
		case <-pause.C:
			resting = false
		}
		if len(changed) > 0 && !resting {
			s.react(changed)
			s.readDue(ctx, false)
			resting = true
			pause.Reset(rest)
		}
	}
}

func (s *Session) pollAfter(cost time.Duration) time.Duration {
	if s.options.Poll > 0 {
		return s.options.Poll
	}
	return min(max(time.Second, 200*cost), 10*time.Second)
}

// react looks at the paths that events named, and empties the map.
func (s *Session) react(changed map[string]fsnotify.Op) {
	folders := map[*node]bool{}
	for path, op := range changed {
		n, dir := s.nodes[path], s.nodes[filepath.Dir(path)]
		if n == nil {
			n = s.watcher.aliases[path]
		}
		if n != nil {
			if n.isDir && op.Has(fsnotify.Remove|fsnotify.Rename) {
				s.watcher.unwatch(n) // a new folder may take both its name and its inode
			}
			s.awaken(n)
			s.visit(n, true)
		}
		if dir != nil && dir.isDir && dir != n {
			folders[dir] = folders[dir] || op != fsnotify.Write || n != nil && n.claim == nil
		}
	}
	clear(changed)
	for dir, relist := range folders {
		if s.awaken(dir); relist && s.nodes[dir.path] == dir {
			s.visit(dir, false)
		}
		// A claimed folder's source also reads the files beside it.
		for _, child := range dir.children {
			if child.isDir {
				s.awaken(child)
			}
		}
	}
}

func (s *Session) awaken(n *node) {
	if n.claim != nil {
		n.claim.woken = true
		s.schedule(n.claim)
	}
}

// noticeSilence tells the user once if files change without events, as they do on NFS.
func (s *Session) noticeSilence(read []*claim) {
	const sure = 3 // a poll can come just before an event
	for _, c := range read {
		if c.missed >= sure && !s.watcher.exhausted {
			s.watcher.exhausted = true
			s.notify(c.node.path, "changes without file events, as on a network file system; polling for changes instead")
		}
	}
}
