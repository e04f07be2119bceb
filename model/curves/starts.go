package curves

import (
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/metricname"
)

// mostStarts bounds the memory of a log whose steps go back all the time. Beyond it, they are corrections.
const mostStarts = 10_000

// family is what the starts of one run share.
type family struct {
	own    []*Log // the starts in the run's own file, the current one last
	all    []*Log // with those that only its other files have; nil if there are none
	metas  map[string]Meta
	others []*other // in order of name
}

func (l *Log) relatives() *family {
	if l.family == nil {
		l.family = &family{own: []*Log{l}}
	}
	return l.family
}

// Starts returns every start of the run, this one among them, in the order in which they began.
// The list must not be changed, and lasts until the log next is.
func (l *Log) Starts() []*Log {
	f := l.relatives()
	if f.all != nil {
		return f.all
	}
	return f.own
}

// Restart makes what has been written so far an earlier start. It does nothing to an empty log.
func (l *Log) Restart() {
	if l.written == 0 {
		return
	}
	l.settleOwn()
	l.trial, l.probation = nil, nil
	f := l.relatives()
	earlier := new(*l)
	// The files beside a log are written again by each launch.
	earlier.EndingBeside = lineage.Ending{}
	earlier.Configure(BesideLog, jsontree.Value{})
	f.own, f.all = append(f.own[:len(f.own)-1], earlier, l), nil
	l.points, l.Ending = points{}, lineage.Ending{}
}

// takeBackRestart makes the start before this one the current one again, without this one's writes.
func (l *Log) takeBackRestart() {
	f := l.family
	l.points = l.previousStart().points
	l.trial, l.probation = nil, nil
	f.own, f.all = append(f.own[:len(f.own)-2], l), nil
}

func (l *Log) previousStart() *Log { return l.family.own[len(l.family.own)-2] }

// Inherit gives a log that takes the place of another all that did not come from that one's own file.
func (l *Log) Inherit(old *Log) {
	l.Configure(BesideLog, old.Settings(BesideLog))
	l.EndingBeside = old.EndingBeside
	if old.family != nil {
		l.relatives().others = old.family.others
	}
}

// Meta is what a writer has recorded about a metric. The zero value says nothing.
type Meta struct {
	Direction metricname.Direction
	// Axis names the metric to draw it against.
	Axis string
	// Hidden says that it needs no chart, and Leads that the run is judged by it.
	Hidden, Leads bool
	// Closes says that it is above 0 at the last step only once training is complete.
	Closes bool
}

// Describe records what the writer says of a metric, for all starts. The metric need not exist yet.
func (l *Log) Describe(metric string, meta Meta) {
	f := l.relatives()
	if f.metas[metric] == meta {
		return
	}
	if f.metas == nil {
		f.metas = map[string]Meta{}
	}
	f.metas[metric] = meta
	for _, start := range f.own {
		start.panelsStale = true
	}
}

// Meta returns what the writer has recorded about a metric.
func (l *Log) Meta(metric string) Meta {
	if l.family == nil {
		return Meta{}
	}
	if meta, ok := l.family.metas[metric]; ok || l.lender == nil {
		return meta
	}
	return l.lender.Meta(metric)
}
