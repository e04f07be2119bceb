package lineage

import (
	"math"
	"slices"
	"sort"
)

// Count returns how many programs had an outcome.
func (s *Start) Count(o Outcome) int { return s.tally[o] }

// Failed returns the number of iterations that gave no program.
func (s *Start) Failed() (count int) {
	for _, l := range s.launches {
		count += len(l.Failures)
	}
	return count
}

// Iterations returns how many iterations are on record, failed ones included.
func (s *Start) Iterations() int { return len(s.Programs) - s.tally[NoOutcome] + s.Failed() }

// Share is one line of the breakdown of iterations.
type Share struct {
	Name  string
	Count int
	// Outcome is NoOutcome for the iterations that gave no program.
	Outcome Outcome
}

// Breakdown divides the iterations on record by what came of them.
func (s *Start) Breakdown() []Share {
	var shares []Share
	for o := Improved; o < outcomes; o++ {
		shares = append(shares, Share{o.String(), s.tally[o], o})
	}
	return append(shares, Share{Name: "no usable response", Count: s.Failed()})
}

// Logged reports whether a log covers the start. Without one, failed iterations are not known.
func (s *Start) Logged() bool { return len(s.launches) > 0 }

// Iteration returns the iteration that the start has reached. After a resume from
// an earlier checkpoint that is lower than the highest.
func (s *Start) Iteration() int {
	highest := s.highest()
	for _, l := range slices.Backward(s.launches) {
		if !l.worked {
			continue
		}
		if len(s.launches) > 1 && l.last+l.zone >= s.lastActive()-60 {
			return l.iteration
		}
		highest = max(highest, l.iteration)
	}
	return highest
}

// SinceBest returns how many iterations have passed since the best was found.
func (s *Start) SinceBest() int {
	best := s.Best()
	if best == nil {
		return 0
	}
	if len(s.launches) <= 1 && s.Number > 0 {
		return max(s.Iteration()-best.Place(), 0)
	}
	// Numbers repeat after a resume, so count instead.
	count := s.failedSince(best.Time)
	for _, p := range s.Programs[s.Index(best)+1:] {
		if p.Transition() {
			count++
		}
	}
	return count
}

func (s *Start) failedSince(time float64) (count int) {
	for _, l := range s.launches {
		count += len(l.Failures) - sort.Search(len(l.Failures), func(i int) bool { return l.Failures[i].Time+l.zone > time })
	}
	return count
}

// Failing returns how many of the latest iterations failed in a row, and why the
// last one did. A few in a row are normal, and count as none.
func (s *Start) Failing() (count int, cause string) {
	const alarming = 5
	lastGood, latest := math.Inf(-1), math.Inf(-1)
	for _, p := range slices.Backward(s.Programs) {
		if p.Outcome == EvaluationFailed {
			if count++; cause == "" {
				cause, latest = s.run.Cause(p), p.Time
			}
		} else if p.Transition() {
			lastGood = p.Time
			break
		}
	}
	count += s.failedSince(lastGood)
	for _, l := range s.launches {
		if n := len(l.Failures); n > 0 && l.Failures[n-1].Time+l.zone > latest {
			cause, latest = l.Failures[n-1].Cause, l.Failures[n-1].Time+l.zone
		}
	}
	if count < alarming && (count < 3 || count < s.Iterations()) {
		return 0, ""
	}
	return count, cause
}

// Cause says why a program's evaluation failed, as fully as is known.
func (r *Run) Cause(p *Program) string {
	if crash := r.Crash(p); crash != "" && p.Metrics.Crashed() {
		return "evaluation crashed: " + crash
	}
	return p.Failure()
}

// Finished reports whether the latest launch ran to its end.
func (r *Run) Finished() bool {
	if n := len(r.All.launches); n > 0 {
		return r.All.launches[n-1].Finished
	}
	return r.finalBest != nil && len(r.order) > 0 && r.finalBest.SavedAt >= r.order[len(r.order)-1].Time
}

// Noise is how far the scores of identical programs lie apart.
type Noise struct {
	// Spread is the widest gap between two scores of the same code.
	Spread float64
	// Repeats is the number of scored programs whose code had been evaluated before.
	Repeats int
}

// Noise measures the evaluator by the programs that it saw more than once.
func (s *Start) Noise() Noise {
	var noise Noise
	if s.Number == 0 {
		for _, start := range s.run.Starts {
			part := start.Noise()
			noise = Noise{max(noise.Spread, part.Spread), noise.Repeats + part.Repeats}
		}
		return noise
	}
	if s.noiseAt == s.run.version {
		return s.noise
	}
	type ends struct{ worst, best *Program }
	groups := map[*Program]ends{}
	for _, p := range s.twins {
		if !p.Scored() {
			continue
		}
		group, seen := groups[p.Twin]
		if !seen {
			if group = (ends{p.Twin, p.Twin}); !p.Twin.Scored() {
				groups[p.Twin] = ends{p, p}
				continue
			}
		}
		if s.run.Advantage(p, group.best) > 0 {
			group.best = p
		}
		if s.run.Advantage(p, group.worst) < 0 {
			group.worst = p
		}
		groups[p.Twin] = group
		noise = Noise{max(noise.Spread, s.run.Advantage(group.best, group.worst)), noise.Repeats + 1}
	}
	s.noise, s.noiseAt = noise, s.run.version
	return noise
}

// WithinNoise reports whether p is a new best by no more than identical programs differ.
func (p *Program) WithinNoise() bool {
	return p.NewBest && p.Start.run.Advantage(p, p.BestBefore) <= p.Start.Noise().Spread
}
