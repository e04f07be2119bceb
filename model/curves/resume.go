package curves

import (
	"math"

	"evoscope/model/series"
)

// Repeats says what it means when a log's steps go back.
type Repeats uint8

// The ways to read steps that go back.
const (
	// Merged keeps every value that is not written again. The tail that a resume left behind is only marked.
	Merged Repeats = iota
	// Resumed drops that tail, once the same keys have gone back and risen again.
	Resumed
	// ResumedByKey drops a key's points at and after any step of its own that does not advance, as TensorBoard does.
	ResumedByKey
)

// course is how the steps have moved, among the writes that lead with one key.
type course struct {
	last, stride float64
	rises        int // in a row
	cells        int // of the last write
	back         *setback
}

// setback is a step that went back, and may turn out to be a resume.
type setback struct {
	step   float64
	write  int
	from   float64 // the step before it
	stride float64 // before it
}

// Abandoned returns how many points resumes have dropped.
func (l *Log) Abandoned() int { return l.abandoned }

// Reached returns the highest step of the latest launch, or NaN if nothing is written.
func (l *Log) Reached() float64 {
	if l.steps.Len() == 0 {
		return math.NaN()
	}
	return l.reached
}

// Current returns the part of a series that the latest launch stands by. In a Merged log
// that has resumed, that leaves out the old tail.
func (l *Log) Current(s *series.Series) *series.Series {
	if l.Repeats != Merged || l.reached >= l.highest {
		return s
	}
	return s.Until(l.reached)
}

// followCourse looks at a write before it is stored, and acts on a resume.
func (l *Log) followCourse(n *node, step float64, cells int) {
	c := &n.course
	switch {
	case c.cells == 0:
	case step > c.last:
		c.rises++
		if c.back != nil {
			l.judgeSetback(n, step, cells)
		}
		c.stride = step - c.last
	case step < c.last:
		c.back = nil
		if c.rises >= 2 {
			c.back = &setback{step: step, write: l.written, from: c.last, stride: c.stride}
		}
		c.rises = 0
	}
	c.last, c.cells = step, cells
}

// judgeSetback tells a resume from writes that came late. A resume goes over the old steps
// again or, if it began between two of them, on at the old pace.
func (l *Log) judgeSetback(n *node, step float64, cells int) {
	c, back, old := &n.course, n.course.back, &n.numbers
	if step > back.from || c.rises > 2 || old.Len() == 0 {
		c.back = nil
		return
	}
	next := old.After(back.step)
	wroteBefore := next > 0 && l.wasWrittenBefore(back)
	retraces := c.rises == 1 && wroteBefore && next < old.Len() && old.At(next).Step == step
	keepsPace := c.rises == 2 && step-c.last == c.stride && c.stride == back.stride && back.step > old.At(0).Step
	if !retraces && !keepsPace || l.Repeats == Merged && cells != c.cells {
		return
	}
	c.back = nil
	l.reached = step
	if l.Repeats == Resumed {
		l.abandonAfter(back)
	}
}

func (l *Log) wasWrittenBefore(back *setback) bool { return l.writeAt(int32(back.write)).previous >= 0 }

// abandonAfter drops the steps beyond a resume that have not been written since.
func (l *Log) abandonAfter(back *setback) {
	l.Settle()
	from := math.Nextafter(back.step, math.Inf(1))
	var kept []float64
	for p := range l.steps.From(l.steps.Search(from)) {
		if int(p.Value) >= back.write {
			kept = append(kept, p.Step)
		}
	}
	cut := func(s *series.Series) (dropped int) {
		var stay []series.Point
		for _, step := range kept {
			if value, ok := s.Get(step); ok {
				stay = append(stay, series.Point{Step: step, Value: value})
			}
		}
		dropped = s.Truncate(from) - len(stay)
		s.Merge(stay)
		return dropped
	}
	for _, n := range l.nodes {
		l.abandoned += cut(&n.numbers)
		if n.others != nil {
			cut(n.others)
		}
		if n.metric != nil && n.metric.Series != &n.numbers {
			cut(n.metric.Series)
		}
		if n.course.last >= from && n.course.rises > 0 {
			n.course = course{}
		}
	}
	cut(&l.steps)
	cut(&l.corrections)
	l.highest = l.steps.At(l.steps.Len() - 1).Step
}

// advanceKey makes room for a key's point in a ResumedByKey log.
func (l *Log) advanceKey(n *node, step float64) {
	for _, s := range [...]*series.Series{&n.numbers, n.others} {
		if s == nil || s.Len() == 0 || step > s.LastStep() {
			continue
		}
		if s.LastStep() >= l.reached {
			l.reached = step
		}
		for p := range s.From(s.After(step)) {
			l.vacated = append(l.vacated, p.Step)
		}
		dropped := s.Truncate(step)
		if s != n.others || n.otherKind != Text { // each launch writes its notes again
			l.abandoned += dropped
		}
	}
}

// dropVacated removes the steps at which no key has a value any longer.
func (l *Log) dropVacated() {
	if len(l.vacated) == 0 {
		return
	}
	for i := len(l.vacated) - 1; i >= 0; i-- {
		if step := l.vacated[i]; !l.hasValueAt(step) {
			l.steps.Delete(step)
			l.wallTimes.Delete(step)
		}
	}
	l.vacated = nil
	l.highest = l.steps.LastStep()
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
