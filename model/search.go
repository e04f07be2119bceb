package model

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"evoscope/model/lineage"
	"evoscope/model/parallel"
	"evoscope/model/pattern"
	"evoscope/model/rounds"
)

// Subject is something that has text: a program, or an attempt.
type Subject struct {
	Lineage *lineage.Run
	Program *lineage.Program
	// Lost is set if Program only stands in for a try that gave none.
	Lost    *lineage.Lost
	Attempt *rounds.Attempt
}

// ID returns the id by which commands know it.
func (s Subject) ID() string {
	if s.Attempt != nil {
		return s.Attempt.ID()
	}
	return s.Program.ID
}

// Label names it briefly.
func (s Subject) Label() string {
	if s.Attempt != nil {
		return s.Attempt.ID()
	}
	return s.Program.Label()
}

// Step returns its iteration or round, or lineage.Unknown.
func (s Subject) Step() int {
	if s.Attempt != nil {
		return s.Attempt.Round
	}
	return s.Program.Iteration
}

// Score returns a program's score, and NaN for an attempt.
func (s Subject) Score() float64 {
	if s.Attempt != nil {
		return math.NaN()
	}
	return s.Program.Score
}

// Try returns a program as a try, which it is only if it is a Transition.
func (s Subject) Try() lineage.Try { return lineage.Try{Program: s.Program, Lost: s.Lost} }

// Outcome says how a try fared, in the words of the breakdown. It is "" for anything else, such as a seed.
func (s Subject) Outcome() string {
	if s.Program == nil {
		return ""
	}
	return s.Try().Result()
}

// subjectsOf returns a start's programs, and among them in order of time the tries that gave none but left some text.
func subjectsOf(start *lineage.Start) []Subject {
	lost := slices.DeleteFunc(start.Tries(), func(try lineage.Try) bool { return try.Lost == nil || !try.HasTexts() })
	subjects := make([]Subject, 0, len(start.Programs)+len(lost))
	for _, p := range start.Programs {
		subjects = append(subjects, Subject{Lineage: start.Run(), Program: p})
	}
	for _, try := range lost {
		subjects = append(subjects, Subject{Lineage: start.Run(), Program: try.Program, Lost: try.Lost})
	}
	slices.SortStableFunc(subjects, func(a, b Subject) int { return cmp.Compare(a.Program.Time, b.Program.Time) })
	return subjects
}

// Passing keeps the programs that pass a filter, which may be nil, and all other subjects.
func Passing(subjects []Subject, filter lineage.Filter) []Subject {
	return slices.DeleteFunc(subjects, func(s Subject) bool { return filter != nil && s.Program != nil && !filter(s.Program) })
}

// Tally counts some subjects, and how those that are tries fared.
type Tally struct {
	Subjects, Tries, NewBests int
	Outcomes                  map[string]int
}

// Add counts one more. Only the run's owner may call it.
func (t *Tally) Add(s Subject) {
	t.Subjects++
	outcome := s.Outcome()
	if outcome == "" {
		return
	}
	if t.Outcomes == nil {
		t.Outcomes = map[string]int{}
	}
	t.Outcomes[outcome]++
	t.Tries++
	if s.Program.NewBest {
		t.NewBests++
	}
}

// Found is the result of searching one subject.
type Found struct {
	Subject
	Hits []pattern.Hit
	// Err says why some of its text could not be read.
	Err error
	// Done counts the subjects searched so far.
	Done int
}

// Search yields a result for every subject, in order, reading their text from
// disk on several cores. The subjects are of one run. Any goroutine may call it.
func Search(ctx context.Context, subjects []Subject, query *pattern.Pattern, in pattern.Parts) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		s := searcher{query: query, in: in}
		// Batches grow, so that the first hit comes soon and the rest cheaply.
		const smallest, largest = 16, 1024
		for done := 0; done < len(subjects); {
			batch := make([]Found, min(max(done, smallest), largest, len(subjects)-done))
			for i := range batch {
				batch[i] = Found{Subject: subjects[done+i], Done: done + i + 1}
			}
			s.search(ctx, batch)
			for _, found := range batch {
				if ctx.Err() != nil || !yield(found) {
					return
				}
			}
			done += len(batch)
		}
	}
}

type searcher struct {
	query *pattern.Pattern
	in    pattern.Parts
	skim  *lineage.Skim
}

func (s *searcher) search(ctx context.Context, batch []Found) {
	var programs []*lineage.Program
	var tries []*Found
	for i := range batch {
		found := &batch[i]
		switch {
		case ctx.Err() != nil:
			return
		case found.Attempt != nil: // one at a time, since a problem's attempts share one large file
			transcript, err := found.Attempt.Transcript()
			found.Hits, found.Err = transcript.Search(s.query, s.in), err
		default:
			programs = append(programs, found.Program)
			tries = append(tries, found)
		}
	}
	if len(tries) == 0 {
		return
	}
	if s.skim == nil {
		s.skim = tries[0].Lineage.Skim(s.query)
	}
	mayMatch := s.skim.MayMatch(ctx, programs)
	parallel.Each(ctx, len(tries), func(_, i int) {
		if found := tries[i]; mayMatch[i] {
			found.Hits, found.Err = found.Lineage.Search(found.Try(), s.query, s.in)
		}
	})
}
