package ui

import (
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// showNextAlert says one alert in full with its advice, and goes to its evidence. Asked again, it takes the next.
func (a *app) showNextAlert(view kit.View) {
	run := a.workspace.Run(a.current)
	if run == nil {
		a.env.Tell("open a run to see its alerts")
		return
	}
	alerts := a.reportOn(run).Alerts
	if len(alerts) == 0 {
		a.env.Tell("there is no alert")
		return
	}
	next := (slices.IndexFunc(alerts, func(alert report.Alert) bool { return alert.ID == a.shownAlert }) + 1) % len(alerts)
	alert := alerts[next]
	a.shownAlert = alert.ID
	said := words.Alert(alert).Then(" · ", words.Advice(alert))
	if len(alerts) > 1 {
		said = said.Add(theme.Muted, fmt.Sprintf(" (%d of %d; %s for the next)", next+1, len(alerts), a.env.Key(keymap.ShowAlert)))
	}
	a.env.Say(said)
	a.overlay = nil
	if evidence, ok := view.(kit.EvidenceView); ok {
		evidence.ShowEvidence(alert)
	}
}
