package lineage

import (
	"maps"
	"slices"
)

// BredFirst reports whether a stub is the parent in a launch's first iteration, and so its seed.
func (p *Program) BredFirst() bool { return p.Stub() && (p.turn == 0 || p.turn == 1) }

// linkCopiesOfSeeds ties each copy that names no original to the latest seed before it with the same code.
func (r *Run) linkCopiesOfSeeds() {
	var seeds, copies []*Program
	for _, p := range r.order {
		switch {
		case p.Parent != nil || p.code == 0:
		case p.Migrant && !p.Stub():
			copies = append(copies, p)
		case !p.Migrant && p.Generation <= 0:
			seeds = append(seeds, p)
		}
	}
	r.stubs.soughtAsSeeds = len(copies) > 0
	for _, p := range copies {
		for _, seed := range seeds {
			// An evicted seed is known only from its first child on, which comes after its copies.
			if seed.code == p.code && (seed.Before(p) || p.Parent == nil && seed.Stub()) {
				p.Parent = seed
				p.Inferred = true
			}
		}
	}
}

// findIslands notes the first island on which a checkpoint lists each program, where nothing else tells.
func (r *Run) findIslands() {
	r.islandOf = map[string]int{}
	for _, path := range slices.Sorted(maps.Keys(r.checkpoints)) {
		if !r.checkpoints[path].PlacesPrograms {
			continue
		}
		for island, members := range r.checkpoints[path].Islands {
			for _, id := range members {
				if _, placed := r.islandOf[id]; !placed {
					r.islandOf[id] = island
				}
			}
		}
	}
}
