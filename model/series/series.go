// Package series stores values by step, in order, whatever order they come in.
//
// Points sit in small blocks that each keep their own extremes, so a chart reads
// a million points at nearly the cost of a thousand. Evenly spaced steps, the
// usual case, take no memory.
package series

import (
	"iter"
	"math"
	"slices"
	"sort"
)

// Point is a value at a step. A non-finite value is a gap.
type Point struct{ Step, Value float64 }

// Series is a sorted map from step to value. The zero value is empty. Reading
// fills caches, so it must not be used by two goroutines at once.
type Series struct {
	blocks []*block
	firsts []float64 // each block's first step, side by side for a quick search
	starts []int     // each block's first index; valid as far as it goes
	last   float64   // the highest step
	length int
	edits  uint64

	open *block  // the last block, while room is not 0
	due  float64 // the step that continues it
	room int

	whole   Stats // of all points, as of wholeAt edits
	wholeAt uint64
}

// Len returns the number of points, gaps included.
func (s *Series) Len() int { return s.length }

// Version changes whenever the series does.
func (s *Series) Version() uint64 { return s.edits }

// Set stores a value, and returns the one that it replaced, if any.
func (s *Series) Set(step, value float64) (old float64, replaced bool) {
	s.edited()
	if s.length == 0 || step > s.last {
		if n := len(s.blocks); n > 0 && len(s.blocks[n-1].values) < blockSize {
			s.blocks[n-1].push(step, value)
		} else {
			s.startBlock(step, value)
		}
		s.last = step
		s.length++
		s.reopen()
		return 0, false
	}
	return s.setEarlier(step, value)
}

// Continue stores a value if its step is the next of an even spacing, and reports whether it did.
// Nearly every value of a log is, and unlike Set this is small enough to be inlined.
func (s *Series) Continue(step, value float64) bool {
	if step != s.due || s.room == 0 {
		return false
	}
	b := s.open
	b.values = append(b.values, value)
	b.summed = false
	s.due += b.stride
	s.last = step
	s.room--
	s.length++
	s.edits++
	return true
}

// reopen notes how Continue may go on. Only with small whole numbers is its adding up exact.
func (s *Series) reopen() {
	b := s.blocks[len(s.blocks)-1]
	if b.steps == nil && len(b.values) > 1 && isSmallWhole(b.first) && isSmallWhole(b.stride) {
		s.open = b
		s.due = s.last + b.stride
		s.room = blockSize - len(b.values)
	}
}

// edited is called by every other change.
func (s *Series) edited() {
	s.edits++
	s.room = 0
}

func (s *Series) startBlock(step, value float64) {
	n := len(s.blocks)
	if n > 0 {
		s.blocks[n-1].sum() // while it is in the cache
	}
	s.insertBlock(n, newBlock(step, value, n > 0))
}

func (s *Series) setEarlier(step, value float64) (old float64, replaced bool) {
	at := s.blockFor(step)
	b := s.blocks[at]
	i, found := b.search(step)
	if found {
		old, b.values[i], b.summed = b.values[i], value, false
		return old, true
	}
	s.length++
	s.starts = s.starts[:min(at, len(s.starts))]
	switch {
	case len(b.values) < blockSize:
		b.insert(i, step, value)
		s.firsts[at] = b.first
	case i == 0:
		s.insertBlock(at, newBlock(step, value, true))
	default:
		upper := b.split()
		if i <= len(b.values) {
			b.insert(i, step, value)
		} else {
			upper.insert(i-len(b.values), step, value)
		}
		s.insertBlock(at+1, upper)
	}
	return 0, false
}

// Delete removes the point at a step, and reports whether there was one.
func (s *Series) Delete(step float64) bool {
	if _, found := s.Get(step); !found {
		return false
	}
	at := s.blockFor(step)
	b := s.blocks[at]
	i, _ := b.search(step)
	s.edited()
	s.length--
	s.starts = s.starts[:min(at, len(s.starts))]
	if len(b.values) == 1 {
		s.blocks, s.firsts = slices.Delete(s.blocks, at, at+1), slices.Delete(s.firsts, at, at+1)
	} else {
		b.remove(i)
		s.firsts[at] = b.first
	}
	if s.length > 0 {
		b = s.blocks[len(s.blocks)-1]
		s.last = b.step(len(b.values) - 1)
	}
	return true
}

// Get returns the value at exactly this step.
func (s *Series) Get(step float64) (float64, bool) {
	if s.length == 0 || step > s.last {
		return 0, false
	}
	b := s.blocks[s.blockFor(step)]
	if i, found := b.search(step); found {
		return b.values[i], true
	}
	return 0, false
}

// Search returns the index of the first point at or after a step.
func (s *Series) Search(step float64) int {
	if s.length == 0 || step > s.last {
		return s.length
	}
	at := s.blockFor(step)
	i, _ := s.blocks[at].search(step)
	return s.offsets()[at] + i
}

// After returns the index of the first point beyond a step.
func (s *Series) After(step float64) int { return s.Search(math.Nextafter(step, math.Inf(1))) }

// At returns the point at an index.
func (s *Series) At(index int) Point {
	at, i := s.locate(index)
	return s.blocks[at].point(i)
}

// Nearest returns the point whose step is closest to this one.
func (s *Series) Nearest(step float64) (Point, bool) {
	if s.length == 0 {
		return Point{}, false
	}
	i := s.Search(step)
	before, after := s.At(max(i-1, 0)), s.At(min(i, s.length-1))
	if step-before.Step <= after.Step-step {
		return before, true
	}
	return after, true
}

// From yields the points in order, starting at an index.
func (s *Series) From(index int) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		if index >= s.length {
			return
		}
		for at, i := s.locate(index); at < len(s.blocks); at, i = at+1, 0 {
			for b := s.blocks[at]; i < len(b.values); i++ {
				if !yield(b.point(i)) {
					return
				}
			}
		}
	}
}

// blockFor returns the block that holds a step, or would.
func (s *Series) blockFor(step float64) int {
	if n := len(s.firsts); step >= s.firsts[n-1] {
		return n - 1
	}
	at := sort.SearchFloat64s(s.firsts, step)
	if at > 0 && (at == len(s.firsts) || s.firsts[at] != step) {
		at--
	}
	return at
}

func (s *Series) insertBlock(at int, b *block) {
	s.blocks, s.firsts = slices.Insert(s.blocks, at, b), slices.Insert(s.firsts, at, b.first)
}

func (s *Series) offsets() []int {
	for at := len(s.starts); at < len(s.blocks); at++ {
		start := 0
		if at > 0 {
			start = s.starts[at-1] + len(s.blocks[at-1].values)
		}
		s.starts = append(s.starts, start)
	}
	return s.starts
}

func (s *Series) locate(index int) (at, i int) {
	starts := s.offsets()
	at = sort.SearchInts(starts, index+1) - 1
	return at, index - starts[at]
}
