package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"evoscope/ingest/dumps"
	"evoscope/ingest/internal/tail"
)

// node is a file or folder under one of the paths given.
type node struct {
	path      string
	real      string // set for a root or a symbolic link
	root      *node
	parent    *node
	children  map[string]*node
	ordered   []*node // the children, by name
	isDir     bool
	stamp     tail.Stamp
	identity  fs.FileInfo // of the folder that is being watched
	file      *tail.File
	ended     <-chan error // for a stream
	drained   bool         // the stream has ended
	claim     *claim
	trouble   string // why it cannot be read, as the user was told
	skipped   string // why it is not read, likewise
	undecided bool
	onlyRuns  []string // of a file that holds several, those that the user named
}

var (
	// foreignFolders can be huge, and hold no runs.
	foreignFolders = []string{"node_modules", "__pycache__", "site-packages", "venv"}
	// foreignFiles are never worth opening.
	foreignFiles = strings.Fields(`.py .pyc .ipynb .go .c .cc .cpp .h .rs .js .ts .sh .md .rst .html .css .yaml .yml .toml
		.png .jpg .jpeg .gif .svg .pdf .mp4 .wav .pt .pth .ckpt .safetensors .npy .npz .pkl .parquet .arrow .zip .tar .so .o`)
)

func isForeign(name string, isDir bool) bool {
	if isDir {
		return name[0] == '.' || slices.Contains(foreignFolders, name)
	}
	isEvents := strings.Contains(name, "tfevents") // they end in a host's name, which may look like any extension
	// rsync and editors write hidden copies, and rename them.
	return name[0] == '.' || strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".tmp") || !isEvents && slices.Contains(foreignFiles, filepath.Ext(name))
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// sweep looks at everything.
func (s *Session) sweep() {
	s.rota.begin()
	defer s.rota.end()
	for _, root := range s.roots {
		s.visit(root, true)
	}
}

// visit brings a node up to date, and if deep, all that is below it.
func (s *Session) visit(n *node, deep bool) {
	if n.claim != nil && n.parent != nil {
		s.schedule(n.claim) // its folder's listing tells when it is gone
		return
	}
	var info fs.FileInfo
	var err error
	if n.ended != nil {
		s.checkStream(n)
		info, err = n.file.Stat()
	} else {
		info, err = os.Stat(n.path)
	}
	if n.real != "" && !n.isDir && n.ended == nil {
		s.watcher.watchAround(n)
	}
	switch {
	case isGone(err) || err == nil && info.IsDir() != n.isDir:
		if n.stamp.Exists() && n.parent == nil && n.isDir {
			s.notify(n.path, "was moved or removed; waiting for it to return")
		}
		s.empty(n)
	case err != nil:
		s.setTrouble(n, err)
	case n.claim != nil:
		s.setTrouble(n, nil)
		s.schedule(n.claim)
	case n.isDir:
		s.visitFolder(n, info, deep)
	default:
		if _, suspect := n.stamp.Update(info); suspect || n.undecided || n.trouble != "" {
			s.offer(n, info)
		}
	}
}

func (s *Session) visitFolder(n *node, info fs.FileInfo, deep bool) {
	s.watcher.watch(n, info) // before listing, so that nothing falls between the two
	if s.offer(n, info); n.claim != nil {
		s.dropChildren(n)
		return
	}
	var added []*node
	if _, suspect := n.stamp.Update(info); suspect || !deep || n.trouble != "" {
		added = s.list(n)
	}
	if deep {
		added = n.ordered
	}
	for _, child := range added {
		if s.rota.isDue(child) {
			s.visit(child, true)
		}
	}
}

// list matches a folder's children to what it holds, and returns the new ones.
func (s *Session) list(n *node) (added []*node) {
	entries, err := os.ReadDir(n.path)
	if isGone(err) {
		err = nil
	}
	if s.setTrouble(n, err); err != nil {
		return nil // what was read stays, until the folder can be listed again
	}
	present := make(map[string]*node, len(entries))
	n.ordered = make([]*node, 0, len(entries))
	for _, entry := range entries {
		child := s.childOf(n, entry)
		if child != nil && n.children[entry.Name()] != child {
			added = append(added, child)
		}
		if child != nil {
			present[entry.Name()] = child
			n.ordered = append(n.ordered, child)
		}
	}
	for name, child := range n.children {
		if present[name] != child {
			s.drop(child)
		}
	}
	n.children = present
	for _, child := range added {
		s.nodes[child.path] = child
	}
	return added
}

// childOf returns the node for an entry, or nil if it is of no interest.
func (s *Session) childOf(n *node, entry fs.DirEntry) *node {
	child := &node{path: filepath.Join(n.path, entry.Name()), root: n.root, parent: n}
	kind := entry.Type()
	if kind&fs.ModeSymlink != 0 {
		info, err := os.Stat(child.path)
		if err != nil {
			return nil // it dangles or loops
		}
		kind, child.real = info.Mode().Type(), realPath(child.path)
	}
	if child.isDir = kind.IsDir(); !kind.IsRegular() && !child.isDir || isForeign(entry.Name(), child.isDir) && !dumps.Wants(child.path) {
		return nil
	}
	if old := n.children[entry.Name()]; old != nil && old.isDir == child.isDir && old.real == child.real {
		return old
	}
	if child.real != "" {
		// A link to what is searched anyway would read it twice, or for ever.
		if s.searched.overlaps(child.real) {
			return nil
		}
		s.searched.add(child)
	}
	return child
}

// empty takes back all that was read at and below a node, which has gone.
func (s *Session) empty(n *node) {
	s.dropChildren(n)
	s.setTrouble(n, nil)
	s.setSkipped(n, "")
	s.watcher.unwatch(n)
	n.stamp = tail.Stamp{}
	if n.claim == nil {
		return
	}
	if s.release(n); !n.isDir {
		s.notify(n.path, "was removed")
	}
}

func (s *Session) dropChildren(n *node) {
	for _, child := range n.children {
		s.drop(child)
	}
	n.children, n.ordered = nil, nil
}

func (s *Session) drop(n *node) {
	s.empty(n)
	s.watcher.forget(n)
	delete(s.nodes, n.path)
	s.searched.remove(n)
}
