package lineage

import (
	"math"
	"slices"
)

// stubs is what is kept, from one Settle to the next, about the programs that are only named.
type stubs struct {
	byPrefix  map[string][]*Program // as a log names a copy
	arrivals  map[*Program]*launch  // the logs that saw them migrate
	originals map[string]bool       // the ids that their own ids are made from
	tangled   bool                  // one seems to be a copy of its own descendant
	// soughtAsSeeds is true if a copy names no original, so that any stub might be that.
	soughtAsSeeds bool
	seedCopies    seedCopies
}

func newStubs() stubs {
	return stubs{byPrefix: map[string][]*Program{}, arrivals: map[*Program]*launch{}, originals: map[string]bool{}}
}

func (s *stubs) file(stub *Program) {
	prefix := stub.ShortID()
	s.byPrefix[prefix] = append(s.byPrefix[prefix], stub)
}

// refileStub takes note of a new stub, or of one that a source now describes.
func (r *Run) refileStub(p *Program) {
	prefix := p.ShortID()
	r.touchOnlyStub(prefix)
	if p.Stub() {
		r.stubs.file(p)
		return
	}
	r.stubs.byPrefix[prefix] = slices.DeleteFunc(r.stubs.byPrefix[prefix], func(stub *Program) bool { return stub == p })
	delete(r.stubs.arrivals, p)
	r.touchOnlyStub(prefix)
}

// touchOnlyStub has the stub that a log would mean by a prefix described again, if there is just one.
func (r *Run) touchOnlyStub(prefix string) {
	if named := r.stubs.byPrefix[prefix]; len(named) == 1 {
		r.touch(named[0])
	}
}

// mayMove reports whether a child could change what is inferred about its parent, a stub.
func (p *Program) mayMove(stub *Program) bool {
	generation := p.generationOfParent()
	return stub.Time == 0 || p.Time <= stub.Time || generation >= 0 && generation != stub.Generation || p.opensLaunch()
}

// opensLaunch reports whether p is from a first iteration, before which nothing migrates.
func (p *Program) opensLaunch() bool { return p.Iteration == 0 || p.Iteration == 1 }

func (r *Run) describeDirtyStubs() {
	var stubs, children []*Program
	for _, p := range r.dirty {
		if p.Stub() {
			stubs = append(stubs, p)
			children = append(children, p.Children...)
		} else if p.Parent.dirty {
			children = append(children, p)
		}
	}
	r.describeStubs(stubs, children)
}

// describeStubs gives freshly resolved stubs the time and generation that their children
// imply, and marks those that a log saw migrate. programs holds the children of these stubs, and of no others.
func (r *Run) describeStubs(stubs, programs []*Program) {
	if len(stubs) == 0 {
		return
	}
	for _, stub := range stubs {
		stub.Time = math.Inf(1)
		delete(r.stubs.arrivals, stub)
	}
	for _, p := range programs {
		if !p.Stub() && p.Parent != nil && p.Parent.Stub() {
			p.Parent.learnPlaceFrom(p)
		}
	}
	for _, stub := range stubs {
		if math.IsInf(stub.Time, 1) { // only an overruled record names it
			stub.Time = 0
		}
	}
	for _, l := range r.launches {
		for _, m := range l.Migrations {
			if named := r.stubs.byPrefix[m.Prefix]; len(named) == 1 && r.stubs.arrivals[named[0]] == nil {
				r.stubs.arrivals[named[0]] = l
				named[0].arrive(m.Island, m.Time+l.zone)
			}
		}
	}
}

// learnPlaceFrom puts a stub before a child of it, in time and in generation.
func (p *Program) learnPlaceFrom(child *Program) {
	if child.Time < p.Time || child.Time == p.Time && child.turn < p.turn {
		p.Time = child.Time
		p.turn = child.turn
	}
	if g := child.generationOfParent(); g >= 0 && (p.Generation == Unknown || g < p.Generation) {
		p.Generation = g
	}
}

// arrive makes a stub the copy that came to an island at some time.
func (p *Program) arrive(island int, time float64) {
	p.Migrant = true
	p.Island = island
	if time < p.Time {
		p.Time = time
		p.turn = Unknown
	}
}

// launchNaming returns the log that has a program's line, or that saw a stub migrate, or nil.
func (r *Run) launchNaming(p *Program) *launch {
	if p.Stub() {
		return r.stubs.arrivals[p]
	}
	if f := p.logFact(); f != nil {
		return r.launchOf(f.Source)
	}
	return nil
}
