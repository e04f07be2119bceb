package charts

import (
	"math"
	"strings"

	"github.com/NimbleMarkets/ntcharts/sparkline"
)

// asciiSparks rise from the lowest value to the highest.
const asciiSparks = "_.-'^"

// Sparkline draws values in exactly width cells, stretching a short series and
// averaging a long one. A cell with no finite value is blank, and a constant
// sits at mid-height.
func Sparkline(values []float64, width int, ascii bool) string {
	if width <= 0 || len(values) == 0 {
		return strings.Repeat(" ", max(width, 0))
	}
	means, extent := make([]float64, width), noRange
	for i := range means {
		start, end := i*len(values)/width, (i+1)*len(values)/width
		means[i] = finiteMean(values[start:max(end, start+1)])
		extent = extent.including(means[i])
	}
	line := sparkline.New(width, 1, sparkline.WithMaxValue(eighths))
	letters := []byte(strings.Repeat(" ", width))
	for i, mean := range means {
		if math.IsNaN(mean) {
			line.Push(0)
			continue
		}
		line.Push(float64(extent.grade(mean, eighths) + 1))
		letters[i] = asciiSparks[extent.grade(mean, len(asciiSparks))]
	}
	if ascii {
		return string(letters)
	}
	line.DrawColumnsOnly()
	return line.View()
}

// finiteMean is the mean of the finite values, or NaN if there are none.
func finiteMean(values []float64) float64 {
	share := 1 / float64(len(values)) // applied first, so that the sum cannot overflow
	sum, n, extent := 0.0, 0, noRange
	for _, v := range values {
		if finite(v) {
			sum, n, extent = sum+v*share, n+1, extent.including(v)
		}
	}
	if n == 0 {
		return math.NaN()
	}
	// Clamping keeps the mean of a constant exact, so that it stays flat.
	return extent.clamp(sum * (float64(len(values)) / float64(n)))
}

// grade says which of n equal parts of r holds v; the middle one if r is flat.
func (r Range) grade(v float64, n int) int {
	if r.flat() {
		return (n - 1) / 2
	}
	fraction := (r.clamp(v)/2 - r.Min/2) / r.halfSpan()
	return min(int(fraction*float64(n)), n-1)
}
