package curves

import (
	"math"
	"slices"

	"evoscope/model/metricname"
	"evoscope/model/series"
)

// Divergence is a curve that has blown up, and stayed so.
type Divergence struct {
	Metric string
	Step   float64
	// From and To are the early and the latest level of a loss that has exploded. They are 0 for a curve that is no longer finite.
	From, To float64
}

// Diverged returns the loss or headline that blew up first, or else a gradient norm that did. The headline may be nil.
func (l *Log) Diverged(headline *Panel) (first Divergence, found bool) {
	consider := func(d Divergence, holds bool) {
		if holds && (!found || d.Step < first.Step) {
			first, found = d, true
		}
	}
	var norms []*Metric
	for _, m := range l.metrics {
		stats := m.Series.Stats()
		hasGaps := stats.Count < m.Series.Len()
		if hasGaps && metricname.IsLoss(m.Name) {
			consider(l.lapsed(m.Name, m.Series, 1))
		}
		if hasGaps && metricname.RoleOf(m.Name) == metricname.GradientNorm {
			norms = append(norms, m)
		}
		if stats.Max.Value > explosion && isLossRole(metricname.RoleOf(m.Name)) {
			consider(l.exploded(m))
		}
	}
	for _, norm := range norms {
		if !found { // a loss says it more plainly
			consider(l.lostGradients(norm))
		}
	}
	if headline == nil || !l.Current(headline.Series).Lapsed() {
		return first, found
	}
	// EvoRL also writes null for an iteration in which no episode finished.
	if l.Repeats != Merged || !slices.ContainsFunc(l.metrics, l.isFiniteLoss) {
		consider(l.lapsed(headline.Name, headline.Series, 1))
	}
	return first, found
}

func isLossRole(role metricname.Role) bool {
	return role == metricname.TrainingLoss || role == metricname.HeldOutLoss || role == metricname.GameLoss
}

func (l *Log) isFiniteLoss(m *Metric) bool {
	current := l.Current(m.Series)
	return current.Stats().Count > 0 && !current.Lapsed() && metricname.IsLoss(m.Name)
}

// lapsed finds a last gap of at least so many points. It passes over one that is no longer
// than an earlier one, since null also stands for "no episode finished".
func (l *Log) lapsed(name string, whole *series.Series, fewest int) (Divergence, bool) {
	const lookBack = 2000
	s := l.Current(whole)
	step, ok := s.NonFiniteSince()
	if !ok {
		return Divergence{}, false
	}
	begins := s.Search(step)
	length := s.Len() - begins
	gap := 0
	for p := range s.From(max(begins-lookBack, 0)) {
		if p.Step >= step {
			break
		}
		gap++
		if series.Finite(p.Value) {
			gap = 0
		} else if gap >= length {
			return Divergence{}, false
		}
	}
	return Divergence{Metric: name, Step: step}, length >= fewest
}

// lostGradients allows for mixed precision, which skips a few steps whenever it tries a larger scale.
// A norm that was never finite may simply not be measured, so it counts only beside a loss of exactly 0.
func (l *Log) lostGradients(norm *Metric) (Divergence, bool) {
	const fewest = 5
	s := l.Current(norm.Series)
	if s.Stats().Count > 0 {
		return l.lapsed(norm.Name, norm.Series, fewest)
	}
	isZeroLoss := func(m *Metric) bool {
		stats := m.Series.Stats()
		return stats.Count >= fewest && stats.Last.Value == 0 && metricname.RoleOf(m.Name) == metricname.TrainingLoss
	}
	if s.Len() < fewest || l.PlaysAGame() || !slices.ContainsFunc(l.metrics, isZeroLoss) {
		return Divergence{}, false
	}
	return Divergence{Metric: norm.Name, Step: s.At(0).Step}, true
}

// A loss has exploded at so many times its early level, or 1 if that is more.
// A critic's loss grows with the square of the returns, and so has more room.
const (
	explosion       = 100
	explosionInGame = 100_000
)

func (l *Log) exploded(loss *Metric) (Divergence, bool) {
	const fewestLevels, calmed = 3, 30
	levels := l.Current(loss.Series).Levels(series.Median)
	levels = slices.DeleteFunc(levels, func(p series.Point) bool { return p.Value == 0 }) // as before learning starts
	if len(levels) <= fewestLevels {
		return Divergence{}, false
	}
	var early []float64
	for _, p := range levels[:max(len(levels)/10, 1)] {
		early = append(early, math.Abs(p.Value))
	}
	from := series.Median(early)
	scale := max(from, 1)
	limit := explosion * scale
	if l.PlaysAGame() {
		limit = explosionInGame * scale
	}
	// It ends only well below the limit, so that it does not come and go.
	first, beyond := len(levels), 0
	for first > 0 && levels[first-1].Value > limit/calmed {
		first--
		if levels[first].Value > limit {
			beyond++
		}
	}
	if beyond < fewestLevels {
		return Divergence{}, false
	}
	return Divergence{Metric: loss.Name, Step: levels[first].Step, From: from, To: levels[len(levels)-1].Value}, true
}

// PlaysAGame reports whether the run learns from rewards or against an adversary, so that its losses need not fall.
func (l *Log) PlaysAGame() bool {
	return slices.ContainsFunc(l.metrics, func(m *Metric) bool {
		role := metricname.RoleOf(m.Name)
		return role == metricname.GameLoss || role == metricname.Reward || role == metricname.Entropy
	})
}
