package programs

import (
	"slices"
	"strings"

	"evoscope/model/report"
)

// ShowEvidence implements kit.EvidenceView. It goes to the programs concerned, or else to the events.
func (v *View) ShowEvidence(alert report.Alert) {
	if id, isOne := strings.CutPrefix(alert.Filter, "id="); isOne {
		v.open(v.lineage.Program(id))
		return
	}
	matches, err := v.lineage.ParseFilter(alert.Filter)
	if alert.Filter == "" || err != nil || !slices.ContainsFunc(v.start.Programs, matches) {
		v.deck.Show(v.events)
		return
	}
	v.deck.Show(v.explore)
	v.setFilter(alert.Filter, matches)
}
