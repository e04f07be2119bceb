package series

import (
	"slices"
	"sort"
)

// Merge adds points that are in order of step, at steps that the series does not have yet.
// It shifts each block, and the list of blocks, once for them all, where Set would for each.
func (s *Series) Merge(points []Point) {
	if len(points) < blockSize || s.length == 0 {
		s.setAll(points)
		return
	}
	old, firsts := s.blocks, s.firsts
	below := func(step float64) (taken []Point) {
		n := 0
		for n < len(points) && points[n].Step < step {
			n++
		}
		taken, points = points[:n], points[n:]
		return taken
	}
	room := len(old) + len(old)/8
	*s = Series{blocks: make([]*block, 0, room), firsts: make([]float64, 0, room), edits: s.edits + 1}
	s.setAll(below(firsts[0]))
	for i, b := range old {
		end := b.step(len(b.values) - 1)
		if i+1 < len(old) {
			end = firsts[i+1]
		}
		s.appendBlock(b, below(end))
	}
	s.setAll(points)
}

func (s *Series) setAll(points []Point) {
	for _, p := range points {
		s.Set(p.Step, p.Value)
	}
}

// appendBlock adds a block after all the others, with some new points that lie after its first.
func (s *Series) appendBlock(b *block, points []Point) {
	if len(b.values)+len(points) > blockSize && len(b.values) > blockSize/2 {
		upper := b.split()
		n := sort.Search(len(points), func(i int) bool { return points[i].Step > upper.first })
		s.appendBlock(b, points[:n])
		s.appendBlock(upper, points[n:])
		return
	}
	fitting := min(len(points), blockSize-len(b.values))
	b.absorb(points[:fitting])
	s.edited()
	s.insertBlock(len(s.blocks), b)
	s.last, s.length = b.step(len(b.values)-1), s.length+len(b.values)
	s.setAll(points[fitting:])
}

// absorb merges in, from the back, points that lie after the block's first.
func (b *block) absorb(points []Point) {
	if len(points) == 0 {
		return
	}
	b.spellSteps()
	end := len(b.values)
	size := end + len(points)
	steps, values := slices.Grow(b.steps, len(points))[:size], slices.Grow(b.values, len(points))[:size]
	for n := len(points); n > 0; n-- {
		p := points[n-1]
		for ; steps[end-1] > p.Step; end-- {
			steps[end-1+n], values[end-1+n] = steps[end-1], values[end-1]
		}
		steps[end-1+n], values[end-1+n] = p.Step, p.Value
	}
	b.steps, b.values, b.summed = steps, values, false
}
