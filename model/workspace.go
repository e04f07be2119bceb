// Package model holds what is known about runs: numbers and links, with no files
// and no terminal. Its sub-packages each hold one kind of run; this one gathers
// them, and is where the readers' batches are applied.
package model

import (
	"cmp"
	"slices"
	"strings"

	"evoscope/model/lineage"
)

// Kind names the framework, or the family of formats, that wrote a run.
type Kind string

// Key identifies a run.
type Key struct {
	Path string
	Kind Kind
}

// Batch is one change that a reader found.
type Batch struct {
	// Run is the zero Key for a change to the workspace's own Warnings.
	Run Key
	// Producer describes the run. The batch that first names a run must have it.
	Producer *Producer
	// Apply makes the change. It runs on the goroutine that owns the workspace.
	Apply func(*Run)
	// Gone says that nothing of the run is on disk any longer.
	Gone bool
	// Progress, if set, says how far reading has come.
	Progress *Progress
}

// Progress tells how much of the first read is done.
type Progress struct {
	// Share goes from 0 to 1.
	Share  float64
	Loaded bool
}

// Workspace is all the runs that are open. One goroutine owns it.
type Workspace struct {
	// Runs are in order of path.
	Runs     []*Run
	Progress Progress
	// Ranking is given to each lineage as it appears.
	Ranking lineage.Ranking

	own     Run // holds the warnings that belong to no run
	touched []*Run
	version uint64
}

// Warnings returns the warnings that belong to no run.
func (w *Workspace) Warnings() []Warning { return w.own.Warnings() }

// Version changes with every batch.
func (w *Workspace) Version() uint64 { return w.version }

func (w *Workspace) search(key Key) (int, bool) {
	return slices.BinarySearchFunc(w.Runs, key, func(r *Run, key Key) int {
		return cmp.Or(strings.Compare(r.Path, key.Path), cmp.Compare(r.Kind, key.Kind))
	})
}

// Run returns the run with this key, or nil.
func (w *Workspace) Run(key Key) *Run {
	if i, found := w.search(key); found {
		return w.Runs[i]
	}
	return nil
}

// Apply applies a batch. Call Settle before reading the runs.
func (w *Workspace) Apply(b Batch) {
	w.version++
	if b.Progress != nil {
		w.Progress = *b.Progress
	}
	i, found := w.search(b.Run)
	switch {
	case b.Gone:
		if found {
			w.Runs = slices.Delete(w.Runs, i, i+1)
		}
	case b.Apply == nil:
	case b.Run == Key{}:
		b.Apply(&w.own)
	default:
		if !found {
			w.Runs = slices.Insert(w.Runs, i, newRun(b.Run, b.Producer, w.Ranking))
		}
		run := w.Runs[i]
		b.Apply(run)
		run.version++
		if n := len(w.touched); n == 0 || w.touched[n-1] != run {
			w.touched = append(w.touched, run)
		}
	}
}

// Settle brings what is derived up to date with the batches applied.
func (w *Workspace) Settle() {
	for _, run := range w.touched {
		for part := range run.Parts() {
			holders[part].settle(run)
		}
	}
	w.touched = nil
}
