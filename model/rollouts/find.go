package rollouts

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"evoscope/model/format"
)

// Find returns the rollout that a name stands for: an id such as s12-7, or best or worst. Those two
// are of the latest step, unless a step or a group comes first, as in s12-best or s12-g3-worst.
func (s *Set) Find(name string) (*Rollout, error) {
	for _, step := range s.steps {
		if rest, ok := strings.CutPrefix(name, step.ID()+"-"); ok {
			if r := step.find(rest); r != nil {
				return r, nil
			}
			return nil, fmt.Errorf("no rollout is %q: step %d has %s and %s", name, step.Number,
				format.Plural(len(step.Rollouts), "sample"), format.Plural(len(step.Groups), "group"))
		}
	}
	if len(s.splits) == 0 {
		return nil, errors.New("the run has no rollouts")
	}
	last := s.splits[0].Last()
	if name == "best" || name == "worst" {
		return last.find(name), nil
	}
	return nil, fmt.Errorf("no rollout is %q: give an id such as %[2]s-1, for a step and a sample, or %[2]s-best, or %[2]s-g1-worst for a group", name, last.ID())
}

func (s *Step) find(name string) *Rollout {
	among := &Group{Tally: s.Tally, Rollouts: s.Rollouts}
	for _, group := range s.Groups {
		if rest, ok := strings.CutPrefix(name, "g"+strconv.Itoa(group.Number)+"-"); ok {
			among, name = group, rest
			break
		}
	}
	switch name {
	case "best":
		return among.Best()
	case "worst":
		return among.Worst()
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(among.Rollouts) {
		return among.Rollouts[n-1]
	}
	return nil
}
