package samples

import (
	"context"
	"slices"
	"sync"
	"time"

	"evoscope/model/curves"
	"evoscope/model/format"
	"evoscope/model/pattern"
	"evoscope/model/rollouts"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
)

// search looks for one habit, and keeps up with the run: a step is read once, unless it changes.
type search struct {
	habit    *habit
	cancel   context.CancelFunc
	findings kit.Memo[findingsKey, findings]

	mu      sync.Mutex // guards the rest, which the searching goroutine writes
	results map[*rollouts.Step]rollouts.Searched
	version int
	running bool
}

type findingsKey struct {
	split   *rollouts.Split
	version int
}

// findings is what a search has found in a split so far.
type findings struct {
	matches []*rollouts.Rollout
	lines   []plots.Line
	status  string
	done    bool
}

func newSearch(h *habit) *search {
	return &search{habit: h, cancel: func() {}, results: map[*rollouts.Step]rollouts.Searched{}}
}

func (s *search) in(tasks *kit.Tasks, split *rollouts.Split) findings {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.findings.Get(findingsKey{split, s.version}, func() findings { return s.gather(split) })
	if !found.done && !s.running {
		known := s.results
		s.results = map[*rollouts.Step]rollouts.Searched{} // without the steps that have been replaced
		var missing []*rollouts.Step
		for _, step := range split.Steps {
			if result, ok := known[step]; ok {
				s.results[step] = result
			} else {
				missing = append(missing, step)
			}
		}
		s.running = true
		s.cancel = tasks.Go(func(ctx context.Context) { s.run(ctx, missing, tasks.Wake) })
	}
	return found
}

func (s *search) run(ctx context.Context, steps []*rollouts.Step, wake func()) {
	const between = 50 * time.Millisecond
	var next time.Time
	for result := range rollouts.Search(ctx, steps, s.habit.query, s.habit.in) {
		isDue := time.Now().After(next)
		s.mu.Lock()
		s.results[result.Step] = result
		if isDue {
			s.version++
		}
		s.mu.Unlock()
		if isDue {
			next = time.Now().Add(between)
			wake()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = false
	s.version++
}

func (s *search) gather(split *rollouts.Split) (found findings) {
	shares := &curves.Panel{Name: "share that match", Series: new(series.Series)}
	searched, unread := 0, 0
	for _, step := range split.Steps {
		result, ok := s.results[step]
		if !ok {
			continue
		}
		searched++
		unread += result.Unread
		if share := result.Share(); series.Finite(share) {
			shares.Series.Set(float64(step.Number), share)
		}
		for _, match := range result.Matches {
			found.matches = append(found.matches, match.Rollout)
		}
	}
	found.done = searched == len(split.Steps)
	found.lines = []plots.Line{{Members: []plots.Member{{Panels: []*curves.Panel{shares, {Name: "reward", Series: split.Rewards()}}, Shares: true}}}}
	found.status = format.Count(len(found.matches)) + " found"
	if len(split.Steps) == 1 {
		found.status += " among " + format.Plural(len(split.Last().Rollouts), "sample")
	} else if len(found.matches) > 0 {
		found.status += ", the first at step " + format.Count(found.matches[0].Step)
	}
	if !found.done {
		found.status += ", searching " + format.Percent(float64(searched)/float64(len(split.Steps)))
	}
	if unread > 0 {
		found.status += ", " + format.Count(unread) + " unreadable"
	}
	return found
}

// hitOf returns the match in a rollout, preferring the completion's.
func (s *search) hitOf(r *rollouts.Rollout) pattern.Hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	matches := s.results[r.Group.Step].Matches
	at, found := slices.BinarySearchFunc(matches, r.Number, func(m rollouts.Match, number int) int { return m.Number - number })
	if !found {
		return pattern.Hit{}
	}
	return matches[at].Hits[len(matches[at].Hits)-1]
}
