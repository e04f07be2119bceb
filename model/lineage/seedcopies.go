package lineage

import (
	"maps"
	"slices"
)

// seedCopies is what the quick way to settle must watch for, where a stub was, or was
// nearly, taken for a copy of a seed: more of these would change that decision.
type seedCopies struct {
	stubs      map[*Program]bool
	iterations map[int]bool // those of the stubs' children
	until      float64      // the time of the last of the stubs
	// mayShare is true if any child could decide whether two seeds are of one launch.
	mayShare bool
}

func (c *seedCopies) dependOn(p *Program) bool {
	return c.mayShare || c.stubs != nil && (c.stubs[p.Parent] || c.iterations[p.Iteration] || p.Time <= c.until)
}

// seedCopiedBy returns the start whose seed a stub is an evicted copy of, or nil. Such a copy has
// the seed's metrics, and its children's numbers fall among those of the start without repeating any.
func (a *assignment) seedCopiedBy(stub *Program) *Start {
	// Workers finish out of order, but not by more than this.
	const mostOutOfTurn = 16
	s := a.latestBefore(stub.Time)
	beganALaunch := slices.ContainsFunc(a.namedBy[stub], func(l *launch) bool { return l.Fresh })
	if s == nil || s.Seed == nil || beganALaunch || len(stub.Metrics) == 0 || !sameResult(s.Seed.Metrics, stub.Metrics, s.Seed.Rounded) {
		return nil
	}
	if stub.code != 0 && s.Seed.code != 0 && stub.code != s.Seed.code {
		return nil
	}
	numbers := a.watchChildren(stub)
	highest := 0
	for _, p := range a.run.order {
		if a.rootOf[p.position].Start != s || p.Parent == nil || p.Iteration == Unknown {
			continue
		}
		if numbers[p.Iteration] {
			return nil
		}
		if p.Time <= stub.Time {
			highest = max(highest, p.Iteration)
		}
	}
	if len(numbers) == 0 { // only copies were made of it, so nothing shows a second launch
		return s
	}
	first := slices.Min(slices.Collect(maps.Keys(numbers)))
	// The first iteration is a seed's, unless the start was opened by a copy whose child finished sooner.
	if first < highest-mostOutOfTurn || first <= 1 && (!s.Seed.Stub() || s.Seed.turn <= 1) {
		return nil
	}
	return s
}

// startSharedBy returns the start to which a recorded seed was added beside another, or nil. Without a log,
// that shows as another program, which has children only from then on, and none with a number of this one's.
func (a *assignment) startSharedBy(seed *Program) *Start {
	s := a.latestBefore(seed.Time)
	if s == nil || s.Seed.logFact() != nil || seed.code == 0 || s.Seed.code == 0 || seed.code == s.Seed.code {
		return nil
	}
	numbers := map[int]bool{}
	for _, p := range a.run.order {
		if a.rootOf[p.position].Start != s || p.Parent == nil || p.Iteration == Unknown {
			continue
		}
		if p.Time <= seed.Time {
			return nil
		}
		numbers[p.Iteration] = true
	}
	a.run.stubs.seedCopies.mayShare = true
	repeats := func(p *Program) bool { return a.rootOf[p.position] == seed && p != seed && numbers[p.Iteration] }
	if len(numbers) == 0 || slices.ContainsFunc(a.run.order, repeats) {
		return nil
	}
	return s
}

// watchChildren returns the iterations of a stub's children, and notes that the starts now depend on them.
func (a *assignment) watchChildren(stub *Program) map[int]bool {
	watched := &a.run.stubs.seedCopies
	if watched.stubs == nil {
		watched.stubs = map[*Program]bool{}
		watched.iterations = map[int]bool{}
	}
	watched.stubs[stub] = true
	watched.until = max(watched.until, stub.Time)
	numbers := map[int]bool{}
	for _, p := range a.run.order[stub.position:] {
		if p.Parent == stub && p.Iteration != Unknown {
			numbers[p.Iteration] = true
			watched.iterations[p.Iteration] = true
		}
	}
	return numbers
}

func (a *assignment) latestBefore(time float64) (latest *Start) {
	for _, s := range a.run.Starts {
		if s.began <= time && (latest == nil || s.began >= latest.began) {
			latest = s
		}
	}
	return latest
}
