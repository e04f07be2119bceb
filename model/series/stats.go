package series

import "math"

// Stats describes the finite values of a stretch of points.
type Stats struct {
	Count                 int
	First, Last, Min, Max Point
	// Falls is true if a value is lower than the one before it.
	Falls bool
	// total is the sum of the values, which may have overflowed.
	total float64
}

// Finite reports whether a value is a number that can be drawn.
func Finite(f float64) bool { return f-f == 0 }

// Stats describes the whole series.
func (s *Series) Stats() Stats {
	if s.wholeAt != s.edits {
		s.whole, s.wholeAt = s.between(0, s.length), s.edits
	}
	return s.whole
}

// Mean returns the mean of the finite values, or NaN.
func (s *Series) Mean() float64 {
	stats := s.Stats()
	if stats.Count == 0 {
		return math.NaN()
	}
	if Finite(stats.total) {
		return min(max(stats.total/float64(stats.Count), stats.Min.Value), stats.Max.Value)
	}
	// Scaling by a power of two is exact, and keeps a sum of huge values finite.
	_, exponent := math.Frexp(max(math.Abs(stats.Min.Value), math.Abs(stats.Max.Value), 1))
	scale, sum := math.Ldexp(1, -exponent), 0.0
	for _, b := range s.blocks {
		for _, value := range b.values {
			if Finite(value) {
				sum += value * scale
			}
		}
	}
	return min(max(sum/float64(stats.Count)/scale, stats.Min.Value), stats.Max.Value)
}

// Lapsed reports whether only gaps have followed the last finite value.
func (s *Series) Lapsed() bool {
	stats := s.Stats()
	return stats.Count > 0 && stats.Last.Step < s.last
}

// between describes the points from one index up to another.
func (s *Series) between(from, to int) Stats {
	var stats Stats
	if from >= to {
		return stats
	}
	at, i := s.locate(from)
	for left := to - from; left > 0; at, i = at+1, 0 {
		b := s.blocks[at]
		n := min(left, len(b.values)-i)
		left -= n
		if n < len(b.values) {
			part := b.scan(i, i+n)
			stats.extend(&part)
			continue
		}
		stats.extend(b.sum())
	}
	return stats
}

func (b *block) sum() *Stats {
	if !b.summed {
		b.stats, b.summed = b.scan(0, len(b.values)), true
	}
	return &b.stats
}

func (s *Stats) extend(next *Stats) {
	if next.Count == 0 {
		return
	}
	if s.Count == 0 {
		*s = *next
		return
	}
	s.Falls = s.Falls || next.Falls || next.First.Value < s.Last.Value
	s.Count += next.Count
	s.total += next.total
	s.Last = next.Last
	if next.Min.Value < s.Min.Value {
		s.Min = next.Min
	}
	if next.Max.Value > s.Max.Value {
		s.Max = next.Max
	}
}

func (b *block) scan(from, to int) Stats {
	values := b.values[:to]
	for from < to && !Finite(values[from]) {
		from++
	}
	if from == to {
		return Stats{}
	}
	count, falls, total := 0, false, 0.0
	last, low, high := from, from, from
	previous, lowest, highest := values[from], values[from], values[from]
	for i := from; i < len(values); i++ {
		v := values[i]
		if !Finite(v) {
			continue
		}
		count++
		total += v
		falls = falls || v < previous
		last, previous = i, v
		if v < lowest {
			low, lowest = i, v
		}
		if v > highest {
			high, highest = i, v
		}
	}
	return Stats{Count: count, First: b.point(from), Last: b.point(last), Min: b.point(low), Max: b.point(high), Falls: falls, total: total}
}
