package curves

import (
	"math"
	"sort"

	"evoscope/model/series"
)

// abandonment is what the resumes of a start have dropped.
type abandonment struct {
	resumes   int
	resumedAt float64 // the step of the latest
	abandoned int
	cutNodes  []*node
	lastCut   int32 // the first write after it
	// vacating says that steps from vacatedFrom on may have lost their last value.
	vacating    bool
	vacatedFrom float64
}

// cut says that a key's values from a step on are void in all writes before one.
type cut struct {
	write int32
	step  float64
}

// Abandoned returns how many points resumes have dropped.
func (l *Log) Abandoned() int { return l.abandoned }

// Reached returns the highest step of the latest launch, or NaN if nothing is written.
func (l *Log) Reached() float64 {
	if l.written == 0 {
		return math.NaN()
	}
	return l.reached
}

// OldTailEnd returns the last step of a tail that a resume has left behind and not yet written over, or NaN.
func (l *Log) OldTailEnd() float64 {
	if l.highest <= l.reached {
		return math.NaN()
	}
	return l.highest
}

// Current returns the part of a series that the latest launch stands by. In a Merged log
// that has resumed, that leaves out the old tail.
func (l *Log) Current(s *series.Series) *series.Series {
	if l.Repeats != Merged || l.reached >= l.highest {
		return s
	}
	return s.Until(l.reached)
}

// CurrentPart is Current for a panel, which may be nil.
func (l *Log) CurrentPart(panel *Panel) *Panel {
	if panel == nil || l.Current(panel.Series) == panel.Series {
		return panel
	}
	part := *panel
	part.Series = l.Current(panel.Series)
	return &part
}

// resume prepares for the writes of a launch that went back into the run, as one course has shown.
func (l *Log) resume(step float64, shown *course) {
	l.resumes++
	l.resumedAt = step
	if l.Repeats != Resumed {
		return
	}
	for _, n := range l.nodes {
		if n.lastWrite >= shown.firstWrite { // else it belongs to an earlier stage, with steps of its own
			l.abandon(n, math.Nextafter(step, math.Inf(1)))
		}
	}
	l.dropVacated()
	l.reached = step
}

// abandonTails drops the old points of each key, from the step at which a resume first writes it.
func (l *Log) abandonTails(in *incoming) {
	for _, cell := range in.cells {
		n := l.nodeOf(in, cell.Key)
		if n.resumes == l.resumes || cell.Kind == Placeholder {
			continue
		}
		n.resumes = l.resumes
		own := &n.numbers
		if cell.Kind != Number && n.others != nil {
			own = n.others
		}
		switch {
		case n.holds == leftovers:
			n.holds = values
			l.abandon(n, math.Inf(-1))
		case own.Len() == 0 || in.Step > own.LastStep():
		case in.Step <= own.At(0).Step && in.Step < l.resumedAt: // it counts afresh, which is no reason to lose it all
		default:
			if own.LastStep() >= l.reached {
				l.reached = in.Step
			}
			l.abandon(n, in.Step)
		}
	}
}

// purge drops every key's points from a step on, as the writer asks. A key that would be left with
// nothing is set aside instead, until it is written again, since no launch can be spliced into it.
func (l *Log) purge(step float64) {
	l.trial, l.probation = nil, nil
	if l.written == 0 || step > l.highest {
		return
	}
	l.settleOwn()
	if step <= max(l.lowest, l.opening) {
		l.Restart()
		return
	}
	l.resumes++
	l.resumedAt = step
	for _, n := range l.nodes {
		if n.numbers.Len() > 0 && n.numbers.At(0).Step >= step {
			n.holds = leftovers
		} else {
			l.abandon(n, step)
		}
	}
	l.panelsStale = true
	l.dropVacated()
	l.reached = l.steps.At(max(l.steps.Search(step)-1, 0)).Step
}

// abandon drops a key's points from a step on.
func (l *Log) abandon(n *node, from float64) {
	l.storeBacklog()
	dropped := 0
	for _, s := range n.allSeries() {
		count := s.Truncate(from)
		dropped += count
		if s == &n.numbers {
			l.abandoned += count
		}
	}
	if dropped == 0 {
		return
	}
	if c := &n.course; n.numbers.Len() == 0 {
		*c = course{}
	} else if c.last >= from {
		c.last = n.numbers.LastStep()
	}
	if n.cuts == nil {
		l.cutNodes = append(l.cutNodes, n)
	}
	l.lastCut = int32(l.written)
	covered := sort.Search(len(n.cuts), func(i int) bool { return n.cuts[i].step >= from })
	n.cuts = append(n.cuts[:covered], cut{l.lastCut, from})
	if !l.vacating || from < l.vacatedFrom {
		l.vacating, l.vacatedFrom = true, from
	}
	l.panelsStale = true
}

// abandonedIn returns the paths of the keys whose values in a write are void.
func (l *Log) abandonedIn(write int32, step float64) (paths [][]string) {
	if write >= l.lastCut {
		return nil
	}
	for _, n := range l.cutNodes {
		next := sort.Search(len(n.cuts), func(i int) bool { return n.cuts[i].write > write })
		if next < len(n.cuts) && n.cuts[next].step <= step {
			paths = append(paths, n.path())
		}
	}
	return paths
}

// dropVacated removes the steps at which no key has a value any longer.
func (l *Log) dropVacated() {
	if !l.vacating {
		return
	}
	l.vacating = false
	l.returnBorrowedSteps()
	for _, s := range [...]*series.Series{&l.steps, &l.wallTimes, &l.corrections} {
		var kept []series.Point
		for p := range s.From(s.Search(l.vacatedFrom)) {
			if l.hasValueAt(p.Step) {
				kept = append(kept, p)
			}
		}
		s.Truncate(l.vacatedFrom)
		s.Merge(kept)
	}
	if l.steps.Len() > 0 {
		l.highest = l.steps.LastStep()
	}
}

func (l *Log) hasValueAt(step float64) bool {
	for _, n := range l.nodes {
		if _, ok := n.numbers.Get(step); ok {
			return true
		}
		if n.others == nil {
			continue
		}
		if _, ok := n.others.Get(step); ok {
			return true
		}
	}
	return false
}
