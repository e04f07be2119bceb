package curves

import (
	"math"
	"slices"
)

// Repeats says what it means when a log's steps go back.
type Repeats uint8

// The ways to read steps that go back.
const (
	// Merged keeps every value that is not written again. The tail that a resume left behind
	// is only marked, and only a write that Opens a launch can begin a start.
	Merged Repeats = iota
	// Resumed takes a step for that of the whole run. Going back to the beginning opens a
	// start, and going back into the run drops the old tail.
	Resumed
	// ResumedByKey does likewise where each key counts its own steps, so a resume drops only
	// the tails of the keys that it writes again.
	ResumedByKey
)

// HasStepsByKey reports whether the log's metrics may count their steps in different units.
func (l *Log) HasStepsByKey() bool { return l.Repeats == ResumedByKey || len(l.borrowed) > 0 }

// course is how the steps of one key have moved. Where a step is the whole run's,
// only the first number of each write is followed.
type course struct {
	first, last, stride float64
	furthest            float64
	points              int // how often it has moved on, and its first
	rises               int // in a row
	setbacks, changes   int // how often it has gone back, and how often its stride has changed
	firstWrite          int32
	cells               int      // of the last write
	back                *setback // the latest, or nil
}

// setback is a step that went back. What it means shows only in the steps that follow.
type setback struct {
	trial        *trial // it counts only while that lasts
	step         float64
	before       *course
	oldNext      float64 // the step that followed it before, or NaN if it is new itself
	oldFromThere float64 // the first old step at or after it
}

// history is what the courses of a start have in common.
type history struct {
	hasRisen bool
	opening  float64 // the lowest first step of a course that has risen
	lastLead int32   // the last write of a course that is near the highest step
}

// verdict is what the writes on trial turn out to be.
type verdict uint8

const (
	undecided verdict = iota
	// ordinary writes stay as they were stored: they go on, correct, or came late.
	ordinary
	newStart
	resume
)

func (c *course) moveTo(step float64) {
	switch {
	case c.points == 0:
		c.first, c.furthest, c.points = step, step, 1
	case step > c.last:
		if c.points > 1 && step-c.last != c.stride {
			c.changes++
		}
		c.stride, c.furthest = step-c.last, max(c.furthest, step)
		c.points++
		c.rises++
	case step < c.last:
		c.rises = 0
		c.setbacks++
	}
	c.last = step
}

func (c *course) meanStride() float64 { return (c.furthest - c.first) / float64(max(c.points-1, 1)) }

// isUneven recognises steps such as those at which episodes end, which no two launches share.
func (c *course) isUneven() bool { return c.points > 3 && 3*c.changes > c.points }

// isOrderly is false of steps that jump about, whose going back says nothing.
func (c *course) isOrderly() bool { return c.rises > 0 && 4*c.setbacks < c.points }

// isAtBeginning reports whether a step is as early as the course's first could have been.
func (c *course) isAtBeginning(step float64) bool {
	return step <= c.first || c.isUneven() && step <= c.first+2*c.meanStride()
}

// wouldKeepLittle reports whether a resume at a step would drop nearly all of the course. A fresh launch that
// first writes after a warm-up looks like that, and is likelier than a checkpoint so far back.
func (c *course) wouldKeepLittle(step float64) bool {
	const long = 50
	return c.points > 1 && step <= c.first || c.points >= long && 10*(step-c.first) < c.last-c.first
}

// eachFollowed visits the keys of a write whose courses are followed, for as long as visit returns true.
// Counters and timings count only in a write that has nothing else.
func (l *Log) eachFollowed(in *incoming, visit func(*node) bool) {
	var counter *node
	for _, cell := range in.cells {
		if cell.Kind != Number {
			continue
		}
		n := l.nodeOf(in, cell.Key)
		if n.isBookkeeping {
			counter = n
		} else if !visit(n) || l.Repeats != ResumedByKey {
			return
		}
	}
	if counter != nil && l.Repeats == Resumed {
		visit(counter)
	}
}

// follow moves the courses of a write's keys. It returns what that shows of the writes on trial, and the key that showed it.
func (l *Log) follow(in *incoming) (found verdict, judge *node) {
	l.eachFollowed(in, func(n *node) bool {
		found, judge = l.followKey(n, in), n
		l.noteWrite(&n.course, in)
		if found == ordinary {
			l.trial, found = nil, undecided
		}
		return found == undecided
	})
	return found, judge
}

// goesOn is a short cut for nearly every write: nothing is on trial, and the keys that are followed all move on.
func (l *Log) goesOn(in *incoming) bool {
	followed := in.cells
	if l.Repeats != ResumedByKey {
		lead := slices.IndexFunc(in.cells, func(cell Cell) bool { return cell.Kind == Number && !l.nodeOf(in, cell.Key).isBookkeeping })
		if lead < 0 {
			return false
		}
		followed = in.cells[lead : lead+1]
	}
	for _, cell := range followed {
		n := l.nodeOf(in, cell.Key)
		if n.isBookkeeping {
			continue
		}
		// The keys that have moved already will then only seem to be written again.
		if cell.Kind != Number || n.course.points < 2 || in.Step <= n.course.last {
			return false
		}
		n.course.moveTo(in.Step)
		l.noteWrite(&n.course, in)
	}
	return true
}

