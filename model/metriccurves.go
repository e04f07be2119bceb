package model

import (
	"slices"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// metricCurves charts each metric of a start's programs by iteration. It redoes only the
// programs from the first that has changed, and stores only the values that a program has.
type metricCurves struct {
	score    string // the name of that metric
	programs []charted
	byName   map[string]*curves.Panel
	best     *curves.Panel
	names    []string        // of the metrics listed
	listed   []*curves.Panel // stays the same slice for as long as those do
}

// charted is a program as it was when its values were taken.
type charted struct {
	*lineage.Program
	iteration int
	metrics   lineage.Metrics
	failed    bool
	scored    bool
	abandoned bool
	origin    lineage.Origin // another source may add to its cost
	cost      lineage.Cost
}

func chartedNow(p *lineage.Program) charted {
	return charted{p, p.Iteration, p.Metrics, p.Failed(), p.Scored(), p.Abandoned, p.Origin, p.Detail().Cost}
}

// The curves of how long an iteration took.
const (
	secondsInAll       = "seconds/iteration"
	secondsInModel     = "seconds/model"
	secondsInEvaluator = "seconds/evaluator"
)

// eachValue visits a program's numeric metrics, and the seconds that it took.
func (c charted) eachValue(visit func(name string, value float64)) {
	eachNumber(c.metrics, func(name string, value float64) {
		if !c.scored {
			value = c.Number(name) // which is NaN after a crash
		}
		visit(name, value)
	})
	if c.cost.Seconds > 0 {
		visit(secondsInAll, c.cost.Seconds)
	}
	if c.cost.ModelSeconds > 0 {
		visit(secondsInModel, c.cost.ModelSeconds)
	}
	if c.cost.EvaluatorSeconds > 0 {
		visit(secondsInEvaluator, c.cost.EvaluatorSeconds)
	}
}

func (c charted) stillIs(p *lineage.Program) bool {
	sameMetrics := len(c.metrics) == len(p.Metrics) && (len(c.metrics) == 0 || &c.metrics[0] == &p.Metrics[0])
	sameFate := c.failed == p.Failed() && c.scored == p.Scored() && c.abandoned == p.Abandoned
	return c.Program == p && sameMetrics && sameFate && c.origin == p.Origin && c.iteration == p.Iteration
}

// eachNumber visits the numbers among some metrics, nested ones too.
func eachNumber(metrics lineage.Metrics, visit func(name string, value float64)) {
	for i, m := range metrics {
		if m.Other == nil {
			visit(m.Name, m.Number)
			continue
		}
		for _, leaf := range metrics[i : i+1].Value().Leaves("/") {
			if leaf.Kind == jsontree.Number {
				visit(leaf.Key, leaf.Float())
			}
		}
	}
}

func (m *metricCurves) panels(start *lineage.Start) []*curves.Panel {
	kept := 0
	for kept < min(len(m.programs), len(start.Programs)) && m.programs[kept].stillIs(start.Programs[kept]) {
		kept++
	}
	if kept == 0 || m.score != start.ScoreMetric() {
		kept = 0
		*m = metricCurves{score: start.ScoreMetric(), byName: map[string]*curves.Panel{}, best: new(curves.Panel)}
	}
	m.takeBackFrom(kept)
	for _, p := range start.Programs[kept:] {
		c := chartedNow(p)
		m.programs = append(m.programs, c)
		m.add(c)
	}
	*m.best = *BestPanel(start, lineage.Unknown)
	return m.list(append(start.Run().MetricNames(), secondsInAll, secondsInModel, secondsInEvaluator))
}

// takeBackFrom removes the values of the programs from an index on, and restores any that they had replaced.
func (m *metricCurves) takeBackFrom(index int) {
	emptied := map[int]bool{}
	for _, c := range m.programs[index:] {
		emptied[c.iteration] = true
		c.eachValue(func(name string, _ float64) {
			if panel := m.byName[name]; panel != nil {
				panel.Series.Delete(float64(c.iteration))
			}
		})
	}
	m.programs = m.programs[:index]
	for _, c := range m.programs {
		if emptied[c.iteration] {
			m.add(c)
		}
	}
}

// add leaves out the score of a failure, which is no measurement, and what a resume left behind.
// Where a number repeats, the later program stands.
func (m *metricCurves) add(p charted) {
	if p.Iteration == lineage.Unknown || p.abandoned {
		return
	}
	p.eachValue(func(name string, value float64) {
		if !series.Finite(value) || p.Failed() && name == m.score {
			return
		}
		if m.byName[name] == nil {
			m.byName[name] = &curves.Panel{Name: name, Series: new(series.Series)}
		}
		m.byName[name].Series.Set(float64(p.Iteration), value)
	})
}

// list returns the panels of those metrics that have a value, and the best so far.
func (m *metricCurves) list(names []string) []*curves.Panel {
	names = slices.DeleteFunc(names, func(name string) bool { return m.byName[name] == nil || m.byName[name].Series.Len() == 0 })
	if m.listed != nil && slices.Equal(names, m.names) {
		return m.listed
	}
	m.names, m.listed = names, []*curves.Panel{m.best}
	for _, name := range names {
		m.listed = append(m.listed, m.byName[name])
	}
	curves.SortPanels(m.listed)
	return m.listed
}
