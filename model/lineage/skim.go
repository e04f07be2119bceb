package lineage

import (
	"context"
	"slices"

	"evoscope/model/parallel"
	"evoscope/model/pattern"
)

// Skimmer is a Store that can rule its records out of a search far faster than it can load them.
type Skimmer interface {
	// MayMatch reports for each fact whether any text of its record may match. In doubt, it may.
	MayMatch(facts []*Fact, query *pattern.Pattern) []bool
}

// Skim tells a search which programs it need not load. Its methods are for one goroutine, which may be any.
type Skim struct {
	run   *Run
	query *pattern.Pattern
	// records and codes hold what is known so far: whether a record, and a program's code, may match.
	records map[*Fact]bool
	codes   map[*Program]bool
}

// Skim begins a search.
func (r *Run) Skim(query *pattern.Pattern) *Skim {
	return &Skim{run: r, query: query, records: map[*Fact]bool{}, codes: map[*Program]bool{}}
}

// MayMatch reports for each of some programs whether any of its texts may. It is quickest for programs in order of time.
func (s *Skim) MayMatch(ctx context.Context, programs []*Program) []bool {
	trails := make([]trail, len(programs))
	for i, p := range programs {
		trails[i] = s.run.trailOf(p)
	}
	s.skimRecords(ctx, trails)
	may := make([]bool, len(programs))
	for i, t := range trails {
		may[i] = slices.ContainsFunc(t.facts, s.recordMayMatch) || s.codeMayMatch(t)
		s.codes[programs[i]] = may[i]
	}
	return may
}

func (s *Skim) recordMayMatch(f *Fact) bool {
	may, skimmed := s.records[f]
	return may || !skimmed
}

// codeMayMatch is for a program whose own records do not. Its code may still be
// what a child's record says it was, or be rebuilt, line by line, from its parent's.
func (s *Skim) codeMayMatch(t trail) bool {
	switch {
	case slices.ContainsFunc(t.facts, func(f *Fact) bool { return f.HasCode }):
		return false
	case t.codeChild != nil && s.recordMayMatch(t.codeChild):
		return true
	case t.codeChild != nil, t.parent == nil, slices.ContainsFunc(t.facts, func(f *Fact) bool { return f.HasResponse && f.ParentCode != 0 }):
		return false
	}
	may, known := s.codes[t.parent]
	return may || !known
}

func (s *Skim) skimRecords(ctx context.Context, trails []trail) {
	const batchSize = 64
	var batches [][]*Fact
	open := map[*Source]int{} // the index of each source's last batch
	add := func(f *Fact) {
		if _, seen := s.records[f]; seen || f == nil {
			return
		}
		if _, skims := f.Source.Store.(Skimmer); !skims {
			return
		}
		s.records[f] = true
		at, began := open[f.Source]
		if !began || len(batches[at]) == batchSize {
			at = len(batches)
			open[f.Source] = at
			batches = append(batches, nil)
		}
		batches[at] = append(batches[at], f)
	}
	for _, t := range trails {
		for _, f := range t.facts {
			add(f)
		}
	}
	for _, t := range trails {
		add(t.codeChild)
	}
	results := make([][]bool, len(batches))
	parallel.Each(ctx, len(batches), func(_, i int) {
		results[i] = batches[i][0].Source.Store.(Skimmer).MayMatch(batches[i], s.query)
	})
	for i, result := range results {
		for j, may := range result {
			s.records[batches[i][j]] = may
		}
	}
}
