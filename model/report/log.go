package report

import (
	"math"
	"strings"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/format"
)

// Log is the report on a log of metrics by step.
type Log struct {
	// StepKey is "" if the step is the line number. StepName is what to call a step.
	StepKey, StepName string
	// Reading says how the steps were made, if they are not simply StepKey's values.
	Reading string
	// LastStep is the highest of the latest launch, or NaN if there is none.
	LastStep                 float64
	Steps, Writes, Corrected int
	// Headline is the curve that best stands for the run, or nil.
	Headline *curves.Panel
	Goal     model.Goal
	// Abandoned counts the points that resumes have dropped.
	Abandoned int
	// OldTailEnd is the last step of a tail that a resume has left behind and not yet written over, or NaN.
	OldTailEnd float64

	// Curves, the headline first, and Metrics are set only in a Summary.
	Curves  []*curves.Panel
	Metrics []*curves.Metric
}

func logOf(run *model.Run, selection model.Selection) *Log {
	steps := run.Log.Steps()
	log := &Log{
		StepKey:    run.Log.StepKey,
		StepName:   run.StepName(),
		Reading:    run.Log.Reading,
		LastStep:   run.Log.Reached(),
		OldTailEnd: math.NaN(),
		Abandoned:  run.Log.Abandoned(),
		Steps:      steps.Len(),
		Writes:     run.Log.Writes(),
		Corrected:  run.Log.Corrections().Len(),
		Headline:   currentPart(run, selection.Headline(run)),
	}
	if log.Headline != nil {
		log.Goal = selection.GoalFor(log.Headline.Name)
	}
	if log.StepKey == "" && log.Reading == "" {
		log.Reading = "no step field, so the step is the line number; --step-key names one"
	}
	if log.Steps > 0 && steps.LastStep() > log.LastStep {
		log.OldTailEnd = steps.LastStep()
	}
	return log
}

// Resume says what a resume has left behind, or returns "".
func (l *Log) Resume() string {
	var parts []string
	if l.Abandoned > 0 {
		parts = append(parts, format.Plural(l.Abandoned, "point")+" abandoned")
	}
	if !math.IsNaN(l.OldTailEnd) {
		parts = append(parts, "steps after "+format.Step(l.LastStep)+", up to "+format.Step(l.OldTailEnd)+", are an earlier launch's")
	}
	if parts == nil {
		return ""
	}
	return "steps went back: " + strings.Join(parts, "; ")
}

func (l *Log) addDetails(run *model.Run) {
	l.Metrics = run.Log.Metrics()
	if l.Headline != nil {
		l.Curves = append(l.Curves, l.Headline)
	}
	for _, panel := range run.Log.Panels() {
		if panel.Shape != curves.Curve || panel.Name == l.Goal.Metric {
			continue
		}
		if part := currentPart(run, panel); part.Series.Stats().Count > 0 {
			l.Curves = append(l.Curves, part)
		}
	}
}
