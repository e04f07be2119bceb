package report

import (
	"math"

	"evoscope/model"
	"evoscope/model/curves"
)

// Log is the report on a log of metrics by step.
type Log struct {
	// StepKey is "" if the step is the line number. StepName is what to call a step.
	StepKey, StepName string
	// LastStep is NaN if there is none.
	LastStep                 float64
	Steps, Writes, Corrected int
	// Headline is the curve that best stands for the run, or nil.
	Headline *curves.Panel

	// Curves, the headline first, and Metrics are set only in a Summary.
	Curves  []*curves.Panel
	Metrics []*curves.Metric
}

func logOf(run *model.Run) *Log {
	steps := run.Log.Steps()
	log := &Log{
		StepKey:   run.Log.StepKey,
		StepName:  run.StepName(),
		LastStep:  math.NaN(),
		Steps:     steps.Len(),
		Writes:    run.Log.Writes(),
		Corrected: run.Log.Corrections().Len(),
		Headline:  run.Headline(),
	}
	if log.Steps > 0 {
		log.LastStep = steps.At(log.Steps - 1).Step
	}
	return log
}

func (l *Log) addDetails(log *curves.Log) {
	l.Metrics = log.Metrics()
	for _, panel := range log.Panels() {
		if panel.Shape == curves.Curve && panel.Series.Stats().Count > 0 {
			l.Curves = append(l.Curves, panel)
		}
	}
}
