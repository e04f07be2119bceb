package curves

import (
	"math"
	"slices"
	"sort"
	"strings"

	"evoscope/model/format"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// End returns what is on record of the start's end: in its records, beside them, or in a plan that it has fulfilled.
func (l *Log) End() lineage.Ending {
	completed := func(reason string) lineage.Ending { return lineage.Ending{Kind: lineage.Completed, Reason: reason} }
	switch epochs := l.plannedEpochs(); {
	case l.Ending.Kind != lineage.NoEnd:
		return l.Ending
	case l.isClosed():
		return completed("the trainer wrote its closing entry")
	case l.PlannedStep > 0 && l.Reached() >= l.PlannedStep:
		return completed("it reached its last step")
	case epochs > 0 && l.hasCompleted(epochs):
		return completed("it ran all the epochs in its settings (" + format.Count(int(epochs)) + ")")
	case l.EndingBeside.Kind == lineage.NoEnd && l.lender != nil && (l.lender.PlannedStep == 0 || l.reached <= l.lender.PlannedStep):
		return l.lender.End()
	}
	return l.EndingBeside
}

// Planned returns the step at which the start means to end, or 0 if nothing says.
func (l *Log) Planned() float64 {
	if l.PlannedStep == 0 && l.lender != nil && l.lender.PlannedStep >= l.reached && l.lender.PlannedStep > 0 {
		return l.lender.PlannedStep
	}
	epochs := l.plannedEpochs()
	if l.PlannedStep > 0 || epochs == 0 || !l.stepsAreEpochs() {
		return l.PlannedStep
	}
	if last := epochs - 1 + l.firstEpoch(); l.reached <= last {
		return last
	}
	return 0 // the setting is not the plan that the run follows
}

func (l *Log) isClosed() bool {
	if l.family == nil {
		return false
	}
	for name, meta := range l.family.metas {
		if m := l.byName[name]; meta.Closes && m != nil {
			if last := m.Series.Stats().Last; last.Value > 0 && last.Step >= l.reached {
				return true
			}
		}
	}
	return false
}

var epochSettings = strings.Fields("epochs num_epochs n_epochs max_epochs num_train_epochs total_epochs num_epoch max_epoch nb_epochs train_epochs")

// plannedEpochs returns the number of epochs in the settings, or 0 if they have none, or several that differ.
func (l *Log) plannedEpochs() (epochs float64) {
	const most = 1e9
	var find func(settings jsontree.Value) (agree bool)
	find = func(settings jsontree.Value) bool {
		for _, setting := range settings.Items {
			name := strings.ToLower(setting.Key[strings.LastIndexAny(setting.Key, "./")+1:])
			switch {
			case setting.Kind == jsontree.Object && !find(setting):
				return false
			case setting.Kind != jsontree.Number || !slices.Contains(epochSettings, name):
			case epochs != 0 && epochs != setting.Float():
				return false
			default:
				epochs = setting.Float()
			}
		}
		return true
	}
	if !find(l.Header.Get("config")) || !(epochs >= 1 && epochs < most) || epochs != math.Trunc(epochs) {
		return 0
	}
	return epochs
}

func (l *Log) stepsAreEpochs() bool { return l.written > 0 && strings.EqualFold(l.StepKey, "epoch") }

// firstEpoch returns 0 or 1, for a log whose steps are epochs. An evaluation before any
// training is often put at 0, and is known by lacking what the next epoch has.
func (l *Log) firstEpoch() float64 {
	if l.lowest != 0 {
		return 1
	}
	for _, m := range l.metrics {
		atZero, hasZero := m.Series.Get(0)
		atOne, hasOne := m.Series.Get(1)
		if hasOne && series.Finite(atOne) && m.Series.Len() == l.steps.Len()-1 && (!hasZero || !series.Finite(atZero)) {
			return 1
		}
	}
	return 0
}

func (l *Log) hasCompleted(epochs float64) bool {
	if l.stepsAreEpochs() {
		return l.reached == l.Planned()
	}
	m := l.byName["epoch"]
	if m == nil || epochs < 3 || m.Series.Stats().Falls || m.Series.Stats().Count != m.Series.Len() || m.Series.Len() == 0 {
		return false
	}
	// The number of the last epoch shows only that it has begun. It is over once it is as long as the one before.
	s, stats := m.Series, m.Series.Stats()
	endOf := func(epoch float64) float64 {
		after := sort.Search(s.Len(), func(i int) bool { return s.At(i).Value > epoch })
		if after == 0 || s.At(after-1).Value != epoch {
			return math.NaN()
		}
		return s.At(after - 1).Step
	}
	last := epochs - 1 + min(stats.First.Value, 1)
	return endOf(last)-endOf(last-1) >= endOf(last-1)-endOf(last-2) && stats.Last.Value <= last+1
}
