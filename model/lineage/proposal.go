package lineage

import (
	"cmp"
	"slices"
)

// Proposal is something that was tried and gave no program, and whose texts can be loaded.
type Proposal struct {
	*Fact
	// Cause says why it failed or was not kept.
	Cause    string
	Rejected bool
}

// loadable returns a failure's proposal if a store has its texts, or nil.
func (f *Failure) loadable() *Fact {
	if f.Proposal == nil || f.Proposal.Source == nil || f.Proposal.Source.Store == nil {
		return nil
	}
	return f.Proposal
}

// Proposals returns the start's failed and rejected proposals, by iteration.
func (s *Start) Proposals() (proposals []Proposal) {
	add := func(failures []Failure, rejected bool) {
		for i := range failures {
			if fact := failures[i].loadable(); fact != nil {
				proposals = append(proposals, Proposal{Fact: fact, Cause: failures[i].Cause, Rejected: rejected})
			}
		}
	}
	for _, l := range s.launches {
		add(l.Failures, false)
		add(l.Rejections, true)
	}
	slices.SortStableFunc(proposals, func(a, b Proposal) int { return cmp.Compare(a.Iteration, b.Iteration) })
	return proposals
}

// ProposedChange loads what a proposal would have changed. Any goroutine may call it.
func (r *Run) ProposedChange(p Proposal) Change {
	c := Change{producerDecides: true}
	record, err := r.load(p.Fact)
	if err != nil {
		c.Err = err
		c.Code.Err = err
		return c
	}
	c.Exchange = record.Exchange
	c.Components = record.Components
	c.Raw = record.Raw
	c.addArtifacts(record.Artifacts)
	if record.Code != "" {
		c.Code = Code{Text: record.Code, From: Recorded}
	}
	return c
}
