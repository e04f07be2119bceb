package report

import (
	"math/rand/v2"
	"slices"
	"testing"

	"evoscope/model/compare"
)

// shareOfClearWins simulates sweeps in which the first setting is better than the others by some standard deviations.
func shareOfClearWins(seeds []int, advantage float64, draw func(*rand.Rand) float64) float64 {
	const sweeps = 3000
	random := rand.New(rand.NewPCG(1, uint64(len(seeds))))
	wins := 0
	for range sweeps {
		task := Task{Groups: make([]Standing, len(seeds))}
		for i, count := range seeds {
			for range count {
				value := draw(random)
				if i == 0 {
					value += advantage
				}
				task.Groups[i].Results = append(task.Groups[i].Results, Result{Value: value})
			}
			task.Groups[i].sumUp()
		}
		task.sort()
		if (ranker{Ranking: &Ranking{Axis: StepAxis}}).verdictOn(&task).Certainty == Clear {
			wins++
		}
	}
	return float64(wins) / sweeps
}

func TestEqualSettingsAreSeldomCalledAClearWin(t *testing.T) {
	// A share of 3,000 sweeps is itself uncertain, by about 0.8 in a hundred.
	const aboutOneInTwenty = 0.06
	for shape, draw := range map[string]func(*rand.Rand) float64{"normal": (*rand.Rand).NormFloat64, "skewed": (*rand.Rand).ExpFloat64} {
		for _, seeds := range [][]int{{3, 3}, {5, 5}, {3, 5}, slices.Repeat([]int{3}, 10), slices.Repeat([]int{5}, 10)} {
			share := shareOfClearWins(seeds, 0, draw)
			t.Logf("%s results, seeds %v: %.3f", shape, seeds, share)
			if share > aboutOneInTwenty {
				t.Errorf("with %s results and seeds %v, %.1f%% of sweeps had a clear winner", shape, seeds, 100*share)
			}
		}
	}
}

func TestARealLeadIsCalledClear(t *testing.T) {
	for _, seeds := range [][]int{{5, 5}, slices.Repeat([]int{5}, 10)} {
		if share := shareOfClearWins(seeds, 4, (*rand.Rand).NormFloat64); share < 0.9 {
			t.Errorf("with seeds %v, a lead of four deviations was clear in only %.0f%% of sweeps", seeds, 100*share)
		}
	}
	if share := shareOfClearWins([]int{compare.FewestSeeds - 1, 5}, 100, (*rand.Rand).NormFloat64); share != 0 {
		t.Errorf("too few seeds gave a clear win in %.0f%% of sweeps", 100*share)
	}
}
