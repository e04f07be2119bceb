package series

import (
	"slices"
	"testing"
)

func TestUntilAndTruncateAgreeWithASlice(t *testing.T) {
	for _, cut := range []int{0, 1, blockSize - 1, blockSize, blockSize + 1, 3 * blockSize} {
		var s Series
		for i := range 3 * blockSize {
			s.Set(float64(i*i), float64(i))
		}
		all := slices.Collect(s.From(0))
		step := float64(cut * cut)
		if got := slices.Collect(s.Until(step - 0.5).From(0)); !slices.Equal(got, all[:cut]) || !slices.Equal(slices.Collect(s.From(0)), all) {
			t.Errorf("Until at %d kept %d points, or changed the series", cut, len(got))
		}
		removed := s.Truncate(step)
		s.Set(step, -1)
		if want := append(all[:cut:cut], Point{step, -1}); !slices.Equal(slices.Collect(s.From(0)), want) || removed != len(all)-cut || s.Stats().Min.Value != -1 {
			t.Errorf("Truncate at %d removed %d and left %d", cut, removed, s.Len())
		}
	}
}
