package report

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/model/format"
	"evoscope/model/lineage"
)

func evolutionAlerts(start *lineage.Start, e *Evolution) []Alert {
	return raised(
		failing(start),
		SuspicionOf(start).Alert(),
		withinNoise(start),
		noScore(start),
		Provisional.raise(Warning, e.Score.Doubt()),
		recordedBest(start, e),
		abandonedBest(start),
		unplaced(start),
	)
}

func abandonedBest(start *lineage.Start) Alert {
	best := start.Best()
	if best == nil || !(start.Run().Advantage(best, start.CurrentBest()) > 0) {
		return Alert{}
	}
	return AbandonedBest.raise(Info, "a resume left behind "+best.Label()+", which scored "+format.Score(best.Score))
}

func unplaced(start *lineage.Start) Alert {
	count := start.Unplaced()
	if count == 0 {
		return Alert{}
	}
	return Unplaced.raise(Info, "not shown: "+format.Plural(count, "evaluated program")+" whose parent the log does not name")
}

func failing(start *lineage.Start) Alert {
	count, cause := start.Failing()
	if count == 0 {
		return Alert{}
	}
	return Failing.raise(Error, fmt.Sprintf("the last %s iterations failed: %s", format.Count(count), cause))
}

// withinNoise names the last new best that evaluator noise cannot explain, if the best itself is within noise.
func withinNoise(start *lineage.Start) Alert {
	if best := start.CurrentBest(); best == nil || start.Number == 0 || !best.WithinNoise() {
		return Alert{}
	}
	if start.Noise().Spread < leastMaterialGain(start) { // noise so faint casts no doubt on anything that matters
		return Alert{}
	}
	for _, p := range slices.Backward(start.Leaders) {
		if p.NewBest && !p.Abandoned && !p.WithinNoise() {
			gain := format.Gain(start.Run().Advantage(p, p.BestBefore))
			return Noise.raise(Warning, "the last gain beyond evaluator noise was "+gain+" at "+p.Label())
		}
	}
	return Noise.raise(Warning, "no gain is beyond evaluator noise")
}

func noScore(start *lineage.Start) Alert {
	metric := start.Run().Ranking().Metric
	if metric == "" || len(start.Programs) == 0 || start.Best() != nil {
		return Alert{}
	}
	return NoScore.raise(Warning, "no program has a metric "+metric)
}

// Doubt explains a score that is a mean of unknown worth, or is "".
func (s Score) Doubt() string {
	if !s.Provisional || len(s.MeanOf) == 0 {
		return ""
	}
	return "the score is provisional (--score chooses one): it is the mean of " + strings.Join(s.MeanOf, ", ") +
		", some of which may be feature dimensions"
}

// recordedBest keeps quiet under a ranking of the user's own, by which the run never chose.
func recordedBest(start *lineage.Start, e *Evolution) Alert {
	recorded := start.RecordedBest()
	if recorded == nil || e.Score.Chosen {
		return Alert{}
	}
	text := "the run's own best is " + recorded.Label() + ", "
	if start.Run().Advantage(start.CurrentBest(), recorded) == 0 {
		return RecordedBest.raise(Info, text+"a tie")
	}
	return RecordedBest.raise(Warning, text+format.Score(recorded.Score))
}
