package diff

import "slices"

// Work is counted in steps of an inner loop, a few nanoseconds each.
const (
	// exactWork allows a minimal diff of any two texts of 32,000 lines, and of
	// far longer ones that are alike.
	exactWork = 1 << 24
	// pieceWork is the allowance for each piece of a problem that was too large
	// to solve exactly. It is small because the pieces may be many.
	pieceWork = 1 << 18
)

// Compare marks the items of a and b that are outside a longest common
// subsequence or, if approximate, outside a long one.
func Compare(a, b []string) (removed, added []bool, approximate bool) {
	return compareWithin(a, b, exactWork)
}

func compareWithin(a, b []string, work int) (removed, added []bool, approximate bool) {
	removed, added = make([]bool, len(a)), make([]bool, len(b))
	head, tail := commonEnds(a, b)
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]

	ids := make(map[string]int32, len(a))
	idsA, idsB := make([]int32, len(a)), make([]int32, len(b))
	for i, item := range a {
		id, ok := ids[item]
		if !ok {
			id = int32(len(ids))
			ids[item] = id
		}
		idsA[i] = id
	}
	// An item that occurs on one side only cannot be matched. Leaving those out
	// reduces a rewrite to its blank lines and brackets.
	shared := make([]bool, len(ids)+1)
	for j, item := range b {
		id, ok := ids[item]
		if !ok {
			id = int32(len(ids))
		}
		idsB[j], shared[id] = id, ok
	}
	s := solver{symbols: len(ids), work: work}
	s.solve(candidates(idsA, shared, removed[head:]), candidates(idsB, shared, added[head:]))
	return removed, added, s.approximate
}

// commonEnds returns the lengths of the common prefix, and of the common suffix
// of what remains.
func commonEnds[T comparable](a, b []T) (head, tail int) {
	n := min(len(a), len(b))
	for head < n && a[head] == b[head] {
		head++
	}
	for tail < n-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// side is a stretch of one of the sequences under comparison.
type side struct {
	ids     []int32
	at      []int32 // where each item's mark is in changed
	changed []bool
}

// candidates marks the items that are not shared, and returns the others.
func candidates(ids []int32, shared, changed []bool) side {
	s := side{ids: ids[:0], at: make([]int32, 0, len(ids)), changed: changed}
	for i, id := range ids {
		if shared[id] {
			s.ids, s.at = append(s.ids, id), append(s.at, int32(i))
		} else {
			changed[i] = true
		}
	}
	return s
}

func (s side) slice(from, to int) side { return side{s.ids[from:to], s.at[from:to], s.changed} }
func (s side) from(i int) side         { return s.slice(i, len(s.ids)) }

// markExcept marks every item but the one at keep, which may be -1.
func (s side) markExcept(keep int) {
	for i, at := range s.at {
		s.changed[at] = i != keep
	}
}

// solver finds a common subsequence by cutting the problem in two at a point
// that the subsequence passes through, so it needs only linear space.
type solver struct {
	symbols     int // every id is less than this
	work        int // the most that finding one cut may cost
	approximate bool
	myers       myers
	bits        bitLCS
}

func (s *solver) solve(a, b side) {
	head, tail := commonEnds(a.ids, b.ids)
	a, b = a.slice(head, len(a.ids)-tail), b.slice(head, len(b.ids)-tail)
	if len(a.ids) < len(b.ids) {
		a, b = b, a
	}
	n, m := len(a.ids), len(b.ids)
	if m <= 1 {
		match := -1
		if m == 1 {
			match = slices.Index(a.ids, b.ids[0])
		}
		a.markExcept(match)
		if match < 0 {
			b.markExcept(-1)
		}
		return
	}

	// Myers's cost grows with the square of the changes and the bit-parallel
	// cost with the area, so try the first for a fraction of the second's price.
	area := int64(n) * int64(wordsFor(m))
	x, y, ok := s.myers.cut(a.ids, b.ids, int(min(area, int64(s.work))/4))
	switch {
	case ok:
	case area <= int64(s.work):
		x, y = s.bits.cut(a.ids, b.ids, s.symbols)
	case !s.approximate:
		s.approximate, s.work = true, min(s.work, pieceWork)
		for _, p := range anchors(a.ids, b.ids, s.symbols) {
			s.solve(a.slice(x, p.x), b.slice(y, p.y))
			x, y = p.x+1, p.y+1
		}
		s.solve(a.from(x), b.from(y))
		return
	default:
		x, y = n/2, m/2
	}
	s.solve(a.slice(0, x), b.slice(0, y))
	s.solve(a.from(x), b.from(y))
}

type point struct{ x, y int }

// anchors returns the longest chain of items that occur once on each side, in
// the same order on both, as patience diff does.
func anchors(a, b []int32, symbols int) []point {
	inA, inB, where := make([]int32, symbols), make([]int32, symbols), make([]int32, symbols)
	for _, id := range a {
		inA[id]++
	}
	for y, id := range b {
		inB[id]++
		where[id] = int32(y)
	}
	var ends []int32 // for each length, the x that ends such a chain at the lowest y
	previous := make([]int32, len(a))
	for x, id := range a {
		if inA[id] != 1 || inB[id] != 1 {
			continue
		}
		k, _ := slices.BinarySearchFunc(ends, where[id], func(end, y int32) int { return int(where[a[end]] - y) })
		if k > 0 {
			previous[x] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, 0)
		}
		ends[k] = int32(x)
	}
	if len(ends) == 0 {
		return nil
	}
	chain := make([]point, len(ends))
	for k, x := len(ends)-1, ends[len(ends)-1]; k >= 0; k, x = k-1, previous[x] {
		chain[k] = point{int(x), int(where[a[x]])}
	}
	return chain
}

// resized returns n items of unspecified value, reusing buffer if it has room.
func resized[T any](buffer []T, n int) []T {
	return slices.Grow(buffer[:0], n)[:n]
}
