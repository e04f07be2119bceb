package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// watcher asks for events from the folders that may still change. A nil watcher watches nothing.
type watcher struct {
	events    *fsnotify.Watcher // nil if there are none to be had
	system    eventSystem
	notify    func(file, message string)
	aliases   map[string]*node // a named or linked file, by the path under which its events come
	count     int
	exhausted bool
}

// eventSystem is where events come from. Tests stand in one that fails or stays silent.
type eventSystem struct {
	open func() (*fsnotify.Watcher, error)
	add  func(w *fsnotify.Watcher, dir string) error
}

var realEvents = eventSystem{fsnotify.NewWatcher, (*fsnotify.Watcher).Add}

func newWatcher(system eventSystem, notify func(file, message string)) *watcher {
	w := &watcher{system: system, notify: notify, aliases: map[string]*node{}}
	var err error
	if w.events, err = system.open(); err != nil {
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
	err := w.system.add(w.events, dir)
	if errors.Is(err, syscall.ENOSPC) { // "no space left on device" would send the user to the wrong place
		err = errors.New("the system's limit on watches is reached")
	}
	if err != nil && !isGone(err) && !errors.Is(err, fs.ErrPermission) {
		w.giveUp(err)
	}
	return err == nil
}

// watchAround watches a named or linked file through its folder, since a rename would end a watch on the file.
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

// unwatchAll ends the watches at and below a folder, so that the next visit starts them afresh.
func (w *watcher) unwatchAll(n *node) {
	w.unwatch(n)
	for _, child := range n.children {
		w.unwatchAll(child)
	}
}

func (w *watcher) forget(n *node) {
	if w != nil && w.aliases[n.real] == n {
		delete(w.aliases, n.real)
	}
}
