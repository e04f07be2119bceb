package curves

import "evoscope/model/series"

// Divergence is a curve that was finite, and has not been since a step.
type Divergence struct {
	Metric string
	Step   float64
}

// Diverged reports whether the headline, which may be nil, or a loss has turned non-finite and stayed so.
func (l *Log) Diverged(headline *Panel) (Divergence, bool) {
	if headline != nil {
		if step, ok := divergedAt(l.Current(headline.Series)); ok {
			return Divergence{headline.Name, step}, true
		}
	}
	for _, m := range l.metrics {
		if m.Series.Stats().Count == m.Series.Len() || !IsLoss(m.Name) {
			continue
		}
		if step, ok := divergedAt(l.Current(m.Series)); ok {
			return Divergence{m.Name, step}, true
		}
	}
	return Divergence{}, false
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
