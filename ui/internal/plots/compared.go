package plots

import (
	"sync"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/report"
)

// Compared returns a run's curves as a ranking sees them: those of the chosen start alone, with
// tokens estimated from the texts if they are the axis and were not recorded.
func Compared(run *model.Run, selection model.Selection) Member {
	switch {
	case run.Lineage == nil && run.Log != nil:
		log := selection.LogOf(run)
		return Member{Panels: log.Panels(), Log: log}
	case run.Lineage == nil:
		return MemberOf(run, nil)
	}
	start, _ := selection.StartOf(run) // a run with too few starts shows its current one
	member := MemberOf(run, start)
	if selection.Sweep.Axis == report.TokensAxis && start.Number > 0 {
		member.Totals = sync.OnceValue(func() []curves.Axis { return report.AxesOf(start, report.Sample(start)) })
	}
	return member
}
