package ingest

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// rest follows each read, so that a burst of writes is read in one go, and a
// writer that never pauses cannot keep a core busy.
const rest = 10 * time.Millisecond

// follow reads what changes until the context ends.
func (s *Session) follow(ctx context.Context, nextLook time.Duration) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w := s.watcher.events; w != nil {
		events, failures = w.Events, w.Errors
	}
	poll := time.NewTimer(s.pollAfter(0))
	defer poll.Stop()
	pause := time.NewTimer(rest)
	defer pause.Stop()
	look := time.NewTimer(nextLook)
	defer look.Stop()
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
			for _, root := range s.roots {
				s.watcher.unwatchAll(root) // a folder may have been made again, unseen
			}
			poll.Reset(0)
		case <-poll.C:
			began := time.Now()
			s.react(changed)
			s.sweep()
			s.readDue(ctx, false)
			poll.Reset(s.pollAfter(time.Since(began)))
		case <-look.C:
			look.Reset(s.lookForWriters(ctx))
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
	rest := 500 * cost // a fifth of a percent of a core
	if s.watcher.exhausted {
		rest = 10 * cost // polling is all there is, so it is worth more
	}
	return min(max(time.Second, rest), 10*time.Second)
}

// react looks at the paths that events named, and empties the map.
func (s *Session) react(changed map[string]fsnotify.Op) {
	// A moved folder takes its watches along, and a new one may take both its name
	// and its inode, so the old watches must all end before any new one starts.
	for path, op := range changed {
		if n := s.nodes[path]; n != nil && op.Has(fsnotify.Remove|fsnotify.Rename) {
			s.watcher.unwatchAll(n)
		}
	}
	folders := map[*node]bool{} // true if it must be listed again
	for path, op := range changed {
		n, dir := s.nodes[path], s.nodes[filepath.Dir(path)]
		if n == nil {
			n = s.watcher.aliases[path]
		}
		for _, c := range s.companions[path] {
			s.awaken(c.node)
		}
		if n != nil {
			s.awaken(n)
			s.visit(n, true)
		}
		if dir != nil && dir.isDir && dir != n {
			folders[dir] = folders[dir] || op != fsnotify.Write || n != nil && n.claim == nil && len(dir.children) < manyFiles
		}
	}
	clear(changed)
	for dir, relist := range folders {
		if s.awaken(dir); relist && s.nodes[dir.path] == dir {
			s.visit(dir, false)
		}
		// A claimed folder's source also reads the files beside it.
		for _, child := range dir.ordered {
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
		if n.isDir && n.identity == nil { // it is being written again
			if info, err := os.Stat(n.path); err == nil {
				s.watcher.watch(n, info)
			}
		}
	}
}

// noticeSilence tells the user once if files change without events, as they do on NFS.
func (s *Session) noticeSilence(c *claim) {
	const sure = 3 // a poll can come just before an event
	// Folders prove nothing, since not all are watched.
	if c.missed >= sure && !c.node.isDir && s.watcher != nil && !s.watcher.exhausted {
		s.watcher.exhausted = true
		s.notify(c.node.path, "changes without file events, as on a network file system; polling for changes instead")
	}
}
