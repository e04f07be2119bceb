package series

import "slices"

// A curve is judged by at most so many levels, each from at most so many of its points,
// so that judging a new point takes no pass over a long run.
const (
	mostLevels   = 128
	levelSamples = 16
)

// Levels divides the series into equal stretches, and returns the first step of each with a summary of its
// finite values. A short series is its own levels. The stretches do not move as points are added, until they double.
func (s *Series) Levels(summarise func([]float64) float64) []Point {
	width := 1
	for s.length > width*mostLevels {
		width *= 2
	}
	stride := max(width/levelSamples, 1)
	levels := make([]Point, 0, min(s.length, mostLevels))
	values := make([]float64, 0, levelSamples)
	// A last stretch that is less than half full would be noisier than the others.
	for from := 0; from+width/2 < s.length; from += width {
		values = values[:0]
		for i := from; i < min(from+width, s.length); i += stride {
			// The offset varies, or a curve that repeats with the stride would show only one of its phases.
			index := min(i+len(values)%stride, s.length-1)
			if value := s.At(index).Value; Finite(value) {
				values = append(values, value)
			}
		}
		if len(values) > 0 {
			levels = append(levels, Point{s.At(from).Step, summarise(values)})
		}
	}
	return levels
}

// Median returns the middle of some values, and leaves them as they are.
func Median(values []float64) float64 {
	var room [2 * levelSamples]float64
	sorted := append(room[:0], values...)
	slices.Sort(sorted)
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// Average returns the mean of some values.
func Average(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
