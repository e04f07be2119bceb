package charts

import (
	"math"
	"slices"
	"testing"
)

func TestAxesHaveRoundTicksAtTheirValues(t *testing.T) {
	plot := Plot{WholeX: true, Layers: []Layer{{Points: []Point{{0, 0.31}, {2, 0.58}}}}}
	x, y := plot.Axes(7, 4)
	if want := []Tick{{0, "0"}, {1, "1"}, {2, "2"}}; !slices.Equal(x.Ticks, want) {
		t.Errorf("X has %v", x.Ticks)
	}
	if want := []Tick{{0.3, "0.3"}, {0.4, "0.4"}, {0.5, "0.5"}}; !slices.Equal(y.Ticks, want) {
		t.Errorf("Y has %v", y.Ticks)
	}
	if x.Share(1) != 0.5 {
		t.Errorf("the middle is at %v", x.Share(1))
	}
}

func TestAxesHoldAnyValues(t *testing.T) {
	values := []float64{0, 1, 1 + 1e-15, 5e-324, -math.MaxFloat64, math.MaxFloat64}
	for _, a := range values {
		for _, b := range values {
			_, y := Plot{Layers: []Layer{{Points: []Point{{0, a}, {1, b}}}}}.Axes(7, 7)
			if share := y.Share(a); !(share >= 0 && share <= 1) {
				t.Errorf("beside %v, %v is at %v", b, a, share)
			}
		}
	}
}
