package ingest

import (
	"os"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/source"
	"evoscope/model"
)

// holderOf returns the file that holds a run given as FILE/name. Any other path stays as it is.
func holderOf(path string) string {
	if info, err := os.Stat(filepath.Dir(path)); err == nil && info.Mode().IsRegular() {
		return filepath.Dir(path)
	}
	return path
}

// runsGivenIn returns the paths that name runs in a file, or nil if the file itself is among them.
func runsGivenIn(file string, paths []string) (runs []string) {
	for _, path := range paths {
		if path = filepath.Clean(path); path == file {
			return nil
		} else if filepath.Dir(path) == file {
			runs = append(runs, path)
		}
	}
	return runs
}

// connect lets a source whose file holds several runs send to each.
func (s *Session) connect(c *claim) {
	divided, ok := c.source.(source.Divided)
	if !ok {
		return
	}
	wanted := c.node.onlyRuns
	divided.Connect(func(b model.Batch) {
		if wanted == nil || b.Gone || slices.Contains(wanted, b.Run.Path) {
			s.send(b)
		}
	})
}
