package ideas

import (
	"cmp"
	"math"
	"slices"

	"evoscope/model/failure"
	"evoscope/model/lineage"
)

// Ledger is what came of each idea.
type Ledger struct {
	// Entries are the most tried first.
	Entries []Entry
	// Tries counts all that the filter let through, of which some are Ungrouped, and some of those Unchanged or Textless.
	Tries, Ungrouped, Unchanged, Textless int
}

// Entry is what came of one idea. Its Tries are those that the filter let through.
type Entry struct {
	Idea
	Improved, Failed, Rejected, NewBests int
	// Cause is the commonest of the failures, and FailedByCause counts those.
	Cause         string
	FailedByCause int
	// Gain is how far its new bests raised the best score.
	Gain float64
	// Best is its try with the best score, or nil if none has one.
	Best *lineage.Program
	// Dollars is NaN if none are recorded.
	Dollars     float64
	Tokens      int
	First, Last int
	Islands     []int
	// CameBack is true if a try brought the idea anew, although one of its ancestors had had it.
	CameBack bool
}

// Ledger counts the tries that pass a filter, which may be nil. Only the run's owner may call it.
func (g Grouping) Ledger(filter lineage.Filter) Ledger {
	passing := func(tries []lineage.Try) []lineage.Try {
		if filter == nil {
			return tries
		}
		return slices.DeleteFunc(slices.Clone(tries), func(try lineage.Try) bool { return !filter(try.Program) })
	}
	ledger := Ledger{Tries: len(passing(g.Tries)), Unchanged: len(passing(g.unchanged)), Textless: len(passing(g.textless))}
	ledger.Ungrouped = ledger.Tries
	returns := g.returns()
	for _, idea := range g.Ideas {
		idea.Tries = passing(idea.Tries)
		if len(idea.Tries) == 0 {
			continue
		}
		entry := entryOf(idea)
		entry.CameBack = slices.ContainsFunc(idea.Tries, func(try lineage.Try) bool { return returns[try.Program] })
		ledger.Entries = append(ledger.Entries, entry)
		ledger.Ungrouped -= len(idea.Tries)
	}
	slices.SortStableFunc(ledger.Entries, func(a, b Entry) int {
		return cmp.Or(len(b.Tries)-len(a.Tries), cmp.Compare(b.Gain, a.Gain), b.Improved-a.Improved, a.First-b.First)
	})
	return ledger
}

func entryOf(idea Idea) Entry {
	e := Entry{Idea: idea, Dollars: math.NaN(), First: lineage.Unknown, Last: lineage.Unknown}
	var causes []string
	for _, try := range idea.Tries {
		e.addOutcome(try)
		e.addPlace(try)
		e.addCost(try.Detail().Cost)
		if try.Outcome == lineage.EvaluationFailed {
			causes = append(causes, try.Cause())
		}
	}
	e.Cause, e.FailedByCause = commonestCause(causes)
	slices.Sort(e.Islands)
	return e
}

func (e *Entry) addOutcome(try lineage.Try) {
	run := try.Start.Run()
	switch {
	case try.Lost != nil && try.Lost.Rejected:
		e.Rejected++
	case try.Outcome == lineage.EvaluationFailed:
		e.Failed++
	case try.Outcome == lineage.Improved:
		e.Improved++
	}
	if try.NewBest {
		e.NewBests++
		e.Gain += run.Advantage(try.Program, try.BestBefore)
	}
	if try.Scored() && !try.Failed() && (e.Best == nil || run.Advantage(try.Program, e.Best) > 0) {
		e.Best = try.Program
	}
}

func (e *Entry) addPlace(try lineage.Try) {
	if try.Iteration != lineage.Unknown && (e.First == lineage.Unknown || try.Iteration < e.First) {
		e.First = try.Iteration
	}
	e.Last = max(e.Last, try.Iteration)
	if try.Island != lineage.Unknown && !slices.Contains(e.Islands, try.Island) {
		e.Islands = append(e.Islands, try.Island)
	}
}

func (e *Entry) addCost(cost lineage.Cost) {
	e.Tokens += cost.InputTokens + cost.OutputTokens
	if !cost.Priced {
		return
	}
	if math.IsNaN(e.Dollars) {
		e.Dollars = 0
	}
	e.Dollars += cost.Dollars
}

// commonestCause counts as one the messages that differ only in their numbers.
func commonestCause(causes []string) (commonest string, most int) {
	var table failure.Table
	counts := map[int32]int{}
	for _, cause := range causes {
		kind := table.Of(cause).Kind
		counts[kind]++
		if counts[kind] > most {
			commonest, most = cause, counts[kind]
		}
	}
	return commonest, most
}

// returns finds the tries that brought an idea which an ancestor had brought before, in one walk down the trees.
func (g Grouping) returns() map[*lineage.Program]bool {
	brought := map[*lineage.Program]int{} // the index of the idea
	for i, idea := range g.Ideas {
		for p := range idea.broughtBy {
			brought[p] = i
		}
	}
	type visit struct {
		program *lineage.Program
		leaving bool
	}
	var pending []visit
	if len(g.Tries) > 0 {
		for _, root := range g.Tries[0].Start.Run().All.Shape().Roots {
			pending = append(pending, visit{program: root})
		}
	}
	returns := map[*lineage.Program]bool{}
	above := make([]int, len(g.Ideas)) // how many ancestors brought each idea
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		idea, brings := brought[v.program]
		if v.leaving {
			above[idea]--
			continue
		}
		if brings {
			returns[v.program] = above[idea] > 0
			above[idea]++
			pending = append(pending, visit{v.program, true})
		}
		for _, child := range v.program.Children {
			pending = append(pending, visit{program: child})
		}
	}
	return returns
}
