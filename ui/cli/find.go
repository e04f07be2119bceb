package cli

import (
	"errors"
	"fmt"

	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
	"evoscope/ui/internal/words"
)

const mostCandidates = 30

// ambiguous lists what a name could mean.
func ambiguous[T *lineage.Program | *rounds.Attempt](name string, candidates []T, describe func(T) string) error {
	list := ""
	for _, candidate := range candidates[:min(len(candidates), mostCandidates)] {
		list += "\n  " + describe(candidate)
	}
	if len(candidates) > mostCandidates {
		list += fmt.Sprintf("\n  and %d more", len(candidates)-mostCandidates)
	}
	return usagef("%q could be any of:%s", name, list)
}

func findProgram(start *lineage.Start, name string) (*lineage.Program, error) {
	p, err := start.Find(name)
	if several := new(lineage.AmbiguousError); errors.As(err, &several) {
		return nil, ambiguous(name, several.Candidates, func(p *lineage.Program) string {
			return fmt.Sprintf("%s  %s  score %s  start %d  %s", p.ID, p.Label(), format.Score(p.Score), p.Start.Number, format.Clock(p.Time, "2006-01-02 15:04:05"))
		})
	}
	switch {
	case err != nil && name == "best":
		return nil, errors.New("no program has a score, so none is best")
	case err != nil && (name == "seed" || name == "initial"):
		return nil, errors.New("the initial program of this start is not known")
	case err != nil:
		return nil, fmt.Errorf("%w: give best, initial, @N for an iteration that gave a program, or the start of an id", err)
	}
	return p, nil
}

func findAttempts(study *rounds.Study, name string) ([]*rounds.Attempt, error) {
	found := study.Find(name)
	if len(found) == 0 {
		return nil, fmt.Errorf("no attempt is %q: ids look like p3-t0-b1-r2, for problem, pass, branch and round; 'evoscope lineage' lists them", name)
	}
	return found, nil
}

func findAttempt(study *rounds.Study, name string) (*rounds.Attempt, error) {
	found, err := findAttempts(study, name)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, ambiguous(name, found, func(a *rounds.Attempt) string { return a.ID() + "  " + words.Answer(a) })
	}
	return found[0], nil
}
