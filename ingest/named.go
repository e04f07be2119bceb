package ingest

import (
	"os"
	"path/filepath"

	"evoscope/ingest/internal/source"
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

// IsInput reports whether a file is one that a finished Load has read, or lies in a checkpoint that it has.
func (s *Session) IsInput(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	dir := filepath.Dir(realPath(path))
	for _, n := range s.nodes {
		if n.claim == nil {
			continue
		}
		if info, err := os.Stat(n.path); err == nil && os.SameFile(info, target) {
			return true
		}
		if real := realPath(n.path); n.isDir && (dir == real || dir == filepath.Dir(real) && filepath.Ext(path) == ".json") {
			return true
		}
	}
	return false
}
