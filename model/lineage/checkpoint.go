package lineage

import (
	"cmp"
	"slices"
	"strings"
)

// Cell is an occupied cell of a MAP-Elites grid.
type Cell struct {
	// Bins has one coordinate for each feature dimension.
	Bins []int
	ID   string
}

// Checkpoint is the population at one moment. Its ids may name no known program.
type Checkpoint struct {
	Path string
	// Number is the one in the folder's name, and Iteration the last one done.
	Number, Iteration int
	// SavedAt is 0 if it was not recorded.
	SavedAt  float64
	Islands  [][]string
	Features []string
	// Grids has one grid for each island or, in older runs, one for all.
	Grids      [][]Cell
	SharedGrid bool
	BestID     string
	// Extension is that of the best program's file, such as ".py".
	Extension string

	newest    *Program
	unmatched bool   // newest was found while some of its programs were still unread
	foundAt   uint64 // the version in which newest was found
}

// RecordedBest is the program that the run itself named as its best.
type RecordedBest struct {
	ID      string
	SavedAt float64
}

// SetCheckpoint records the checkpoint in a folder, or with nil, that it has gone.
func (r *Run) SetCheckpoint(path string, c *Checkpoint) {
	r.changed = true
	if c == nil {
		delete(r.checkpoints, path)
	} else {
		r.checkpoints[path], c.unmatched = c, true
		for _, island := range c.Islands {
			for i, id := range island {
				if p := r.programs[id]; p != nil {
					island[i] = p.ID // checkpoints repeat the population; share the strings
				}
			}
		}
	}
	r.noteFeatures()
}

// SetFinalBest records what the run named as its best when it ended; nil takes it back.
func (r *Run) SetFinalBest(best *RecordedBest) { r.finalBest, r.changed = best, true }

func (r *Run) noteFeatures() {
	features := map[string]bool{}
	for _, c := range r.checkpoints {
		for _, name := range c.Features {
			features[name] = true
			r.stale = r.stale || !r.basis.features[name]
		}
	}
	r.stale = r.stale || len(features) != len(r.basis.features)
	r.basis.features = features
}

// Time returns when the checkpoint was saved or, failing that, when its newest program was made.
func (c *Checkpoint) Time() float64 {
	if c.SavedAt == 0 && c.newest != nil {
		return c.newest.Time
	}
	return c.SavedAt
}

// Checkpoints returns the checkpoints of a start, oldest first.
func (s *Start) Checkpoints() []*Checkpoint {
	var found []*Checkpoint
	for _, c := range s.run.checkpoints {
		if s.run.findNewest(c); s.Number == 0 || s.Has(c.newest) {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b *Checkpoint) int {
		return cmp.Or(cmp.Compare(a.Time(), b.Time()), a.Number-b.Number, strings.Compare(a.Path, b.Path))
	})
	return found
}

func (r *Run) findNewest(c *Checkpoint) {
	if !c.unmatched || c.foundAt == r.version {
		return
	}
	c.newest, c.unmatched, c.foundAt = r.programs[c.BestID], false, r.version
	for _, island := range c.Islands {
		for _, id := range island {
			p := r.programs[id]
			if p == nil || p.Origin&FromCheckpoint == 0 {
				c.unmatched = true
			} else if c.newest == nil || c.newest.Before(p) {
				c.newest = p
			}
		}
	}
}

// RecordedBest returns the program that the run last named as its best, if that
// is not ours although ours was there to be chosen. Otherwise it returns nil.
func (s *Start) RecordedBest() *Program {
	var recorded RecordedBest
	if checkpoints := s.Checkpoints(); len(checkpoints) > 0 {
		last := checkpoints[len(checkpoints)-1]
		recorded = RecordedBest{last.BestID, last.Time()}
	}
	if final := s.run.finalBest; final != nil && s.Has(s.run.programs[final.ID]) && final.SavedAt >= recorded.SavedAt {
		recorded = *final
	}
	p, ours := s.run.programs[recorded.ID], s.Best()
	if !s.Has(p) || ours == nil || p == ours || ours.Time > recorded.SavedAt {
		return nil
	}
	return p
}

// Extension returns the file extension of the run's programs, or "" if no checkpoint shows it.
func (r *Run) Extension() (extension string) {
	for _, c := range r.checkpoints {
		extension = max(extension, c.Extension)
	}
	return extension
}
