package charts

import (
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
)

// eighths is the number of heights that a block character can have.
const eighths = 8

// Histogram draws the distribution of the finite values, in bins of a round
// width, with a count axis and a value axis. A bin with anything in it is visible.
func Histogram(values []float64, width, height int, ink Ink, ascii bool) []Row {
	g := newGrid(width, height)
	defer g.release()
	f := newFrame(g)
	// The count labels are not known until the values are binned, so allow for the widest.
	labels := int(log10(float64(len(values)+1))) + 2
	b := binValues(values, max(f.columns-labels, f.columns/2))
	if b.tallest == 0 || g.width*g.height == 0 {
		f.addYAxis(nil)
		f.draw(g)
		return inASCII(g.rows(), ascii)
	}

	// The lowest dot is the first eighth of a bar, not zero.
	tallest := float64(b.tallest)
	counts := Range{tallest / float64(f.rows*eighths), tallest}
	yAxis := ticker{scale: newScale(counts, false, f.rows, eighths), vertical: true, whole: true}
	f.addYAxis(yAxis.ticks())
	xAxis := ticker{scale: newScale(b.edges, false, f.columns, eighths), whole: b.whole, overhang: f.left}
	f.xTicks = xAxis.ticks()
	f.draw(g)

	for bin, count := range b.counts {
		if count == 0 {
			continue
		}
		top := yAxis.scale.dot(float64(count)) + 1
		start, end := bin*f.columns/len(b.counts), (bin+1)*f.columns/len(b.counts)
		bar := slices.Repeat([]float64{float64(top) / eighths}, max(end-start, 1))
		graph.DrawColumns(g.Model, canvas.Point{X: f.left + start, Y: f.rows - 1}, bar, ink.style())
	}
	return inASCII(g.rows(), ascii)
}

// bins are counts over equal parts of a range.
type bins struct {
	edges   Range
	counts  []int
	tallest int
	whole   bool // every value is an integer
}

func binValues(values []float64, columns int) bins {
	b, extent, n := bins{whole: true}, noRange, 0
	for _, v := range values {
		if finite(v) {
			extent, n = extent.including(v), n+1
			b.whole = b.whole && v == math.Trunc(v)
		}
	}
	if n == 0 {
		return b
	}
	if extent.flat() {
		b.edges, b.counts, b.tallest = extent.widened(), []int{0, 0, n, 0, 0}, n
		return b
	}
	// More bins than this would show noise rather than shape.
	most := max(min(columns-2, max(int(2*math.Sqrt(float64(n))), 10)), 2)
	size := 1e308 // the largest round float
	if steps := roundSteps(nil, extent, most, b.whole); len(steps) > 0 {
		size = steps[0].float()
	}
	index := func(v float64) float64 { return math.Floor(v/size + 1e-9) }
	first, last := index(extent.Min), index(extent.Max)
	if !b.whole && last > first && extent.Max/size-last < 1e-9 {
		last-- // a score of exactly 1 belongs with 0.9 to 1, not in a bin beyond it
	}
	b.counts = make([]int, int(last-first)+1)
	for _, v := range values {
		if finite(v) {
			i := int(min(index(v), last) - first)
			b.counts[i]++
			b.tallest = max(b.tallest, b.counts[i])
		}
	}
	b.edges = Range{allFloats.clamp(first * size), allFloats.clamp((last + 1) * size)}
	if b.whole && size == 1 {
		b.edges = Range{b.edges.Min - 0.5, b.edges.Max - 0.5} // each bar stands over its integer
	}
	b.edges = b.edges.widened()
	return b
}
