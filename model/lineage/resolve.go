package lineage

import "cmp"

// addFact files a fact by trust. A source may restate a record, which replaces it.
func (p *Program) addFact(f *Fact) (replaced *Fact) {
	for link := &p.facts; *link != nil; link = &(*link).next {
		if old := *link; old.Source == f.Source && old.Line == f.Line && old.Offset == f.Offset {
			*link = old.next
			replaced = old
			break
		}
	}
	link := &p.facts
	for *link != nil && compareFacts(*link, f) < 0 {
		link = &(*link).next
	}
	f.next = *link
	*link = f
	return replaced
}

// learnFromChild takes note of a child's fact, and reports whether that changes what is known of p.
func (p *Program) learnFromChild(f *Fact) (changed bool) {
	if len(f.metricsOfParent()) > 0 && (p.metricsChild == nil || compareFacts(f, p.metricsChild) <= 0) {
		p.metricsChild = f
		changed = p.lacksOwnMetrics
	}
	if f.codeOfParent() != 0 && knowsParentCodeBetter(f, p.codeChild) {
		p.codeChild = f
		changed = changed || f.codeOfParent() != p.code
	}
	return changed
}

// knowsParentCodeBetter prefers code that was recorded to code that a prompt quotes.
func knowsParentCodeBetter(f, other *Fact) bool {
	switch {
	case other == nil:
		return true
	case f.recordsParentCode() != other.recordsParentCode():
		return f.recordsParentCode()
	}
	return compareFacts(f, other) <= 0
}

func (p *Program) parentID() string {
	for f := p.facts; f != nil; f = f.next {
		if f.Parent != "" {
			return f.Parent
		}
	}
	return ""
}

// recordedParent returns the parent that the most trusted fact names, or nil.
func (r *Run) recordedParent(p *Program) *Program {
	id := p.parentID()
	if p.Parent != nil && p.Parent.ID == id {
		return p.Parent
	}
	return r.programs[id]
}

// resolve sets each field from the most trusted fact that has it. Times from
// logs, generations that follow from the parent's, and scores come later.
func (r *Run) resolve(p *Program) {
	p.resolvePlace()
	if island, listed := r.islandOf[p.ID]; listed && p.Island == Unknown {
		p.Island = island
	}
	p.resolveMetrics()
	p.resolveCode()
	if f := p.facts; p.Origin&^FromBest == FromState && r.rules.MayBeCopy(f) && r.programs[f.Parent].isOriginalOf(f) {
		p.Migrant = true
	}
	if p.Migrant {
		p.Iteration = Unknown
	}
	p.turn = int32(p.Iteration)
	r.judge(p)
}

func (p *Program) resolvePlace() {
	p.Time = 0
	p.Origin = 0
	p.Migrant = false
	p.Iteration, p.Generation, p.Island = Unknown, Unknown, Unknown
	for f := p.facts; f != nil; f = f.next {
		p.Origin |= f.Source.Origin
		p.Migrant = p.Migrant || f.Migrant
		p.Iteration = known(p.Iteration, f.Iteration)
		p.Generation = known(p.Generation, f.Generation)
		p.Island = known(p.Island, f.Island)
		if f.Source.Origin != FromLog {
			p.Time = cmp.Or(p.Time, f.Time)
		}
	}
}

// resolveMetrics believes the program's own record, then a child's, then a log.
func (p *Program) resolveMetrics() {
	var own, logged Metrics
	for f := p.facts; f != nil; f = f.next {
		switch {
		case f.Source.Origin == FromLog && logged == nil:
			logged = f.Metrics
		case f.Source.Origin != FromLog && len(own) == 0 && f.Metrics != nil:
			own = f.Metrics
		}
	}
	p.Metrics = own
	p.Rounded = false
	p.lacksOwnMetrics = len(own) == 0
	switch {
	case !p.lacksOwnMetrics:
	case p.metricsChild != nil:
		p.Metrics = p.metricsChild.metricsOfParent()
	case logged != nil:
		p.Metrics = logged
		p.Rounded = true
	}
}

// resolveCode believes the program's own record, then a child's, then a replay.
func (p *Program) resolveCode() {
	var recorded, replayed Digest
	for f := p.facts; f != nil; f = f.next {
		if f.HasCode {
			recorded = cmp.Or(recorded, f.Code)
		} else if f.Source.Origin != FromLog {
			replayed = cmp.Or(replayed, f.Code)
		}
	}
	if recorded == 0 && p.codeChild != nil {
		recorded = p.codeChild.codeOfParent()
	}
	p.guessed = recorded == 0
	p.code = cmp.Or(recorded, replayed)
	p.misreplayed = replayed != 0 && replayed != p.code
}

// judge decides whether the evaluation failed.
func (r *Run) judge(p *Program) {
	judgement := r.rules.Judge(p.Metrics, r.ranking.Metric)
	p.crashed = judgement.NoResult
	p.statedFailure = false
	p.unranked = false
	p.announced = false
	for f := p.facts; f != nil; f = f.next {
		p.announced = p.announced || f.Announced
		if f.Detail != nil {
			p.statedFailure = p.statedFailure || f.Detail.Failure != ""
			p.unranked = p.unranked || f.Detail.Unranked != "" || f.Detail.Discarded
		}
	}
	p.failed = p.statedFailure || judgement.Failure != ""
	p.cause = 0
}

// isOriginalOf reports whether a child's fact only repeats one of p's own.
func (p *Program) isOriginalOf(child *Fact) bool {
	for f := p.facts; f != nil; f = f.next {
		if f.Code == child.Code && f.Generation == child.Generation && sameResult(f.Metrics, child.Metrics, false) {
			return true
		}
	}
	return false
}

// dropUnsureCode forgets code that only a replay gave, in a run that is seen to apply edits
// differently. Its children would otherwise pass for unchanged, and their gains for noise.
func (r *Run) dropUnsureCode(p *Program) {
	if r.forked && p.guessed {
		p.code = 0
	}
}

func known(have int, offered int32) int {
	if have != Unknown {
		return have
	}
	return int(offered)
}
