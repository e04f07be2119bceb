package lineage

import (
	"math"
	"slices"
)

// stubs are the programs that are only named, and what the quick way to settle
// must watch for, because it would change what was inferred about them.
type stubs struct {
	all        []*Program
	byPrefix   map[string][]*Program // as a log names a copy
	lastWith   map[Digest]float64    // from code to the time of the last stub with it
	originals  map[string]bool       // the ids that their own ids are made from
	seedCopies seedCopies
}

// dependOn reports whether a resolved program could move its parent, if that is
// a stub, or be taken for the original of one.
func (s *stubs) dependOn(p *Program) bool {
	if last, ok := s.lastWith[p.code]; ok && p.Time <= last || s.seedCopies.dependOn(p) {
		return true
	}
	stub, g := p.Parent, p.generationOfParent()
	return stub.Stub() && (stub.Time == 0 || p.Time <= stub.Time || g >= 0 && g != stub.Generation || p.opensLaunch())
}

// opensLaunch reports whether p is from a first iteration, before which nothing migrates.
func (p *Program) opensLaunch() bool { return p.Iteration == 0 || p.Iteration == 1 }

// describeStubs gives each stub the time and generation that its children imply,
// and marks those that a log saw migrate. It returns the logs that did.
func (r *Run) describeStubs() map[*Program]*launch {
	if len(r.stubs.all) == 0 {
		return nil
	}
	r.stubs.byPrefix = make(map[string][]*Program, len(r.stubs.all))
	for _, stub := range r.stubs.all {
		stub.Time = math.Inf(1)
		r.stubs.byPrefix[stub.ShortID()] = append(r.stubs.byPrefix[stub.ShortID()], stub)
	}
	for _, p := range r.order {
		stub := p.Parent
		if stub == nil || !stub.Stub() {
			continue
		}
		if p.Time < stub.Time || p.Time == stub.Time && p.turn < stub.turn {
			stub.Time, stub.turn = p.Time, p.turn
		}
		if g := p.generationOfParent(); g >= 0 && (stub.Generation == Unknown || g < stub.Generation) {
			stub.Generation = g
		}
	}
	for _, stub := range r.stubs.all {
		if math.IsInf(stub.Time, 1) { // only an overruled record names it
			stub.Time = 0
		}
	}
	arrivals := map[*Program]*launch{}
	for _, l := range r.launches {
		for _, m := range l.Migrations {
			if named := r.stubs.byPrefix[m.Prefix]; len(named) == 1 && arrivals[named[0]] == nil {
				stub := named[0]
				stub.Migrant, stub.Island, arrivals[stub] = true, m.Island, l
				if at := m.Time + l.zone; at < stub.Time {
					stub.Time, stub.turn = at, Unknown
				}
			}
		}
	}
	return arrivals
}

// linkMigrants ties each stub that is an evicted copy to its original.
func (r *Run) linkMigrants() {
	s := &r.stubs
	if len(s.all) == 0 {
		return
	}
	slices.SortFunc(s.all, func(a, b *Program) int { return int(a.position - b.position) })
	s.lastWith, s.originals = make(map[Digest]float64, len(s.all)), map[string]bool{}
	for _, stub := range s.all {
		if stub.code != 0 {
			s.lastWith[stub.code] = stub.Time
		}
	}
	candidates := make(likenesses, len(s.lastWith))
	launched := map[*Program]bool{}
	for _, p := range r.order {
		if _, wanted := s.lastWith[p.code]; wanted && !p.Stub() && !p.Migrant {
			candidates.add(p)
		}
		if p.Parent != nil && p.Parent.Stub() && p.opensLaunch() {
			launched[p.Parent] = true
		}
	}
	above := r.roots()
	for _, stub := range s.all {
		var original *Program
		if id := r.rules.OriginalOf(stub.ID); id != "" {
			s.originals[id] = true
			original = r.programs[id]
		}
		if original == nil && (stub.Generation != 0 || stub.Migrant || !launched[stub]) {
			original = candidates.only(stub)
		}
		if original != nil && topmost(above, original) != stub {
			stub.Parent, stub.Migrant, stub.Inferred = original, true, true
			above[stub.position] = original
		}
	}
}

// topmost finds a program's root while trees are being joined, and shortens the way for the next.
func topmost(above []*Program, p *Program) *Program {
	for above[p.position] != p {
		above[p.position] = above[above[p.position].position]
		p = above[p.position]
	}
	return p
}

// likeness is what a copy has in common with its original.
type likeness struct {
	code       Digest
	generation int
	numbers    uint64 // a checksum, or 0 for a program whose numbers are rounded
}

// likenesses finds originals without comparing each stub with all programs of the same code.
type likenesses map[likeness][]*Program

func likenessOf(p *Program, rounded bool) likeness {
	key := likeness{code: p.code, generation: p.Generation}
	for _, m := range p.Metrics {
		if !rounded && m.Number != 0 && finite(m.Number) {
			key.numbers += math.Float64bits(m.Number) | 1
		}
	}
	return key
}

func (l likenesses) add(p *Program) {
	key := likenessOf(p, p.Rounded)
	l[key] = append(l[key], p)
}

// only returns the one earlier original that matches a stub, or nil.
func (l likenesses) only(stub *Program) (match *Program) {
	if stub.code == 0 || len(stub.Metrics) == 0 {
		return nil
	}
	for _, rounded := range []bool{false, true} {
		for _, p := range l[likenessOf(stub, rounded)] {
			if !p.Before(stub) {
				break
			}
			if p.Rounded == rounded && sameResult(p.Metrics, stub.Metrics, rounded) {
				if match != nil {
					return nil
				}
				match = p
			}
		}
	}
	return match
}
