package lineage

import (
	"slices"
	"strings"
)

// linkMigrants ties each stub that is an evicted copy to its original.
func (r *Run) linkMigrants() {
	r.stubCode = map[Digest]float64{}
	for _, stub := range r.stubs {
		if stub.code != 0 {
			r.stubCode[stub.code] = max(r.stubCode[stub.code], stub.Time)
		}
	}
	originals := map[Digest][]*Program{}
	launched := map[*Program]bool{} // stubs with a child from a first iteration, before which nothing migrates
	for _, p := range r.order {
		if _, wanted := r.stubCode[p.code]; wanted && !p.Stub() && !p.Migrant {
			originals[p.code] = append(originals[p.code], p)
		}
		if p.Parent != nil && p.Parent.Stub() && (p.Iteration == 0 || p.Iteration == 1) {
			launched[p.Parent] = true
		}
	}
	slices.SortFunc(r.stubs, comparePrograms)
	for _, stub := range r.stubs {
		original := r.namedOriginal(stub)
		if original == nil && (stub.Generation != 0 || stub.Migrant || !launched[stub]) {
			original = onlyMatch(stub, originals[stub.code])
		}
		if original != nil && !slices.Contains(original.Ancestry(), stub) {
			stub.Parent, stub.Migrant, stub.Inferred = original, true, true
		}
	}
}

// namedOriginal uses the ids that older versions give to copies: <original>_migrant_<island>.
func (r *Run) namedOriginal(stub *Program) *Program {
	if i := strings.LastIndex(stub.ID, "_migrant_"); i > 0 {
		return r.programs[stub.ID[:i]]
	}
	return nil
}

func onlyMatch(stub *Program, candidates []*Program) (match *Program) {
	for _, p := range candidates {
		if p.Before(stub) && p.Generation == stub.Generation && len(stub.Metrics) > 0 && sameNumbers(p.Metrics, stub.Metrics, p.Rounded) {
			if match != nil {
				return nil
			}
			match = p
		}
	}
	return match
}
