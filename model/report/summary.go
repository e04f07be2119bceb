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
	// Ranking is of the runs grouped over seeds.
	Ranking Ranking
}

// Summarise reports on every run, with the details that take a pass over all of it.
func Summarise(w *model.Workspace, selection model.Selection, limits Limits, now time.Time) Summary {
	summary := Summary{Warnings: w.Warnings(), Skipped: w.Skipped()}
	settings := compare.New(w.Runs)
	summary.Ranking = Rank(settings.Groups(w.Runs, compare.BySeed), SharedGoal(w.Runs, selection), selection)
	reporter := Reporter{Limits: limits}
	for _, run := range w.Runs {
		report := reporter.Of(run, selection, now)
		report.Label = settings.FullName(run)
		report.Warnings = run.Warnings()
		for _, part := range report.Parts {
			judges[part].addDetails(&report, run, selection)
		}
		summary.Runs = append(summary.Runs, report)
	}
	return summary
}
