package lineage

import "slices"

// Forget takes back all that a source has said, because it was rewritten or removed.
func (r *Run) Forget(source *Source) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.launches = slices.DeleteFunc(r.launches, func(l *launch) bool { return l.source == source })
	r.refile(func(f *Fact) bool { return f.Source != source })
	r.lostFiles = len(r.deleted) > 0
}

// Outlive notes that a source has been deleted. Its programs stay while any other file of their start does.
func (r *Run) Outlive(source *Source) {
	r.deleted[source] = true
	r.lostFiles = true
	r.changed = true
}

// dropDeletedStarts forgets the starts of which no file is left, and reports whether there were any.
func (r *Run) dropDeletedStarts() bool {
	remains := map[*Start]bool{}
	for _, s := range r.Starts {
		remains[s] = len(s.launches) > 0 || len(s.findCheckpoints()) > 0
	}
	for _, p := range r.order {
		for f := p.facts; f != nil; f = f.next {
			remains[p.Start] = remains[p.Start] || !r.deleted[f.Source]
		}
	}
	if !slices.ContainsFunc(r.Starts, func(s *Start) bool { return !remains[s] }) {
		return false
	}
	r.refile(func(f *Fact) bool { return remains[r.programs[f.ID].Start] })
	return true
}

// refile adds the facts afresh that are to be kept. Programs that remain keep their identity.
func (r *Run) refile(keep func(*Fact) bool) {
	var kept []*Fact
	for _, p := range r.programs {
		for f := p.facts; f != nil; f = f.next {
			if keep(f) {
				kept = append(kept, f)
			}
		}
		p.facts, p.metricsChild, p.codeChild = nil, nil, nil
	}
	r.basis = newBasis()
	r.stale = true
	r.noteFeatures()
	r.texts.clear()
	clear(r.copied)
	mentioned := make(map[string]bool, len(r.programs))
	for _, f := range kept {
		r.add(f, r.programs[f.ID], r.programs[f.Parent])
		mentioned[f.ID] = true
		mentioned[f.Parent] = true
	}
	for id := range r.programs {
		if !mentioned[id] {
			delete(r.programs, id)
		}
	}
}
