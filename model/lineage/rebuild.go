package lineage

import (
	"fmt"
	"slices"
)

// rebuild derives everything from the facts.
func (r *Run) rebuild() {
	// The last order is nearly the next one, which makes sorting quick.
	order := slices.DeleteFunc(r.order, func(p *Program) bool { return r.programs[p.ID] != p })
	for _, p := range r.dirty {
		if p.position == Unknown && r.programs[p.ID] == p {
			order = append(order, p)
		}
	}
	r.order, r.stubs, r.forked = order, stubs{}, false
	r.rebuilds++
	r.shuffles++
	clear(r.oddities)
	for _, l := range r.launches {
		l.anchor, l.start = nil, nil
	}
	for _, p := range r.order {
		r.resolve(p)
		r.forked = r.forked || p.misreplayed
		if id := p.parentID(); p.Parent == nil || p.Parent.ID != id || p.dirty {
			p.Parent = r.programs[id]
		}
		p.Children, p.Start, p.Inferred, p.looped = p.Children[:0], nil, false, false
		r.anchorClock(p)
		r.checkDuplicates(p)
		if p.Stub() {
			r.stubs.all = append(r.stubs.all, p)
		}
	}
	r.placeOnIslands()
	r.guessClocks()
	for _, p := range r.order {
		r.timeFromLog(p)
		r.dropUnsureCode(p)
	}
	arrivals := r.describeStubs()
	slices.SortFunc(r.order, comparePrograms)
	for i, p := range r.order {
		p.position = int32(i)
	}
	r.breakCycles()
	r.descend(inheritGeneration)
	r.linkMigrants()
	r.linkCopiesOfSeeds()
	r.assignStarts(arrivals)
	r.chooseScores()
	for i, p := range r.order {
		r.place(p, i)
	}
}

// checkDuplicates reports an id that two records give different parents.
func (r *Run) checkDuplicates(p *Program) {
	parent := p.parentID()
	for f := p.facts; f != nil; f = f.next {
		if f.Parent != "" && f.Parent != parent {
			message := fmt.Sprintf("program %s has parent %s here, but %s in another record, which is the one used", p.ID, f.Parent, parent)
			r.oddities["duplicate "+p.ID] = Oddity{f.Source.Path, int(f.Line), message}
			return
		}
	}
}

// generationOfParent is negative if unknown. A migrant keeps its original's generation.
func (p *Program) generationOfParent() int {
	if p.Migrant {
		return p.Generation
	}
	return p.Generation - 1
}

func inheritGeneration(p *Program) {
	switch {
	case p.Generation != Unknown:
	case p.Parent == nil && !p.Stub():
		p.Generation = 0
	case p.Parent != nil && p.Parent.Generation != Unknown:
		p.Generation = p.Parent.Generation
		if !p.Migrant {
			p.Generation++
		}
	}
}

// breakCycles makes the earliest program of each cycle a root.
func (r *Run) breakCycles() {
	walk := make([]int32, len(r.order)) // which walk reached a program first, from 1
	for i, p := range r.order {
		for ; p != nil && walk[p.position] == 0; p = p.Parent {
			walk[p.position] = int32(i + 1)
		}
		if p == nil || walk[p.position] != int32(i+1) {
			continue
		}
		earliest := p
		for q := p; !q.looped; q = q.Parent {
			if q.looped = true; q.Before(earliest) {
				earliest = q
			}
		}
		earliest.Parent = nil
		message := fmt.Sprintf("program %s is its own ancestor; it is shown without a parent", earliest.ID)
		r.oddities["cycle "+earliest.ID] = Oddity{earliest.facts.Source.Path, int(earliest.facts.Line), message}
	}
}

// descend visits every program after its parent, which clocks alone do not promise.
func (r *Run) descend(visit func(*Program)) {
	visited := make([]bool, len(r.order))
	var path []*Program
	for _, p := range r.order {
		for path = path[:0]; p != nil && !visited[p.position]; p = p.Parent {
			visited[p.position], path = true, append(path, p)
		}
		for _, q := range slices.Backward(path) {
			visit(q)
		}
	}
}

// roots returns the root of each program, by position.
func (r *Run) roots() []*Program {
	roots := make([]*Program, len(r.order))
	r.descend(func(p *Program) {
		if roots[p.position] = p; p.Parent != nil {
			roots[p.position] = roots[p.Parent.position]
		}
	})
	return roots
}
