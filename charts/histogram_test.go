package charts

import (
	"math"
	"slices"
	"testing"
)

func TestHistogramOfIntegers(t *testing.T) {
	values := []float64{1, 2, 2, 3, 3, 3, 3, 5, math.NaN(), math.Inf(1)}
	wantPicture(t, Histogram(values, 27, 6, InkUser, false), `
4┤          █████
3┤          █████
2┤     ██████████
1┤███████████████     █████
 └──┬────┬────┬────┬────┬──
    1    2    3    4    5`)
}

func TestHistogramShowsARareValue(t *testing.T) {
	values := append(slices.Repeat([]float64{0.25}, 3000), 1)
	wantPicture(t, Histogram(values, 30, 6, InkUser, true), `
3k+#
2k+#
1k+#
  |#                        __
  +-----+------+------+------+
       0.4    0.6    0.8   1.0`)
}
