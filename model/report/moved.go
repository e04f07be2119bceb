package report

import (
	"cmp"
	"math"
	"slices"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/metricname"
)

// Movement is how the metrics went from the seed to the best.
type Movement struct {
	// From is the seed or, if its metrics are lost, the first program that had a score.
	// Both are nil if there is no best.
	From, To *Program
	FromSeed bool
	// Metrics are in the evaluator's order or, for a mean, those that moved it most come first.
	Metrics []Moved
}

// Moved is one numeric metric at both ends. It is NaN where it is missing.
type Moved struct {
	Metric   string
	From, To float64
	// Change is at four decimals if either end is known only from the log.
	Change float64
	// InMean is what it added to a score that is a mean, or NaN.
	InMean float64
	// ShouldFall is true if its name is that of an error, a cost or a time.
	ShouldFall bool
}

// MovementTo compares a best, which may be nil, with its seed.
func MovementTo(best *lineage.Program) Movement {
	if best == nil {
		return Movement{}
	}
	first := best.Start.Seed
	if root := best.Ancestry()[0]; root.Seed() {
		first = root
	}
	if first == nil || len(first.Metrics) == 0 {
		first = best.Start.Leaders[0]
	}
	run := best.Start.Run()
	movement := Movement{From: programOf(first), To: programOf(best), FromSeed: first.Seed()}
	inMean := run.MeanOf(best)
	for _, name := range numericNames(run.Evaluation(best), run.Evaluation(first)) {
		moved := Moved{Metric: name, From: first.Number(name), To: best.Number(name), InMean: math.NaN(), ShouldFall: metricname.LowerIsBetter(name)}
		moved.Change = lineage.Difference(moved.To, moved.From, first.Rounded || best.Rounded)
		if slices.Contains(inMean, name) {
			moved.InMean = moved.Change / float64(len(inMean))
		}
		movement.Metrics = append(movement.Metrics, moved)
	}
	slices.SortStableFunc(movement.Metrics, func(a, b Moved) int { return cmp.Compare(math.Abs(b.InMean), math.Abs(a.InMean)) })
	return movement
}

func numericNames(evaluations ...lineage.Metrics) []string {
	var names []string
	seen := map[string]bool{}
	for _, metrics := range evaluations {
		for _, leaf := range metrics.Value().Leaves("/") {
			if leaf.Kind == jsontree.Number && !seen[leaf.Key] {
				seen[leaf.Key] = true
				names = append(names, leaf.Key)
			}
		}
	}
	return names
}

// Drivers returns the fewest metrics that account for nearly all that raised a mean, the largest first.
// It returns none if the score is no mean.
func (m Movement) Drivers() []Moved {
	const nearlyAll, most = 0.8, 3
	rose := slices.DeleteFunc(slices.Clone(m.Metrics), func(moved Moved) bool { return !(moved.InMean > 0) })
	whole := sumInMean(rose)
	for count := 1; count < len(rose); count++ {
		if count == most || sumInMean(rose[:count]) >= nearlyAll*whole {
			return rose[:count]
		}
	}
	return rose
}

func sumInMean(metrics []Moved) (sum float64) {
	for _, moved := range metrics {
		sum += moved.InMean
	}
	return sum
}
