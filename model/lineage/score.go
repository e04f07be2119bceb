package lineage

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"evoscope/model/jsontree"
)

// MeanScore is the ScoreMetric where no program has the producer's own score.
const MeanScore = "mean"

// Ranking chooses what makes a program good. The zero value is the run's own score, higher first.
type Ranking struct {
	Metric   string
	Minimize bool
}

func (r Ranking) sign() float64 {
	if r.Minimize {
		return -1
	}
	return 1
}

// basis is what the run as a whole has shown about its metrics.
type basis struct {
	fields   map[*Field]bool // plain numbers already noted
	numeric  map[string]bool
	boolean  map[string]bool // the log prints these as numbers
	features map[string]bool
}

func newBasis() basis {
	return basis{fields: map[*Field]bool{}, numeric: map[string]bool{}, boolean: map[string]bool{}, features: map[string]bool{}}
}

// note learns from one evaluation, and reports whether scores may change as a result.
func (b *basis) note(ms Metrics, rules *Rules) (changed bool) {
	for _, m := range ms {
		switch {
		case m.Other == nil:
			if b.fields[m.Field] || rules.Judge(ms, "").NoResult {
				continue
			}
			changed = changed || (m.Name == rules.Score || m.Name == MeanScore) && !b.numeric[m.Name]
			b.fields[m.Field], b.numeric[m.Name] = true, true
		case m.Other.Kind == jsontree.Bool && !b.boolean[m.Name]:
			b.boolean[m.Name], changed = true, true
		case m.Other.Kind == jsontree.Object:
			for _, leaf := range m.Other.Leaves("/") {
				if leaf.Kind == jsontree.Number {
					b.numeric[m.Name+"/"+leaf.Key] = true
				}
			}
		}
	}
	return changed
}

// Ranking returns the ranking in use.
func (r *Run) Ranking() Ranking { return r.ranking }

// Rank changes the ranking, as of the next Settle.
func (r *Run) Rank(ranking Ranking) {
	r.stale = r.stale || ranking != r.ranking
	r.ranking = ranking
}

// ScoreMetric returns the name of the metric that is the score, or MeanScore.
func (r *Run) ScoreMetric() string {
	switch {
	case r.ranking.Metric != "":
		return r.ranking.Metric
	case r.basis.numeric[r.rules.Score]:
		return r.rules.Score
	}
	return MeanScore
}

func (r *Run) usesMean() bool {
	if r.ranking.Metric == "" {
		return !r.basis.numeric[r.rules.Score]
	}
	return r.ranking.Metric == MeanScore && !r.basis.numeric[MeanScore]
}

// Provisional reports whether the score is a mean that may include feature
// dimensions, because no checkpoint has named them.
func (r *Run) Provisional() bool {
	return r.usesMean() && len(r.basis.features) == 0 && len(r.basis.numeric) > 0
}

// MetricNames returns the names of all numeric metrics, sorted.
func (r *Run) MetricNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.basis.numeric)), func(name string) bool { return r.basis.boolean[name] })
}

// MeanOf returns the metrics that go into a program's score when that is a mean.
func (r *Run) MeanOf(p *Program) []string {
	var names []string
	for _, m := range p.Metrics {
		if r.usesMean() && !p.crashed && r.counts(p, m) {
			names = append(names, m.Name)
		}
	}
	return names
}

// Evaluation returns a program's metrics, with booleans that the log printed as numbers restored.
func (r *Run) Evaluation(p *Program) Metrics {
	if !p.Rounded || len(r.basis.boolean) == 0 {
		return p.Metrics
	}
	restored := slices.Clone(p.Metrics)
	for i, m := range restored {
		if m.Other == nil && r.basis.boolean[m.Name] && (m.Number == 0 || m.Number == 1) {
			truth := jsontree.Value{Kind: jsontree.Bool, Text: strconv.FormatBool(m.Number == 1)}
			restored[i] = Metric{Field: &Field{Name: m.Name, Other: &truth}}
		}
	}
	return restored
}

func (r *Run) counts(p *Program, m Metric) bool {
	return m.Other == nil && finite(m.Number) && !r.basis.features[m.Name] && (!p.Rounded || !r.basis.boolean[m.Name])
}

// scorer returns a function that scores resolved programs as things stand.
func (r *Run) scorer() func(*Program) {
	if r.usesMean() {
		return r.scoreByMean
	}
	name := r.ScoreMetric()
	boolean := r.basis.boolean[name]
	return func(p *Program) {
		if p.Score = p.Number(name); p.Rounded && boolean {
			p.Score = math.NaN()
		}
		p.coarse = round4(p.Score)
	}
}

func (r *Run) scoreByMean(p *Program) {
	sum, coarse, count := 0.0, 0.0, 0.0
	for _, m := range p.Metrics {
		if !p.crashed && r.counts(p, m) {
			sum, coarse, count = sum+m.Number, coarse+round4(m.Number), count+1
		}
	}
	p.Score, p.coarse = sum/count, round4(coarse/count) // NaN if there are none
}

// Advantage returns how much better a's score is than b's, or NaN if either has
// none. If either is known only from the log, they compare at four decimals.
func (r *Run) Advantage(a, b *Program) float64 {
	if a == nil || b == nil || !a.Scored() || !b.Scored() {
		return math.NaN()
	}
	difference := a.Score - b.Score
	if a.Rounded || b.Rounded {
		difference = round4(a.coarse - b.coarse)
	}
	if r.ranking.Minimize && difference != 0 {
		return -difference
	}
	return difference
}

// roundingReach is a gap between scores that no rounding can close.
const roundingReach = 1e-3

// beats reports whether p takes the lead from best, which came earlier and may be nil.
func (r *Run) beats(p, best *Program) bool {
	if best == nil || !best.ranked() || !p.ranked() {
		return p.ranked()
	}
	if gap := p.Score - best.Score; math.Abs(gap) > roundingReach {
		return gap > 0 != r.ranking.Minimize
	}
	advantage := r.Advantage(p, best)
	return advantage > 0 || advantage == 0 && best.Migrant && !p.Migrant
}

// round4 rounds as Python's "%.4f" does: by the exact binary value.
func round4(f float64) float64 {
	if !finite(f) {
		return f
	}
	if scaled := f * 1e4; math.Abs(scaled) < 1e9 && math.Abs(scaled-math.Round(scaled)) < 0.49 {
		return math.Round(scaled)/1e4 + 0 // far from a tie, so the quick way is exact
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', 4, 64), 64)
	return rounded
}
