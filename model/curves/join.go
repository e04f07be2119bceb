package curves

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/metricname"
	"evoscope/model/series"
)

// other is the log of another file of the same job. Only what it adds is joined to the run.
type other struct {
	name string
	// split is the kind of held-out data in a file that has nothing else, or "" if the file records the whole job.
	split string
	log   *Log
}

// borrowing is what a start takes from the other files of its job.
type borrowing struct {
	borrowed []borrowedMetric
	lender   *Log      // the same launch, as another file records it
	extra    []float64 // the steps that only borrowed metrics have
}

type borrowedMetric struct {
	*Metric
	single bool // its file holds float32
	aside  bool // it is from a side file that counts something else than the log's steps
	listed int  // how many of its points have their steps among the log's
}

// Other returns the log of another file of the job, which is empty if the name is new.
func (l *Log) Other(name string) *Log {
	if i, found := l.findOther(name); found {
		return l.family.others[i].log
	}
	return new(Log)
}

// SetOther records the log of another file of the job or, given nil, that there is none. If that file
// holds only results on held-out data, split says which, such as "eval".
func (l *Log) SetOther(name, split string, log *Log) {
	i, found := l.findOther(name)
	f := l.family
	if found {
		f.others = slices.Delete(f.others, i, i+1)
	}
	if log != nil {
		f.others = slices.Insert(f.others, i, &other{name, split, log})
	}
}

func (l *Log) findOther(name string) (int, bool) {
	return slices.BinarySearchFunc(l.relatives().others, name, func(o *other, name string) int { return cmp.Compare(o.name, name) })
}

// joinOthers matches the launches in the job's other files to this one's. A launch that it
// lacks is a further start, and one that it has gives the metrics that it lacks.
func (l *Log) joinOthers() {
	f := l.family
	if len(f.others) == 0 && f.all == nil {
		return
	}
	f.all = slices.Clone(f.own)
	loans := map[*Log][]borrowedMetric{}
	for _, start := range f.own {
		start.lender = nil
	}
	for _, o := range f.others {
		o.log.Settle()
		if o.split != "" {
			loans[l] = append(loans[l], l.loansFrom(o.log, o.split, loans[l])...)
			continue
		}
		f.match(o.log.Starts(), func(own, theirs *Log) {
			own.lender = cmp.Or(own.lender, theirs)
			loans[own] = append(loans[own], own.loansFrom(theirs, "", loans[own])...)
		})
	}
	for _, start := range f.own {
		start.borrow(loans[start])
	}
}

// match pairs another file's launches with the run's own, from the latest back, and adds those that are left to its starts.
func (f *family) match(launches []*Log, pair func(own, theirs *Log)) {
	unmatched := len(f.own) // the own starts before this one have no pair yet
	for i, theirs := range slices.Backward(launches) {
		isLatest := i == len(launches)-1
		at := unmatched - 1
		for at >= 0 && !f.own[at].isSameLaunch(theirs, isLatest) {
			at--
		}
		switch {
		case at >= 0:
			unmatched = at
			pair(f.own[at], theirs)
		case theirs.Headline() != nil:
			f.all = slices.Insert(f.all, 0, theirs)
		}
	}
}

// isSameLaunch compares the results that two files both have. Where there are none, it takes the latest for the same.
func (l *Log) isSameLaunch(theirs *Log, isLatest bool) bool {
	own := l.metricsByWords()
	var votes [2]int // on results, and on anything else
	var voted [2]bool
	for _, m := range theirs.metrics {
		twin := own[metricname.Plain(m.Name)]
		tier := importanceOfName(m.Name).tier
		if twin == nil || tier >= metricname.BookkeepingTier {
			continue
		}
		agrees, known := agree(twin.Series, m.Series)
		if !known {
			continue
		}
		kind := min(int(tier/metricname.OtherTier), 1)
		voted[kind] = true
		if agrees {
			votes[kind]++
		} else {
			votes[kind]--
		}
	}
	if kind := slices.Index(voted[:], true); kind >= 0 {
		return votes[kind] >= 0
	}
	return isLatest
}

func (l *Log) metricsByWords() map[string]*Metric {
	byWords := make(map[string]*Metric, len(l.metrics))
	for _, m := range l.metrics {
		if m.Series.Len() > 0 {
			byWords[metricname.Plain(m.Name)] = m
		}
	}
	return byWords
}