func (l *Log) noteWrite(c *course, in *incoming) {
	c.cells = len(in.cells)
	if l.isNearHighest(c) {
		l.lastLead = int32(l.written)
	}
}

func (l *Log) isNearHighest(c *course) bool { return 2*c.furthest >= l.lowest+l.highest }

// speaksForRun is false of a count that runs beside the main one, such as that of validation batches.
func (l *Log) speaksForRun(c *course) bool {
	return l.Repeats == ResumedByKey || l.isNearHighest(c) || c.firstWrite > l.lastLead
}

func (l *Log) followKey(n *node, in *incoming) (found verdict) {
	c, step := &n.course, in.Step
	// A launch may begin with a key that has no course to go by, such as a first evaluation.
	mayOpen := l.Repeats == Resumed && c.points < 2 && l.written > 0 && step < l.latest
	if step == c.last && c.points == 1 && l.repeatsLoneRow(c, in) {
		l.beginTrial(true)
	} else if l.trial == nil && (step < c.last && c.isOrderly() || mayOpen) {
		l.beginTrial(false)
	}
	t := l.trial
	isFirstOnTrial := t != nil && t.noteCourse(n)
	switch {
	case c.points == 0:
		c.firstWrite = int32(l.written)
	case t == nil:
	case step < c.last || step == c.last && t.launched && isFirstOnTrial:
		found = l.goBack(n, step)
	case step > c.last && c.back != nil && c.back.trial == t:
		found = l.goOnFromSetback(c, in)
	case step > c.last:
		found = ordinary
	}
	if !l.speaksForRun(c) {
		found = undecided
	}
	c.moveTo(step)
	if c.points == 2 && (!l.hasRisen || c.first < l.opening) {
		l.hasRisen, l.opening = true, c.first
	}
	return found
}

// repeatsLoneRow recognises a launch after one that wrote a single row, in a log that has been
// launched again before and has never written a step twice.
func (l *Log) repeatsLoneRow(c *course, in *incoming) bool {
	if l.Repeats != Resumed || l.written != 1 || len(in.cells) != c.cells || l.family == nil || len(l.family.own) < 2 {
		return false
	}
	previous := l.previousStart()
	return previous.written == previous.steps.Len()
}

// goBack notes a setback, and judges it at once where one write is evidence enough.
func (l *Log) goBack(n *node, step float64) verdict {
	c, t := &n.course, l.trial
	if !t.launched && !c.isOrderly() {
		c.back = nil
		return ordinary
	}
	before := *c
	before.back = nil
	c.back = &setback{trial: t, step: step, before: &before, oldNext: math.NaN(), oldFromThere: c.last}
	if at := n.numbers.Search(step); at < n.numbers.Len() {
		c.back.oldFromThere = n.numbers.At(at).Step
		if c.back.oldFromThere == step && at+1 < n.numbers.Len() {
			c.back.oldNext = n.numbers.At(at + 1).Step
		}
	}
	const manyStrides = 20
	openedWithRun := c.first-1.5*c.meanStride() <= l.opening
	switch {
	case l.Repeats == Merged:
	case c.points == 1 && !l.hasRisen:
		return newStart
	case c.points == 1: // a lone value, such as a closing evaluation, may well be written again
	case openedWithRun && (step == c.first || t.launched && c.isAtBeginning(step)):
		return newStart
	case t.launched && step < c.last && 2*step > c.last && step-c.first >= manyStrides*c.meanStride():
		return resume
	}
	return undecided
}

// goOnFromSetback judges a setback by the steps that follow it.
func (l *Log) goOnFromSetback(c *course, in *incoming) verdict {
	const orderlyRises = 3
	step, back, old := in.Step, c.back, c.back.before
	launched := l.trial.launched
	isSecond := c.last == back.step
	stride := step - c.last
	goesOnAsBefore := step == old.last+old.stride
	retraces := isSecond && step == back.oldNext
	// A fresh launch first writes within one of its own intervals of 0.
	isFromZero := back.step <= stride && (step <= old.last || step <= 2*back.step+1)
	isFresh := isSecond && old.points > 1 && !goesOnAsBefore && (isFromZero || old.isAtBeginning(back.step))
	keepsPace := stride == c.stride && (step <= old.last || stride == old.stride)
	overlaps := !isSecond && back.oldFromThere < min(step, old.last) && (keepsPace || old.isUneven() && step <= old.last)
	isResume := launched && back.step < old.last || retraces || overlaps
	switch {
	case l.Repeats == Merged && (retraces || overlaps) && len(in.cells) == c.cells && old.rises >= 2:
		l.reached = step
		return ordinary
	case l.Repeats == Merged:
	case isFresh && (launched || retraces || old.rises >= orderlyRises):
		return newStart
	case isResume && old.wouldKeepLittle(back.step):
		return newStart
	case isResume:
		return resume
	}
	if step > old.last || !isSecond {
		return ordinary
	}
	return undecided
}
