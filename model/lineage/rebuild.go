package lineage

import (
	"fmt"
	"math"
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
	r.order, r.stubs = order, nil
	clear(r.oddities)
	for _, l := range r.launches {
		l.anchor, l.start = nil, nil
	}
	for _, p := range r.order {
		p.resolve()
		if id := p.parentID(); p.Parent == nil || p.Parent.ID != id || p.dirty {
			p.Parent = r.programs[id]
		}
		p.Children, p.Start, p.Inferred = p.Children[:0], nil, false
		r.anchorClock(p)
		r.checkDuplicates(p)
		if p.Stub() {
			r.stubs = append(r.stubs, p)
		}
	}
	r.guessClocks()
	for _, p := range r.order {
		r.timeFromLog(p)
		p.Score = r.score(p, false)
	}
	arrivals := r.describeStubs()
	slices.SortFunc(r.order, comparePrograms)
	for i, p := range r.order {
		p.position = int32(i)
	}
	r.breakCycles()
	r.descend(inheritGeneration)
	r.linkMigrants()
	r.assignStarts(arrivals)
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

// describeStubs gives each stub the time and generation that its children imply,
// and marks those that a log saw migrate. It returns the logs that did.
func (r *Run) describeStubs() map[*Program]*launch {
	const prefixLength = 8
	arrivals := map[*Program]*launch{}
	if len(r.stubs) == 0 {
		return arrivals
	}
	byPrefix := make(map[string][]*Program, len(r.stubs))
	for _, stub := range r.stubs {
		stub.Time = math.Inf(1)
		prefix := stub.ID[:min(prefixLength, len(stub.ID))]
		byPrefix[prefix] = append(byPrefix[prefix], stub)
	}
	for _, p := range r.order {
		if stub := p.Parent; stub != nil && stub.Stub() {
			stub.Time = min(stub.Time, p.Time)
			if g := p.generationOfParent(); g >= 0 && (stub.Generation == Unknown || g < stub.Generation) {
				stub.Generation = g
			}
		}
	}
	for _, stub := range r.stubs {
		if math.IsInf(stub.Time, 1) { // only an overruled record names it
			stub.Time = 0
		}
	}
	for _, l := range r.launches {
		for _, m := range l.Migrations {
			if stubs := byPrefix[m.Prefix]; len(stubs) == 1 && arrivals[stubs[0]] == nil {
				stub := stubs[0]
				stub.Migrant, stub.Island, arrivals[stub] = true, m.Island, l
				stub.Time = min(stub.Time, m.Time+l.zone)
			}
		}
	}
	return arrivals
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
		for q := p.Parent; q != p; q = q.Parent {
			if q.Before(earliest) {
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
