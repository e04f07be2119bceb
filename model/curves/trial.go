package curves

import (
	"slices"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// trial is the writes since steps went back, or since a launch began. They are stored as they come, so that
// nothing waits on a writer, but in a way that can be undone when they prove to be a start or a resume.
type trial struct {
	keptWrites
	launched bool // its first write is known to be a launch's first

	courses map[*node]course // as they were before it
	changes []change
	before  standing
}

// longestTrial bounds the cells that are kept while nothing tells what they are.
const longestTrial = 1 << 16

// standing is what a trial must put back, besides the values.
type standing struct {
	lowest, highest, latest, reached float64
	written                          int
	ending                           lineage.Ending
	header                           jsontree.Value
	history
	configuration
}

// change is what a series held at a step before a write.
type change struct {
	series *series.Series
	series.Point
	held bool
}

// keptWrites is a copy of writes, to be added again.
type keptWrites struct {
	chunk Chunk
	keys  map[*node]int32
}

func (k *keptWrites) keep(l *Log, in *incoming) {
	for _, cell := range in.cells {
		cell.Key = k.keyOf(l.nodeOf(in, cell.Key))
		k.chunk.Cells = append(k.chunk.Cells, cell)
	}
	w := *in.Write
	w.CellsEnd, w.Opens = int32(len(k.chunk.Cells)), false
	k.chunk.Writes = append(k.chunk.Writes, w)
}

func (k *keptWrites) keyOf(n *node) int32 {
	if n.parent == nil {
		return -1
	}
	if key, ok := k.keys[n]; ok {
		return key
	}
	if k.keys == nil {
		k.keys = map[*node]int32{}
	}
	parent := k.keyOf(n.parent)
	k.keys[n] = int32(len(k.chunk.Keys))
	k.chunk.Keys = append(k.chunk.Keys, Key{Parent: parent, Name: n.key})
	return k.keys[n]
}

// reroute looks at what a write says about starts and resumes. It reports whether that has dealt with the write.
func (l *Log) reroute(in *incoming) bool {
	if in.Purges {
		l.purge(in.Step)
		return true
	}
	if in.Opens && l.written > 0 {
		l.openLaunch(in)
	}
	if l.probation != nil && l.failsProbation(in) {
		kept := l.probation
		l.takeBackRestart()
		l.storeAsCorrections(&kept.chunk, in)
		return true
	}
	if l.resumes > 0 {
		l.abandonTails(in)
	}
	if l.trial == nil && l.goesOn(in) {
		return false
	}
	found, judge := l.follow(in)
	t := l.trial
	if t == nil || l.Repeats == Merged { // whose writes are never taken back
		return false
	}
	if found == newStart && len(l.relatives().own) >= mostStarts {
		l.trial = nil
		return false
	}
	t.keep(l, in)
	if found == undecided {
		t.noteValues(l, in)
		if len(t.chunk.Cells) > longestTrial {
			l.trial = nil
		}
		return false
	}
	resumedAt := judge.course.back.step
	l.withdraw(t)
	if found == newStart {
		l.restartAfter(t)
	} else {
		l.resume(resumedAt, &judge.course)
	}
	l.addWrites(&t.chunk)
	return true
}

func (l *Log) openLaunch(in *incoming) {
	l.trial, l.probation = nil, nil
	switch {
	case l.Repeats != Merged:
		l.beginTrial(true)
		l.Ending = lineage.Ending{}
	case in.Step <= l.lowest && in.Step < l.highest:
		l.Restart()
		l.root = new(node)
		clear(in.nodes)
	}
}

func (l *Log) beginTrial(launched bool) {
	if l.Repeats == Merged {
		l.trial = new(trial)
		return
	}
	l.settleOwn()
	l.trial = &trial{
		launched: launched,
		courses:  map[*node]course{},
		before:   standing{l.lowest, l.highest, l.latest, l.reached, l.written, l.Ending, l.Header, l.history, l.configuration},
	}
}

// noteCourse remembers a key's course before it moves, and reports whether this is its first write on trial.
func (t *trial) noteCourse(n *node) bool {
	if _, noted := t.courses[n]; noted || t.courses == nil {
		return false
	}
	t.courses[n] = n.course
	return true
}

// noteValues remembers all that a write is about to replace.
func (t *trial) noteValues(l *Log, in *incoming) {
	note := func(s *series.Series) {
		value, held := s.Get(in.Step)
		t.changes = append(t.changes, change{s, series.Point{Step: in.Step, Value: value}, held})
	}
	note(&l.steps)
	note(&l.corrections)
	note(&l.wallTimes)
	for _, cell := range in.cells {
		n := l.nodeOf(in, cell.Key)
		if n.others == nil && cell.Kind >= Array && cell.Kind != Placeholder {
			n.others = new(series.Series)
		}
		for _, s := range n.allSeries() {
			note(s)
		}
	}
}

// withdraw takes the writes on trial back.
func (l *Log) withdraw(t *trial) {
	for _, c := range slices.Backward(t.changes) {
		if c.held {
			c.series.Set(c.Step, c.Value)
		} else {
			c.series.Delete(c.Step)
		}
	}
	for n, was := range t.courses {
		n.course = was
	}
	was := t.before
	l.lowest, l.highest, l.latest, l.reached = was.lowest, was.highest, was.latest, was.reached
	l.written, l.history = was.written, was.history
	l.trial, l.panelsStale = nil, true
}

// restartAfter opens a start for the writes of a trial. What was said of the run since they began is the new one's.
func (l *Log) restartAfter(t *trial) {
	header, settings, ending := l.Header, l.configuration, l.Ending
	l.Header, l.configuration, l.Ending = t.before.header, t.before.configuration, t.before.ending
	l.Restart()
	l.Header, l.configuration = header, settings
	if t.launched {
		l.Ending = ending
	}
	l.probation = new(keptWrites)
}

// failsProbation reports whether a write carries the previous start on, just after a new one has opened.
// The steps then only went back to correct something.
func (l *Log) failsProbation(in *incoming) (fails bool) {
	passes := len(l.probation.chunk.Cells) > longestTrial
	l.eachFollowed(in, func(n *node) bool {
		passes = passes || n.course.points >= enoughPoints
		twin := l.previousStart().root.find(n.name())
		fails = !passes && twin != nil && twin.course.isCarriedOn(&n.course, in.Step)
		return !fails && !passes
	})
	if passes {
		l.probation = nil
	} else if !fails {
		l.probation.keep(l, in)
	}
	return fails
}

// enoughPoints show a course's pace.
const enoughPoints = 3

// isCarriedOn reports whether a step is this course's next, and not one to which a later course has come by itself.
func (c *course) isCarriedOn(later *course, step float64) bool {
	cameByItself := later.points > 0 && later.last >= c.last || later.points > 1 && step == later.last+later.stride
	return c.points >= enoughPoints && step == c.last+c.stride && !cameByItself
}

// storeAsCorrections stores some kept writes and then one more, and draws nothing from their steps.
func (l *Log) storeAsCorrections(kept *Chunk, last *incoming) {
	in := incoming{chunk: kept, nodes: make([]*node, len(kept.Keys))}
	for i := range kept.Writes {
		in.Write, in.cells = &kept.Writes[i], kept.CellsOf(i)
		l.store(&in)
	}
	clear(last.nodes)
	l.follow(last)
	l.trial = nil
	l.store(last)
}
