package model

import (
	"maps"
	"slices"
)

// Skipped is a file that looks like results, and was not read as a run.
type Skipped struct{ Path, Reason string }

// SetSkipped records why a file is not read or, given "", that it is.
func (r *Run) SetSkipped(path, reason string) {
	r.skippedList = nil
	if reason == "" {
		delete(r.skipped, path)
		return
	}
	if r.skipped == nil {
		r.skipped = map[string]string{}
	}
	r.skipped[path] = reason
}

// Skipped returns the files that were not read, in order of path. The caller must not change them.
func (w *Workspace) Skipped() []Skipped {
	own := &w.own
	if own.skippedList == nil {
		for _, path := range slices.Sorted(maps.Keys(own.skipped)) {
			own.skippedList = append(own.skippedList, Skipped{path, own.skipped[path]})
		}
	}
	return own.skippedList
}
