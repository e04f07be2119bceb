package autoresearch

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"evoscope/model/metricname"
)

// leaning counts the rows that speak for "higher is better" in one column, less those that speak against it.
// A kept row should have beaten its parent, and a discard should not.
type leaning struct{ ofKept, ofDiscards int }

func leaningOf(rows []row, metric string) (l leaning) {
	parent := math.NaN()
	for i, r := range rows {
		value := r.metrics.Number(metric)
		move := 0
		if !math.IsNaN(value - parent) {
			move = cmp.Compare(value, parent)
		}
		switch {
		case (r.verdict == kept || i == 0) && !math.IsNaN(value):
			l.ofKept += move
			parent = value
		case r.verdict == discarded && value != 0: // agents give 0 for a try that they cut short
			l.ofDiscards -= move
		}
	}
	return l
}

// strength is how well a column explains what was kept.
func (l leaning) strength() int { return abs(l.ofKept + l.ofDiscards) }

func abs(n int) int { return max(n, -n) }

// derived matches the columns that an agent works out from the score.
var derived = regexp.MustCompile(`(?i)(^|[_ ])(delta|diff|change|improvement|improved|gain|vs|baseline|before|prev|previous|old|so_far)($|[_ ])|^best$|^Δ`)

// scoreColumn returns the column that best explains what was kept. Agents put the score early, so a later column must be clearly better.
func scoreColumn(rows []row) (score string) {
	var columns []string
	for _, r := range rows {
		for _, m := range r.metrics {
			if !slices.Contains(columns, m.Name) {
				columns = append(columns, m.Name)
			}
		}
	}
	if own := slices.DeleteFunc(slices.Clone(columns), derived.MatchString); len(own) > 0 {
		columns = own
	}
	strongest := 0
	for _, column := range columns {
		strength := leaningOf(rows, column).strength()
		if score == "" || strength > strongest+1+strongest/10 {
			score, strongest = column, strength
		}
	}
	return score
}

// stateDirection takes "lower" or "higher", and passes over anything else.
func (s *start) stateDirection(word string) {
	s.directionStated = word == "lower" || word == "higher"
	s.ranking.Minimize = word == "lower"
}

// inferRanking fills in what the log does not state.
func (s *start) inferRanking() {
	const enoughRows = 2
	if s.ranking.Metric == "" {
		s.ranking.Metric = scoreColumn(s.rows)
	}
	if s.directionStated {
		return
	}
	l := leaningOf(s.rows, s.ranking.Metric)
	named := metricname.DirectionOf(s.ranking.Metric)
	switch {
	case l.ofKept != 0:
		s.ranking.Minimize = l.ofKept < 0
	case named != metricname.Untold:
		s.ranking.Minimize = named == metricname.Lower
	default:
		s.ranking.Minimize = l.ofDiscards < 0
	}
	// Discards may bear a single move out, or show that the kept rows only wander.
	borneOut := l.ofKept*(l.ofKept+l.ofDiscards) > 0
	s.directionAssumed = !borneOut || l.strength() < enoughRows
}
