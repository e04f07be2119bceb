package series

import (
	"math"
	"slices"
)

// LastStep returns the highest step. The series must not be empty.
func (s *Series) LastStep() float64 { return s.last }

// Truncate removes the points at and after a step, and returns how many there were.
func (s *Series) Truncate(step float64) int {
	keep := s.Search(step)
	removed := s.length - keep
	if removed == 0 {
		return 0
	}
	s.edited()
	if keep == 0 {
		*s = Series{edits: s.edits}
		return removed
	}
	at, i := s.locate(keep - 1)
	clear(s.blocks[at+1:])
	s.blocks, s.firsts, s.starts = s.blocks[:at+1], s.firsts[:at+1], s.starts[:at+1]
	b := s.blocks[at]
	b.values, b.summed = b.values[:i+1], false
	if b.steps != nil {
		b.steps = b.steps[:i+1]
	}
	s.length = keep
	s.last = b.step(i)
	return removed
}

// Until returns the points up to a step, to be read before the series next changes. It shares their memory.
func (s *Series) Until(step float64) *Series {
	keep := s.After(step)
	if keep == s.length {
		return s
	}
	if keep == 0 {
		return new(Series)
	}
	at, _ := s.locate(keep - 1)
	part := &Series{blocks: slices.Clone(s.blocks[:at+1]), firsts: s.firsts[:at+1], edits: s.edits}
	lastBlock := *s.blocks[at]
	part.blocks[at] = &lastBlock
	part.length = s.starts[at] + len(lastBlock.values)
	part.last = lastBlock.step(len(lastBlock.values) - 1)
	part.Truncate(math.Nextafter(step, math.Inf(1)))
	return part
}

// NonFiniteSince returns the step from which a series that had finite values has had none, if it has come to that.
func (s *Series) NonFiniteSince() (step float64, ok bool) {
	if !s.Lapsed() {
		return 0, false
	}
	return s.At(s.After(s.Stats().Last.Step)).Step, true
}

// TailMean returns the mean of the finite values among the last tenth of the points up to
// the last finite one, or NaN.
func (s *Series) TailMean() float64 {
	stats := s.Stats()
	if stats.Count == 0 {
		return math.NaN()
	}
	end := s.After(stats.Last.Step)
	sum, count := 0.0, 0
	for p := range s.From(end - (end+9)/10) {
		if Finite(p.Value) {
			sum += p.Value
			count++
		}
	}
	return sum / float64(count)
}
