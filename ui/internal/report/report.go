// Package report makes every judgement about a run, once. It turns a run, a selection
// and a time into plain values, which the header, the commands and their JSON only draw.
// It has no styles and does no I/O.
package report

import (
	"slices"
	"time"

	"evoscope/model"
	"evoscope/model/jsontree"
)

// Report is what there is to say about one run.
type Report struct {
	Name, Path string
	Kind       model.Kind
	Shape      model.Shape
	Config     jsontree.Value

	State model.State
	// Quiet is the time since the run last wrote, or 0 if that is not known.
	Quiet time.Duration
	// Alerts are what holds now, the gravest first.
	Alerts []Alert

	// Of these three, the one that fits the shape is set.
	Evolution *Evolution
	Log       *Log
	Study     *Study

	// Label and Warnings are set in a Summary. The label is unique among its runs.
	Label    string
	Warnings []model.Warning
}

// Reporter keeps reports up to date. What follows from a run's files is judged again only
// when they change, so a frame pays only for what follows from the clock. The zero value is ready.
type Reporter struct{ kept map[model.Key]keptReport }

type keptReport struct {
	run       *model.Run
	version   uint64
	selection model.Selection
	report    Report
}

// Of reports on a settled run. It leaves out the details that only a Summary has.
func (r *Reporter) Of(run *model.Run, selection model.Selection, now time.Time) Report {
	kept := r.kept[run.Key]
	if kept.run != run || kept.version != run.Version() || kept.selection != selection {
		kept = keptReport{run, run.Version(), selection, fromFiles(run, selection)}
		if r.kept == nil {
			r.kept = map[model.Key]keptReport{}
		}
		r.kept[run.Key] = kept
	}
	report := kept.report
	report.Alerts = slices.Clone(report.Alerts)
	report.judgeAt(run, now)
	sortAlerts(report.Alerts)
	return report
}

// fromFiles makes the part of a report that the clock does not change.
func fromFiles(run *model.Run, selection model.Selection) Report {
	report := Report{Name: run.Name(), Path: run.Path, Kind: run.Kind, Shape: run.Shape(), Config: run.Config()}
	switch report.Shape {
	case model.LineageShape:
		start, _ := selection.StartOf(run) // a run with too few starts shows its current one
		report.Config = start.Settings()
		report.Evolution = evolutionOf(start)
		report.Alerts = evolutionAlerts(start, report.Evolution)
	case model.CurvesShape:
		report.Log = logOf(run, selection)
	case model.RoundsShape:
		report.Study = studyOf(run.Study)
		report.Alerts = studyAlerts(report.Study)
	}
	return report
}

func (r *Report) judgeAt(run *model.Run, now time.Time) {
	r.State = run.State(now)
	if !run.Written.IsZero() {
		r.Quiet = max(now.Sub(run.Written), time.Nanosecond)
	}
}
