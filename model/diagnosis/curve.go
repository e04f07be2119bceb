// Package diagnosis finds out why a run is going wrong: from the shapes of its curves, from what became
// of its tries, and from what its best program added. It returns evidence, which package report puts into words.
//
// A false alarm is as bad as a miss. So a rule is scaled by the run's own noise where it has any, and a rule
// that is told that it held before ends only at a lower threshold than it began, so that it does not flicker.
package diagnosis

import (
	"math"
	"slices"

	"evoscope/model/series"
)

// Change is the evidence in a curve: it went from one level to another, beginning at a step.
type Change struct {
	Metric   string
	Step     float64
	From, To float64
}

// curve is a metric in a bounded number of levels.
type curve struct {
	name   string
	steps  []float64
	levels []float64
}

func curveOf(name string, s *series.Series, summarise func([]float64) float64) curve {
	points := s.Levels(summarise)
	c := curve{name: name, steps: make([]float64, len(points)), levels: make([]float64, len(points))}
	for i, p := range points {
		c.steps[i] = p.Step
		c.levels[i] = p.Value
	}
	return c
}

// mapped returns the curve with other levels.
func (c curve) mapped(to func(float64) float64) curve {
	c.levels = slices.Clone(c.levels)
	for i, level := range c.levels {
		c.levels[i] = to(level)
	}
	return c
}

// from returns the curve from a place on.
func (c curve) from(first int) curve { return curve{c.name, c.steps[first:], c.levels[first:]} }

func negated(value float64) float64 { return -value }

// window is how many levels must agree for something to have lasted: a tenth of them, and at least the fewest.
func (c curve) window(fewest int) int { return max(len(c.levels)/10, fewest) }

func (c curve) last(count int) []float64 { return c.levels[max(len(c.levels)-count, 0):] }

// smoothed returns the median of each run of so many levels, by the place of its first.
func (c curve) smoothed(window int) []float64 {
	medians := make([]float64, len(c.levels)-window+1)
	for i := range medians {
		medians[i] = series.Median(c.levels[i : i+window])
	}
	return medians
}

// noise estimates the standard deviation of a level from the differences between levels that lie some way apart.
// Neighbours would understate it, since many curves are running means. A steady trend and one jump do not count.
func (c curve) noise(apart int) float64 {
	const deviationsPerMedian = 1.48
	differences := make([]float64, len(c.levels)-apart)
	for i := range differences {
		differences[i] = c.levels[i+apart] - c.levels[i]
	}
	trend := series.Median(differences)
	for i := range differences {
		differences[i] = math.Abs(differences[i] - trend)
	}
	// The median is 0 for a reward that is mostly 0, which is noisy all the same.
	typical := max(deviationsPerMedian*series.Median(differences), series.Average(differences))
	return typical / math.Sqrt2
}

// beginning returns the place from which the levels have mostly been as a test wants.
func (c curve) beginning(holds func(float64) bool) int {
	first, balance, most := len(c.levels)-1, 0, 0
	for i, level := range slices.Backward(c.levels) {
		if holds(level) {
			balance++
		} else {
			balance--
		}
		if balance > most {
			first, most = i, balance
		}
	}
	return first
}

// eased returns the threshold at which a rule begins or, if it held before, the one at which it ends.
func eased(held bool, begins, ends float64) float64 {
	if held {
		return ends
	}
	return begins
}
