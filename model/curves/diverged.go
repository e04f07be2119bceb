package curves

import (
	"slices"

	"evoscope/model/metricname"
	"evoscope/model/series"
)

// Divergence is a curve that was finite, and has not been since a step.
type Divergence struct {
	Metric string
	Step   float64
}

// Diverged returns the loss or headline that first turned non-finite and has stayed so. The headline may be nil.
func (l *Log) Diverged(headline *Panel) (first Divergence, found bool) {
	consider := func(name string, s *series.Series) {
		if step, ok := divergedAt(l.Current(s)); ok && (!found || step < first.Step) {
			first, found = Divergence{name, step}, true
		}
	}
	for _, m := range l.metrics {
		if m.Series.Stats().Count < m.Series.Len() && metricname.IsLoss(m.Name) {
			consider(m.Name, m.Series)
		}
	}
	if headline == nil || !l.Current(headline.Series).Lapsed() {
		return first, found
	}
	// EvoRL also writes null for an iteration in which no episode finished.
	if l.Repeats != Merged || !slices.ContainsFunc(l.metrics, l.isFiniteLoss) {
		consider(headline.Name, headline.Series)
	}
	return first, found
}

func (l *Log) isFiniteLoss(m *Metric) bool {
	current := l.Current(m.Series)
	return current.Stats().Count > 0 && !current.Lapsed() && metricname.IsLoss(m.Name)
}

// divergedAt passes over a last gap that is no longer than an earlier one, since
// null also stands for "no episode finished".
func divergedAt(s *series.Series) (step float64, ok bool) {
	const lookBack = 2000
	step, ok = s.NonFiniteSince()
	if !ok {
		return 0, false
	}
	begins := s.Search(step)
	gap := 0
	for p := range s.From(max(begins-lookBack, 0)) {
		if p.Step >= step {
			break
		}
		gap++
		if series.Finite(p.Value) {
			gap = 0
		} else if gap >= s.Len()-begins {
			return 0, false
		}
	}
	return step, true
}
