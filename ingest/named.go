package ingest

import (
	"os"
	"path/filepath"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// Named returns, for each path given to Open, the runs that it stands for: the
// one at that path if there is one, or else all below it.
func (s *Session) Named(w *model.Workspace) [][]*model.Run {
	at, below := make([][]*model.Run, len(s.named)), make([][]*model.Run, len(s.named))
	for _, run := range w.Runs {
		real := realPath(run.Path)
		for i, path := range s.named {
			if real == path {
				at[i] = append(at[i], run)
			} else if source.Contains(path, real) || source.Contains(path, filepath.Join(realPath(filepath.Dir(run.Path)), filepath.Base(run.Path))) ||
				len(s.named) == 1 {
				below[i] = append(below[i], run)
			}
		}
	}
	for i := range at {
		if at[i] == nil {
			at[i] = below[i]
		}
	}
	return at
}

// Output is a file that a command may be about to replace.
type Output struct {
	path     string
	sentinel *tail.Sentinel // nil if there is no such file yet
}

// WatchOutput must be called before anything is read, and Close afterwards.
func WatchOutput(path string) Output {
	o := Output{path: path}
	if info, err := os.Stat(path); err == nil {
		o.sentinel = tail.NewSentinel(info)
	}
	return o
}

// Close ends the watch.
func (o Output) Close() {
	if o.sentinel != nil {
		o.sentinel.Close()
	}
}

// IsInput reports whether a file has been read so far, or belongs to what a finished Load has read.
func (s *Session) IsInput(o Output) bool {
	target, err := os.Stat(o.path)
	if err != nil {
		return false
	}
	if o.sentinel != nil && o.sentinel.WasRead() {
		return true
	}
	dir := filepath.Dir(realPath(o.path))
	for _, n := range s.nodes {
		if n.claim == nil {
			continue
		}
		paths := append([]string{n.path}, n.claim.companions...)
		sparse, isSparse := n.claim.source.(source.Sparse)
		if isSparse {
			paths = sparse.Files()
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
				return true
			}
		}
		if real := realPath(n.path); n.isDir && !isSparse && (source.Contains(real, dir) || dir == filepath.Dir(real) && filepath.Ext(o.path) == ".json") {
			return true
		}
	}
	return false
}
