package records

import (
	"evoscope/model/report"
	"evoscope/ui/internal/plots"
)

// ShowEvidence implements kit.EvidenceView. It goes to the alert's chart, with the cursor where the trouble began.
func (v *View) ShowEvidence(alert report.Alert) {
	if !alert.HasStep {
		return
	}
	v.cursor = plots.Cursor{Placed: true, Step: alert.Step}
	curves := v.deck.Screens[0]
	if alert.Metric != "" {
		curves.Panes[0].(*plots.Pane).Show(alert.Metric)
	}
	v.deck.Show(curves)
}