// agree compares two curves at the last step that both have come to or, if they count their steps in other ways, at their first points.
func agree(a, b *series.Series) (agrees, known bool) {
	x, y := a.Stats(), b.Stats()
	if x.Count == 0 || y.Count == 0 {
		return false, false
	}
	step := min(x.Last.Step, y.Last.Step)
	atA, inA := a.Get(step)
	atB, inB := b.Get(step)
	if inA && inB && isClose(atA, atB) {
		return true, true
	}
	beginAlike := isClose(x.First.Value, y.First.Value)
	if x.First.Step == y.First.Step && inA && inB { // with one seed, launches begin alike
		return false, true
	}
	return beginAlike, beginAlike || x.First.Step == y.First.Step || x.Count == y.Count
}

// isClose allows for float32, and for a table that rounds to four places.
func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-4*math.Abs(a)+5.1e-5 }

// loansFrom returns the metrics of another log that this one does not have, under any spelling.
func (l *Log) loansFrom(theirs *Log, split string, taken []borrowedMetric) (loans []borrowedMetric) {
	own := l.metricsByWords()
	for _, m := range theirs.metrics {
		name := m.Name
		if split != "" && !metricname.IsHeldOut(name) {
			name = split + "/" + name
		}
		twin := own[metricname.Plain(name)]
		switch {
		case m.Series.Stats().Count == 0 || m.nodes[0].holds != values:
		case m.nodes[0].isBookkeeping && split != "":
		case l.byName[name] != nil || metricname.Plain(name) == metricname.Plain(l.StepKey):
		case slices.ContainsFunc(taken, func(b borrowedMetric) bool { return b.Name == name }):
		case twin != nil && (m.nodes[0].isBookkeeping || !goesFurther(m.Series, twin.Series)):
		case twin == nil && slices.ContainsFunc(l.metrics, m.hasValuesOf):
		default:
			loans = append(loans, borrowedMetric{
				Metric: &Metric{Name: name, Series: m.Series},
				single: theirs.Repeats == ResumedByKey,
				aside:  split != "" && !countAlike(l.StepKey, theirs.StepKey),
			})
		}
	}
	return loans
}

func countAlike(stepKey, other string) bool {
	stepKey, other = strings.ToLower(stepKey), strings.ToLower(other)
	return stepKey == other || strings.Contains(stepKey, "step") && strings.Contains(other, "step")
}

// goesFurther reports whether a curve ends in a value that its twin lacks.
func goesFurther(s, twin *series.Series) bool {
	return s.LastStep() > twin.LastStep() && !isClose(s.Stats().Last.Value, twin.Stats().Last.Value)
}

// hasValuesOf recognises one curve under two names.
func (m *Metric) hasValuesOf(other *Metric) bool {
	a, b := m.Series.Stats(), other.Series.Stats()
	return a.Count == b.Count && a.Count > 1 && isClose(a.First.Value, b.First.Value) && isClose(a.Last.Value, b.Last.Value) &&
		isClose(a.Min.Value, b.Min.Value) && isClose(a.Max.Value, b.Max.Value)
}

// borrow makes some metrics of other files the start's own, and lists their steps among its own.
func (l *Log) borrow(loans []borrowedMetric) {
	settings := jsontree.Value{}
	if l.lender != nil {
		settings = l.lender.Header.Get("config")
	}
	l.Configure(inOtherFile, settings)
	stands := func(a, b borrowedMetric) bool {
		return a.Name == b.Name && a.Series == b.Series && a.listed <= a.Series.Len()
	}
	if !slices.EqualFunc(l.borrowed, loans, stands) {
		l.returnBorrowedSteps()
		l.borrowed, l.panelsStale = loans, true
	}
	for i := range l.borrowed {
		b := &l.borrowed[i]
		for p := range b.Series.From(b.listed) {
			if _, found := l.steps.Get(p.Step); !found {
				l.steps.Set(p.Step, noWrite)
				l.extra = append(l.extra, p.Step)
			}
		}
		b.listed = b.Series.Len()
		l.sortedAt = noWrite
	}
}

// returnBorrowedSteps leaves the log with only its own steps, until it is next settled.
func (l *Log) returnBorrowedSteps() {
	for _, step := range slices.Backward(l.extra) {
		if write, _ := l.steps.Get(step); write == noWrite {
			l.steps.Delete(step)
		}
	}
	l.extra = nil
	for i := range l.borrowed {
		l.borrowed[i].listed = 0
	}
}

func (l *Log) borrowedAt(step float64) (found []jsontree.Value) {
	for _, b := range l.borrowed {
		value, ok := b.Series.Get(step)
		if !ok {
			continue
		}
		if b.single {
			value = Shortest(value)
		}
		found = append(found, jsontree.Float(value).Named(b.Name))
	}
	return found
}

// Shortest returns the 0.1 that a float32 stands for, where it holds 0.10000000149. Any other number stays as it is.
func Shortest(value float64) float64 {
	if float64(float32(value)) != value {
		return value
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', -1, 32), 64) // it parses what it has formatted
	return short
}
