package charts

import "math"

// Point is a position in data units.
type Point struct{ X, Y float64 }

// Range is the interval that an axis shows. The zero Range means "fit the
// data", and an end that is not finite is fitted on its own.
type Range struct{ Min, Max float64 }

// noRange holds nothing, and grows to hold whatever is included.
var noRange = Range{math.Inf(1), math.Inf(-1)}

func finite(v float64) bool { return v-v == 0 }

func (r Range) empty() bool { return r.Min > r.Max }

func (r Range) holds(v float64) bool { return v >= r.Min && v <= r.Max }

// halfSpan is finite for any finite range, which the whole span is not.
func (r Range) halfSpan() float64 { return r.Max/2 - r.Min/2 }

// including is r grown to hold v, unless v is NaN.
func (r Range) including(v float64) Range {
	if v < r.Min {
		r.Min = v
	}
	if v > r.Max {
		r.Max = v
	}
	return r
}

// clamp takes NaN to r.Min.
func (r Range) clamp(v float64) float64 {
	if v > r.Max {
		return r.Max
	}
	if v >= r.Min {
		return v
	}
	return r.Min
}

var (
	allFloats      = Range{-math.MaxFloat64, math.MaxFloat64}
	positiveFloats = Range{math.SmallestNonzeroFloat64, math.MaxFloat64}
)

// resolve fills the ends of r that are unset, or outside domain, from the data.
// It calls fit only if it has to.
func (r Range) resolve(domain Range, fit func() Range) Range {
	if r == (Range{}) {
		return fit()
	}
	if r.empty() {
		r.Min, r.Max = r.Max, r.Min
	}
	switch low, high := domain.holds(r.Min), domain.holds(r.Max); {
	case low && high:
		return r
	case low:
		return Range{r.Min, max(r.Min, fit().Max)}
	case high:
		return Range{min(r.Max, fit().Min), r.Max}
	}
	return fit()
}

// minSpan keeps the number of dots per unit finite.
const minSpan = 1e-300

// flat reports whether r is too narrow for floats to divide into dots.
func (r Range) flat() bool {
	return r.halfSpan() <= max(minSpan, 1e-15*max(math.Abs(r.Min), math.Abs(r.Max)))
}

// widened gives a flat range some room, with its value in the middle.
func (r Range) widened() Range {
	if r.empty() {
		return Range{0, 1}
	}
	if !r.flat() {
		return r
	}
	pad := math.Abs(r.Min) / 10
	if pad < 100*minSpan {
		pad = 1
	}
	return Range{allFloats.clamp(r.Min - pad), allFloats.clamp(r.Min + pad)}
}

// widenedLog is widened for a logarithmic axis.
func (r Range) widenedLog() Range {
	if r.empty() {
		return Range{1, 10}
	}
	if r.Max/r.Min > 1+1e-10 {
		return r
	}
	return Range{positiveFloats.clamp(r.Min / 2), positiveFloats.clamp(r.Min * 2)}
}

// scale maps a range to a run of dots, its ends to the centres of the end dots.
// A "level" is a value after the logarithm, if the scale has one.
type scale struct {
	values, levels Range
	log            bool
	cells, perCell int
	last           float64 // number of the last dot
	perHalf        float64 // dots per half level
}

func newScale(values Range, log bool, cells, perCell int) scale {
	s := scale{values: values, log: log, cells: cells, perCell: perCell}
	s.levels = Range{s.level(values.Min), s.level(values.Max)}
	s.last = float64(max(cells*perCell-1, 1))
	s.perHalf = s.last / s.levels.halfSpan()
	return s
}

// level is not finite for a value that cannot be drawn.
func (s *scale) level(v float64) float64 {
	if s.log {
		return log10(v)
	}
	return v
}

// log10 goes through Log2, which is right for subnormal numbers on every platform.
func log10(v float64) float64 { return math.Log2(v) * (math.Ln2 / math.Ln10) }

// dot is the dot nearest to a level, pinned to the ends.
func (s *scale) dot(level float64) int {
	position := (level/2 - s.levels.Min/2) * s.perHalf
	if position > s.last {
		return int(s.last)
	}
	if position > 0 {
		return int(position + 0.5)
	}
	return 0
}

func (s *scale) cell(v float64) int { return s.dot(s.level(v)) / s.perCell }

// levelAt is the inverse of dot.
func (s *scale) levelAt(dot float64) float64 {
	return lerp(s.levels.Min, s.levels.Max, dot/s.last)
}

// centre is the value in the middle of a cell.
func (s *scale) centre(cell int) float64 {
	v := s.levelAt(float64(cell*s.perCell) + float64(s.perCell-1)/2)
	if s.log {
		v = math.Pow(10, v)
	}
	return s.values.clamp(v)
}

// cellsPer is the length in cells of a difference of levels.
func (s *scale) cellsPer(difference float64) float64 {
	return difference / 2 * s.perHalf / float64(s.perCell)
}

// lerp goes the fraction t of the way from a to b without overflowing.
func lerp(a, b, t float64) float64 {
	half := (b/2 - a/2) * t
	return allFloats.clamp(a + half + half)
}
