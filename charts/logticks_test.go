package charts

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestALogAxisHasEvenRoundTicks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	round := regexp.MustCompile(`^(0\.0*)?[13]0*([kMBT]|e-?\d+)?$`)
	for range 100 {
		low := math.Pow(10, 8*rng.Float64()-5)
		p := plotOf(30, 8+rng.IntN(30), Line, Point{0, low}, Point{1, low * math.Pow(10, 1.1+8*rng.Float64())})
		p.LogY = true
		var ticks []tick
		for i, row := range p.Draw().Rows() {
			if label, _, found := strings.Cut(rowText(row), "┤"); found {
				ticks = append(ticks, tick{i, strings.TrimSpace(label)})
			}
		}
		if len(ticks) < 2 || !nearlyEven(ticks) || slices.ContainsFunc(ticks, func(k tick) bool { return !round.MatchString(k.label) }) {
			t.Errorf("%v in %d rows has the ticks %v", p.Layers[0].Points, p.Height, ticks)
		}
	}
}

// nearlyEven allows a few ticks to fall between rows.
func nearlyEven(ticks []tick) bool {
	var gaps []int
	for i := 1; i < len(ticks); i++ {
		gaps = append(gaps, ticks[i].cell-ticks[i-1].cell)
	}
	return slices.Max(gaps)-slices.Min(gaps) <= 2 && (len(gaps) < 5 || slices.Max(gaps) == slices.Min(gaps))
}
