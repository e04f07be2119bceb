package model

import (
	"evoscope/model/curves"
	"evoscope/model/lineage"
)

// Headline returns the panel that best stands for the run, or nil.
func (r *Run) Headline() *curves.Panel {
	if r.Lineage != nil {
		if r.headline == nil || r.headlineAt != r.Lineage.Version() {
			r.headline, r.headlineAt = BestPanel(r.Lineage.Current(), lineage.Unknown), r.Lineage.Version()
		}
		return r.headline
	}
	return curves.Headline(r.Panels(nil))
}
