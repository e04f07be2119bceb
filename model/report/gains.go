package report

import (
	"fmt"
	"math"

	"evoscope/model/format"
	"evoscope/model/lineage"
)

// materialGains follows the new bests that a person would notice.
type materialGains struct {
	// last is the latest, or the first program with a score if there was none.
	last *lineage.Program
	// longestWait is the most iterations that any took.
	longestWait int
	count       int
}

// leastMaterialGain is a thousandth of all that a start has gained. The start must have a best.
func leastMaterialGain(start *lineage.Start) float64 {
	const ofAllGains, ofTheScore = 1e-3, 1e-6
	best := start.CurrentBest()
	return max(ofAllGains*start.Run().Advantage(best, start.Leaders[0]), ofTheScore*math.Abs(best.Score))
}

// materialGainsOf counts a gain over the last material one if it is large enough, and beyond evaluator noise.
func materialGainsOf(start *lineage.Start) (gains materialGains) {
	if start.CurrentBest() == nil || start.Number == 0 {
		return gains
	}
	run := start.Run()
	least := max(leastMaterialGain(start), start.Noise().Spread)
	for _, p := range start.Leaders {
		switch {
		case p.Abandoned:
		case gains.last == nil:
			gains.last = p
		case run.Advantage(p, gains.last) > least:
			gains.longestWait = max(gains.longestWait, p.Place()-gains.last.Place())
			gains.last = p
			gains.count++
		}
	}
	return gains
}

// plateau holds once the wait for a gain is long, both outright and beside the run's earlier waits.
func plateau(gains materialGains, progress Progress) Alert {
	const shortestWait = 50
	halfAgainAsLong := gains.longestWait + gains.longestWait/2
	if gains.last == nil || progress.SinceGain < max(shortestWait, halfAgainAsLong) {
		return Alert{}
	}
	text := "no real gain in " + format.Plural(progress.SinceGain, "iteration")
	if gains.count > 0 {
		text += fmt.Sprintf(", since %s; the longest wait before was %s", gains.last.Label(), format.Count(gains.longestWait))
	}
	return Plateau.raise(Warning, text).since(float64(gains.last.Place()))
}
