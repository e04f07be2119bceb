package charts

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

// noisyRise is a simulated learning curve.
func noisyRise(n int, noise float64) []Point {
	random := rand.New(rand.NewPCG(1, 1))
	return curve(n, func(x float64) float64 { return 2 - math.Exp(-4*x/float64(n)) + noise*random.NormFloat64() })
}

func largeScatter() Plot {
	return Plot{Width: 200, Height: 45, Layers: []Layer{
		{Shape: Dots, Points: noisyRise(50_000, 0.1), Ink: InkUser, Backdrop: true},
		{Shape: Line, Points: []Point{{0, 1}, {10_000, 1.9}, {50_000, 2.3}}, Ink: InkUser + 1},
	}}
}

func BenchmarkDraw(b *testing.B) {
	clipped, log := largeScatter(), largeScatter()
	clipped.ClipOutliers, log.LogY = true, true
	for _, c := range []struct {
		name string
		plot Plot
	}{
		{"200x45 50k dots", largeScatter()},
		{"200x45 50k dots clipped", clipped},
		{"200x45 50k dots log", log},
		{"200x45 100k line", plotOf(200, 45, Line, noisyRise(100_000, 0.1)...)},
		{"45x10 400 line", plotOf(45, 10, Line, noisyRise(400, 0.1)...)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.plot.Draw()
			}
		})
	}
}

func BenchmarkWithCursor(b *testing.B) {
	picture := largeScatter().Draw()
	b.ReportAllocs()
	for b.Loop() {
		picture.WithCursor(25_000, 1.5, '◆')
	}
}

// BenchmarkDotGrid compares the cost of one layer of a 200x45 plot in the two grids.
func BenchmarkDotGrid(b *testing.B) {
	const columns, rows = 200, 45
	b.Run("ntcharts", func(b *testing.B) {
		b.ReportAllocs()
		dots := runes.NewPatternDotsGrid(columns*dotsAcross, rows*dotsDown)
		for b.Loop() {
			for x := range columns * dotsAcross {
				dots.Set(x, x/3)
			}
			dots.BraillePatterns()
			dots.Reset()
		}
	})
	b.Run("bytes", func(b *testing.B) {
		b.ReportAllocs()
		c := canvas{grid: newGrid(columns, rows), x: scale{cells: columns}, y: scale{cells: rows}, dots: make([]uint8, columns*rows)}
		for b.Loop() {
			for x := range columns * dotsAcross {
				c.set(x, x/3)
			}
			c.merge(Layer{})
		}
	})
}
