package lineage

import (
	"cmp"
	"math"
	"slices"
)

// Try is one iteration's work, whether or not it gave a program.
type Try struct {
	// Program stands in for a try that gave none. It then has what the files tell of its parent,
	// iteration, island and cost, so that filters apply, and is no part of the run.
	*Program
	// Lost is nil if the try gave a program.
	Lost *Lost
}

// Lost says why a try gave no program.
type Lost struct {
	Failure
	Rejected bool
}

// Result says what came of a try, in the words of Breakdown.
func (t Try) Result() string {
	switch {
	case t.Lost == nil || t.Lost.Evaluated && !t.Lost.Rejected:
		return t.Outcome.String()
	case t.Lost.Rejected:
		return "rejected"
	}
	return "no usable response"
}

// Cause says in a short line why a try failed or was rejected, or is "".
func (t Try) Cause() string {
	if t.Lost != nil {
		return t.Start.run.causes.Of(t.Lost.Cause).Brief
	}
	return t.Failure()
}

// HasTexts reports whether a store may have its texts.
func (t Try) HasTexts() bool { return t.Lost == nil || t.Lost.loadable() != nil }

func (f *Failure) loadable() *Fact {
	if f.Proposal == nil || f.Proposal.Source == nil || f.Proposal.Source.Store == nil {
		return nil
	}
	return f.Proposal
}

// Tries returns the start's iterations on record, by start and then in order of time.
func (s *Start) Tries() []Try {
	tries := make([]Try, 0, s.recorded())
	for _, p := range s.Programs {
		if p.Transition() {
			tries = append(tries, Try{Program: p})
		}
	}
	echoed := map[echo]bool{}
	for _, e := range s.echoes() {
		echoed[e] = true
	}
	for _, l := range s.launches {
		for i, failure := range l.Failures {
			if !echoed[echo{l, int32(i)}] {
				tries = append(tries, s.lostTry(l, Lost{Failure: failure}))
			}
		}
		for _, rejection := range l.Rejections {
			tries = append(tries, s.lostTry(l, Lost{Failure: rejection, Rejected: true}))
		}
	}
	slices.SortStableFunc(tries, func(a, b Try) int {
		return cmp.Or(a.Start.Number-b.Start.Number, cmp.Compare(a.Time, b.Time), a.Iteration-b.Iteration)
	})
	return tries
}

func (s *Start) lostTry(l *launch, lost Lost) Try {
	p := &Program{
		Start: cmp.Or(l.start, s), Origin: l.source.Origin, Time: lost.Time + l.zone, Score: math.NaN(), Gain: math.NaN(),
		Iteration: int(lost.Iteration), Generation: Unknown, Island: Unknown, Outcome: EvaluationFailed,
	}
	if lost.Rejected {
		p.Outcome = NotCompared
	}
	if fact := lost.Proposal; fact != nil {
		p.ID = fact.ID
		p.Parent = s.run.programs[fact.Parent]
		p.Island = int(fact.Island)
		p.facts = fact
	}
	return Try{Program: p, Lost: &lost}
}

// ChangeOf loads what a try changed, or would have. Any goroutine may call it.
func (r *Run) ChangeOf(t Try) Change {
	if t.Lost == nil {
		return r.Change(t.Program)
	}
	c := Change{Language: t.Lost.Detail().Language, producerDecides: true}
	if !t.HasTexts() {
		return c
	}
	record, err := r.load(t.Lost.Proposal)
	if err != nil {
		c.Err = err
		c.Code.Err = err
		return c
	}
	c.Exchange = record.Exchange
	c.Components = record.Components
	c.Raw = record.Raw
	c.addArtifacts(record.Artifacts)
	c.Edits = r.rules.Edits(c.Exchange)
	if record.Code != "" {
		c.Code = Code{Text: record.Code, From: Recorded}
	}
	if t.Parent != nil {
		c.Parent, c.ParentCode = t.Parent, r.Code(t.Parent)
	}
	return c
}
