package report

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/model/failure"
	"evoscope/model/format"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/metricname"
)

// Suspicion is the evidence that the best is not what it seems. The zero value is none.
type Suspicion struct {
	// Evidence states what the files show, and Advice what would put it right, or is "".
	Evidence, Advice string
	// Ranking is the one that would be right, or zero. Instead is the best sound program, or nil.
	Ranking lineage.Ranking
	Instead *Program
}

// Alert joins the evidence and the advice. It has no text if there is no suspicion.
func (s Suspicion) Alert() Alert {
	if s.Advice == "" {
		return SuspectBest.raise(Warning, s.Evidence)
	}
	return SuspectBest.raise(Warning, s.Evidence+"; "+s.Advice)
}

// SuspicionOf judges the best of a start. It passes over the start only if the best is unsound.
func SuspicionOf(start *lineage.Start) Suspicion {
	best := start.CurrentBest()
	if best == nil {
		return Suspicion{}
	}
	checks := checks{start: start, varies: map[string]bool{}}
	if flaw := checks.flawOf(best); flaw != "" {
		return unsoundBest(checks, flaw)
	}
	if start.Run().Ranking() != (lineage.Ranking{}) || start.ScoreMetric() != lineage.MeanScore {
		return Suspicion{} // somebody chose this score, and is taken at their word
	}
	return misleadingMean(MovementTo(best))
}

// checks are the metrics by which a start's evaluator marks a program as invalid.
type checks struct {
	start  *lineage.Start
	varies map[string]bool
}

// everPassed reports whether any program has more than 0 for a metric. One that none has says nothing against the best.
func (c checks) everPassed(name string) bool {
	if _, known := c.varies[name]; !known {
		c.varies[name] = slices.ContainsFunc(c.start.Programs, func(p *lineage.Program) bool {
			return slices.ContainsFunc(p.Metrics.Value().Leaves("/"), func(leaf jsontree.Value) bool { return leaf.Key == name && !isFalse(leaf) })
		})
	}
	return c.varies[name]
}

// flawOf says how a program failed or is marked as invalid, or is "".
func (c checks) flawOf(p *lineage.Program) string {
	if p.Failed() {
		return "failed its evaluation"
	}
	for _, m := range p.Metrics {
		if m.Other != nil && m.Other.Kind == jsontree.Object {
			for _, leaf := range m.Other.Leaves("/") {
				if isFalse(leaf) && metricname.IsValidity(leaf.Key) && c.everPassed(m.Name+"/"+leaf.Key) {
					return "has " + m.Name + "/" + leaf.Key + " = " + leaf.Text
				}
			}
		} else if (m.Other != nil || m.Number == 0) && isFalse(m.Value()) && marksInvalid(m.Name, p.Start.Seed) && c.everPassed(m.Name) {
			return "has " + m.Name + " = " + strings.TrimSuffix(m.Value().Text, ".0")
		}
	}
	return ""
}

func isFalse(v jsontree.Value) bool {
	return v.Kind == jsontree.Bool && v.Text == "false" || v.Kind == jsontree.Number && v.Float() == 0
}

// marksInvalid reports whether a 0 or a false for a metric is a verdict against a program.
func marksInvalid(name string, seed *lineage.Program) bool {
	if metricname.IsValidity(name) {
		return true
	}
	return seed != nil && metricname.IsPass(name) && slices.ContainsFunc(seed.Metrics, func(m lineage.Metric) bool {
		return m.Name == name && (m.Number > 0 || m.Other != nil && m.Other.Text == "true")
	})
}

func unsoundBest(c checks, flaw string) Suspicion {
	const longestCause = 80
	start := c.start
	best := start.CurrentBest()
	suspicion := Suspicion{Evidence: "the best, " + best.Label() + ", " + flaw}
	if cause := best.Failure(); cause != "" {
		suspicion.Evidence += " (" + failure.Clip(cause, longestCause) + ")"
	}
	var sound *lineage.Program
	for _, p := range start.Programs {
		isRival := p.Scored() && !p.Migrant && !p.Abandoned && (sound == nil || start.Run().Advantage(p, sound) > 0)
		if isRival && c.flawOf(p) == "" && p.Detail().Unranked == "" {
			sound = p
		}
	}
	if sound != nil {
		suspicion.Instead = programOf(sound)
		suspicion.Advice = fmt.Sprintf("the best that passed is %s, %s", sound.Label(), format.Score(sound.Score))
	}
	return suspicion
}

// misleadingMean finds a mean that rose mostly because faults did, or although the evaluator's own overall score fell.
func misleadingMean(m Movement) Suspicion {
	const materialFall = 0.02
	if !(m.To.Score > m.From.Score) {
		return Suspicion{}
	}
	var rose, faults []Moved
	for _, moved := range m.Metrics {
		if moved.InMean > 0 {
			rose = append(rose, moved)
		}
		// Below zero, a loss is one that the evaluator has already turned round.
		if moved.InMean > 0 && moved.ShouldFall && moved.To > 0 {
			faults = append(faults, moved)
		}
	}
	overall, hasOverall := m.overall()
	overallFell := hasOverall && overall.Change < -materialFall*max(overall.From, -overall.From)
	var suspicion Suspicion
	switch {
	case overallFell && len(rose) > 0:
		suspicion.Evidence = fmt.Sprintf("%s fell from %s to %s; the mean rose because %s did",
			overall.Metric, brief(overall.From), brief(overall.To), describeRises(m.Drivers()))
	case sumInMean(faults) > sumInMean(rose)/2:
		suspicion.Evidence = "the mean rose mostly because " + describeRises(faults[:min(len(faults), 2)]) + " did, where lower looks better"
	default:
		return Suspicion{}
	}
	if hasOverall {
		suspicion.Ranking = lineage.Ranking{Metric: overall.Metric}
		suspicion.Advice = "try --score " + format.ShellWord(overall.Metric)
	} else {
		suspicion.Ranking = lineage.Ranking{Metric: faults[0].Metric, Minimize: true}
		suspicion.Advice = "try --score " + format.ShellWord(faults[0].Metric) + " --minimize"
	}
	return suspicion
}

// overall returns the metric whose name says most plainly that it sums up the others.
func (m Movement) overall() (Moved, bool) {
	for _, name := range metricname.Overall {
		if i := slices.IndexFunc(m.Metrics, func(moved Moved) bool { return strings.EqualFold(moved.Metric, name) }); i >= 0 {
			return m.Metrics[i], true
		}
	}
	return Moved{}, false
}

func describeRises(metrics []Moved) string {
	rises := make([]string, len(metrics))
	for i, moved := range metrics {
		rises[i] = fmt.Sprintf("%s (%s → %s)", moved.Metric, brief(moved.From), brief(moved.To))
	}
	return strings.Join(rises, " and ")
}

// brief writes a number for a sentence.
func brief(value float64) string {
	if value >= 1e4 || value <= -1e4 {
		return format.Short(value)
	}
	return fmt.Sprintf("%.4g", value)
}
