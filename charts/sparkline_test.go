package charts

import (
	"math"
	"slices"
	"testing"
)

func TestSparkline(t *testing.T) {
	for _, c := range []struct {
		values []float64
		width  int
		ascii  bool
		want   string
	}{
		{[]float64{0, 1, 2, 3, 4, 5, 6, 7}, 8, false, "▁▂▃▄▅▆▇█"},
		{[]float64{0, 1, 2, 3, 4}, 5, true, "_.-'^"},
		{[]float64{0, math.NaN(), 1}, 6, false, "▁▁  ██"},
		{[]float64{0, 2, 4, math.NaN(), 7, 9}, 3, false, "▁▄█"},
		{slices.Repeat([]float64{0.1}, 1000), 3, false, "▄▄▄"},
		{[]float64{-1e308, -1e308, 1e308, 1e308}, 2, false, "▁█"},
		{nil, 2, false, "  "},
	} {
		if got := Sparkline(c.values, c.width, c.ascii); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
