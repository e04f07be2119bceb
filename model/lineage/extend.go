package lineage

import (
	"slices"
)

// extend is the quick way to settle: it unwinds the order back to the earliest
// change and replays it from there. It gives up, leaving the work to rebuild,
// on any change that could move a root, a clock or an inferred link.
func (r *Run) extend() bool {
	from := len(r.order)
	var fresh []*Program
	for _, p := range r.dirty {
		if !r.refresh(p) {
			return false
		}
		if p.position == Unknown {
			fresh = append(fresh, p)
			continue
		}
		from = min(from, int(p.position))
		if len(p.Children) > 0 {
			from = min(from, int(p.Children[0].position))
		}
	}
	slices.SortFunc(fresh, comparePrograms)
	for _, p := range fresh {
		if p.Start = p.Parent.Start; p.Start == nil {
			return false
		}
		inheritGeneration(p)
	}
	for _, p := range r.dirty {
		if f := p.logFact(); f != nil && r.launchOf(f.Source).start != p.Start {
			return false
		}
		if r.hasOwnScore(p) && !p.Start.hasOwnScore {
			return false
		}
		r.score(p)
		at, _ := slices.BinarySearchFunc(r.order[:from], p, comparePrograms)
		from = min(from, at)
	}
	for _, p := range slices.Backward(r.order[from:]) {
		r.unplace(p)
	}
	r.order = append(r.order, fresh...)
	slices.SortFunc(r.order[from:], comparePrograms)
	for i := from; i < len(r.order); i++ {
		r.place(r.order[i], i)
	}
	return true
}

// refresh resolves a dirty program, and reports whether the change stays local.
func (r *Run) refresh(p *Program) bool {
	was, placed := *p, p.position != Unknown
	r.resolve(p)
	parent := r.programs[p.parentID()]
	if parent == nil || p.misreplayed && !r.forked || was.misreplayed && !p.misreplayed {
		return false
	}
	if placed && (was.Parent != parent || was.Migrant != p.Migrant || p.looped) || r.anchorClock(p) {
		return false
	}
	if placed && p.Island == Unknown && was.Island != Unknown { // a checkpoint had placed it
		return false
	}
	p.Parent = parent
	r.checkDuplicates(p)
	r.timeFromLog(p)
	r.dropUnsureCode(p)
	if !placed {
		return !r.stubs.originals[p.ID] && !r.stubs.dependOn(p)
	}
	if r.hasOwnScore(&was) && !r.hasOwnScore(p) { // it may have been the only one
		return false
	}
	if was.Origin&FromCheckpoint != 0 && comparePrograms(&was, p) != 0 {
		r.shuffles++
	}
	inheritGeneration(p)
	return !was.Stub() && p.Generation == was.Generation && !r.stubs.dependOn(&was) && !r.stubs.dependOn(p)
}

// place appends a program to its parent and start, and derives what depends on those before it.
func (r *Run) place(p *Program, position int) {
	s := p.Start
	p.position, p.index = int32(position), int32(len(s.Programs))
	if p.Parent != nil {
		p.Parent.Children = append(p.Parent.Children, p)
	}
	p.Gain = r.Advantage(p, p.Parent)
	p.Outcome = outcomeOf(p)
	p.Abandoned = s.abandons(p)
	p.BestBefore = s.rivalOf(p)
	p.Twin = nil
	p.lastRepeat = Unknown
	if p.code != 0 && !p.Migrant {
		if first := s.byCode[p.code]; first == nil {
			s.byCode[p.code], p.filedAs = p, p.code
		} else if !p.Stub() {
			p.Twin = first
			s.pushRepeat(p)
		}
	}
	leads := s.push(p)
	p.NewBest = leads && !p.Migrant && (r.Advantage(p, p.BestBefore) > 0 || r.winsTie(p, p.BestBefore))
	r.All.push(p)
}

// unplace undoes place for the last program placed.
func (r *Run) unplace(p *Program) {
	if parent := p.Parent; parent != nil {
		parent.Children = parent.Children[:len(parent.Children)-1]
	}
	s := p.Start
	if p.Twin != nil {
		s.popRepeat(p)
	}
	if s.byCode[p.filedAs] == p {
		delete(s.byCode, p.filedAs)
	}
	s.pop(p)
	r.All.pop(p)
}

func outcomeOf(p *Program) Outcome {
	switch {
	case p.Parent == nil || p.Migrant || p.Stub():
		return NoOutcome
	case p.Failed():
		return EvaluationFailed
	case p.code != 0 && p.code == p.Parent.code:
		return SameCode
	case p.Gain > 0:
		return Improved
	case p.Gain < 0:
		return Worse
	case p.Gain == 0:
		return SameScore
	}
	return NotCompared
}
