package ui

import (
	"slices"
	"time"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// statusFact says whether a run is alive.
func statusFact(r report.Report) kit.Fact {
	fact := kit.Fact{Line: words.Status(r)}
	switch {
	case r.Status == report.Running && r.Calls.Failed > 0:
		fact.Line = fact.Line.Add(theme.Warn, ", retrying")
		fact.Long = slices.Clone(fact.Line).Add(theme.Warn, ": "+r.Calls.Trouble)
	case r.Status == report.Running && r.Writer.Suspended:
		fact.Line = fact.Line.Add(theme.Warn, ", suspended")
	case r.Status == report.Running && r.Quiet >= 10*time.Second:
		fact.Line = fact.Line.Add(theme.Muted, ", quiet "+format.Duration(r.Quiet))
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, whyQuiet(r))
	case r.Status == report.Silent && r.Quiet > 0 && !r.Has(report.Stalled):
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, " for "+format.Duration(r.Quiet))
	}
	return fact
}

// whyQuiet says what is known of a running run's silence.
func whyQuiet(r report.Report) string {
	switch {
	case r.Writer.State != model.WriterAlive:
		return ", no process seen"
	case r.Awaiting != "":
		return ", waiting for " + r.Awaiting
	}
	return ", process alive"
}
