package diagnosis

import "evoscope/model/lineage"

// Tries counts what became of some iterations of an evolution run.
type Tries struct {
	All int
	// Failed gave no program, or one whose evaluation failed. OfBroken are those of them whose parent had failed already.
	Failed, OfBroken int
	// Unchanged left their parent's code as it was, and Repeated gave that or other code that the run already had.
	Unchanged, Repeated int
	// Rejected were tried and not kept. Tied are those of them that scored just as their parent did on a small batch.
	Rejected, Tied int
	// First has the iteration of the first of each kind.
	First struct{ Failed, OfBroken, Repeated, Tied int }
	// HasIslands is true if there is more than the first.
	HasIslands bool

	ofBrokenByIsland map[int]int
}

// TriesAfter counts the tries of a start that came after an iteration. It takes a pass over them.
func TriesAfter(start *lineage.Start, iteration int) Tries {
	t := Tries{ofBrokenByIsland: map[int]int{}}
	failedPrograms := map[int]bool{}
	for _, p := range start.Programs {
		if p.Transition() && p.Place() > iteration {
			t.addProgram(p)
			if p.Outcome == lineage.EvaluationFailed {
				failedPrograms[p.Iteration] = true
			}
		}
	}
	for _, journal := range start.Journals() {
		for _, failure := range journal.Failures {
			// A log may also tell of a failure that left a program.
			if at := int(failure.Iteration); at > iteration && !failedPrograms[at] {
				t.All++
				count(&t.Failed, &t.First.Failed, at)
			}
		}
		for _, rejection := range journal.Rejections {
			if at := int(rejection.Iteration); at > iteration {
				t.All++
				t.Rejected++
				if rejection.Tied {
					count(&t.Tied, &t.First.Tied, at)
				}
			}
		}
	}
	return t
}

func (t *Tries) addProgram(p *lineage.Program) {
	t.All++
	t.HasIslands = t.HasIslands || p.Island > 0
	switch {
	case p.Outcome == lineage.EvaluationFailed:
		count(&t.Failed, &t.First.Failed, p.Place())
		if isBroken(p.Parent) {
			count(&t.OfBroken, &t.First.OfBroken, p.Place())
			t.ofBrokenByIsland[p.Island]++
		}
	case p.Outcome == lineage.SameCode:
		t.Unchanged++
		count(&t.Repeated, &t.First.Repeated, p.Place())
	case p.Twin != nil:
		count(&t.Repeated, &t.First.Repeated, p.Place())
	}
}

func isBroken(parent *lineage.Program) bool {
	for parent != nil && parent.Migrant && !parent.Failed() {
		parent = parent.Parent
	}
	return parent != nil && parent.Failed()
}

func count(total, first *int, iteration int) {
	if *total == 0 || iteration < *first {
		*first = iteration
	}
	*total++
}

// fewestTries is how often something must have happened before it is a pattern.
const fewestTries = 10

// exceeds reports whether a count is more than a share of a whole, or was and is not yet well below it.
func exceeds(count, whole int, share float64, held bool) bool {
	return count >= fewestTries && float64(count) > eased(held, share, share*0.8)*float64(whole)
}

// ManyFailures reports whether over a third of the tries failed.
func (t Tries) ManyFailures(held bool) bool { return exceeds(t.Failed, t.All, 1.0/3, held) }

// BrokenParents reports whether most failures are children of programs that had failed already.
// It does not hold where failures are too rare to matter.
func (t Tries) BrokenParents(held bool) bool {
	return exceeds(t.OfBroken, t.Failed, 0.5, held) && exceeds(t.OfBroken, t.All, 0.05, held)
}

// Ties reports whether most rejections were ties.
func (t Tries) Ties(held bool) bool { return exceeds(t.Tied, t.Rejected, 0.5, held) }

// Repeats reports whether most tries gave code that the run already had.
func (t Tries) Repeats(held bool) bool { return exceeds(t.Repeated, t.All, 0.5, held) }

// BrokenIsland returns the island that has most of the children of broken programs, and how many, or lineage.Unknown.
func (t Tries) BrokenIsland() (island, children int) {
	for island, children := range t.ofBrokenByIsland {
		if 3*children > 2*t.OfBroken {
			return island, children
		}
	}
	return lineage.Unknown, 0
}
