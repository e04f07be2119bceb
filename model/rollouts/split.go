package rollouts

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"

	"evoscope/model/curves"
	"evoscope/model/series"
)

// Split is training, or one set of held-out prompts. Its Tally is of all its rewards.
type Split struct {
	Tally
	Name string
	// Steps are in order, and there is at least one.
	Steps []*Step
	// Histories returns the course of each prompt, in order of first appearance.
	Histories func() []*History
}

func compareSplits(a, b string) int {
	rank := func(name string) int {
		if name == Train {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func splitsOf(steps []*Step) []*Split {
	byName := map[string]*Split{}
	for _, step := range steps {
		split := byName[step.Split]
		if split == nil {
			split = &Split{Name: step.Split}
			split.Histories = sync.OnceValue(split.histories)
			byName[step.Split] = split
		}
		split.Steps = append(split.Steps, step)
		split.merge(step.Tally)
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Split) int { return compareSplits(a.Name, b.Name) })
}

// Last returns the latest step.
func (s *Split) Last() *Step { return s.Steps[len(s.Steps)-1] }

// Nearest returns the index of the step that is nearest to a number.
func (s *Split) Nearest(number float64) int {
	at := sort.Search(len(s.Steps)-1, func(i int) bool { return float64(s.Steps[i].Number) >= number })
	if at > 0 && number-float64(s.Steps[at-1].Number) < float64(s.Steps[at].Number)-number {
		return at - 1
	}
	return at
}

// Unit returns what lengths are counted in.
func (s *Split) Unit() string {
	if s.Steps[0].basis.inTokens {
		return "tokens"
	}
	return "characters"
}

// Rewards returns the mean reward by step.
func (s *Split) Rewards() *series.Series { return s.curve((*Step).Mean) }

// FlatShares returns the share of flat groups, at the steps where some group has several rewards.
func (s *Split) FlatShares() *series.Series { return s.curve((*Step).FlatShare) }

// Curves returns the mean reward, and then the mean of each score, the mean length and the share of flat groups.
func (s *Split) Curves() []*curves.Panel {
	var panels []*curves.Panel
	add := func(name string, values *series.Series) {
		if s.Name != Train {
			name = s.Name + "/" + name
		}
		if values.Len() > 0 {
			panels = append(panels, &curves.Panel{Name: name, Series: values})
		}
	}
	add("reward", s.Rewards())
	names := map[string]bool{}
	for _, step := range s.Steps {
		for name := range step.scores {
			names[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		add("parts/"+name, s.curve(func(step *Step) float64 { return cmp.Or(step.scores[name], &Tally{}).Mean() }))
	}
	add("length_in_"+s.Unit(), s.curve(func(step *Step) float64 { return step.length.Mean() }))
	add("flat_groups", s.FlatShares())
	return panels
}

func (s *Split) curve(valueAt func(*Step) float64) *series.Series {
	values := new(series.Series)
	for _, step := range s.Steps {
		if value := valueAt(step); series.Finite(value) {
			values.Set(float64(step.Number), value)
		}
	}
	return values
}
