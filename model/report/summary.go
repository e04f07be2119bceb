package report

import (
	"time"

	"evoscope/model"
	"evoscope/model/compare"
)

// Summary is the report on all the runs that are open, in full.
type Summary struct {
	Runs []Report
	// Warnings belong to no run.
	Warnings []model.Warning
	Skipped  []model.Skipped
	Settings *compare.Table
	Ranking  Ranking
}

// Summarise reports on every run, with the details that take a pass over all of it.
func Summarise(w *model.Workspace, selection model.Selection, limits Limits, now time.Time) Summary {
	summary := Summary{Warnings: w.Warnings(), Skipped: w.Skipped()}
	settings := compare.New(w.Runs)
	statuses := make(map[*model.Run]Status, len(w.Runs))
	reporter := Reporter{Limits: limits}
	for _, run := range w.Runs {
		report := reporter.Of(run, selection, now)
		report.Label = settings.FullName(run)
		report.Warnings = run.Warnings()
		for _, part := range report.Parts {
			judges[part].addDetails(&report, run, selection)
		}
		summary.Runs = append(summary.Runs, report)
		statuses[run] = report.Status
	}
	summary.Settings = settings
	summary.Ranking = Rank(settings.Tasks(w.Runs, selection.Sweep), selection, func(run *model.Run) Status { return statuses[run] })
	summary.Ranking.Unread = CountUnread(w)
	return summary
}
