package ui

import (
	"slices"
	"time"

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
	case r.Status == report.Running && r.Quiet >= 10*time.Second:
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, ", wrote "+format.Duration(r.Quiet)+" ago")
	case r.Status == report.Silent && r.Quiet > 0 && !r.Has(report.Stalled):
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, " for "+format.Duration(r.Quiet))
	}
	return fact
}
