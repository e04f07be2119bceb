package lineage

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
		parent.Children = withoutLast(parent.Children, p) // a stub that is now described was not among them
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
