package report

import (
	"evoscope/model"
	"evoscope/model/diagnosis"
	"evoscope/model/lineage"
)

// memory is what a diagnosis keeps from one judgement of a run to the next.
type memory struct {
	// alerts held at the last judgement. Each ends at a lower threshold than it began.
	alerts []Alert

	// tries are counted again only once the start has grown by a hundredth, so a new one costs no pass over the run.
	start   string
	counted int
	tries   diagnosis.Tries
	// sinceGain are the tries of a plateau, and mainCause is that of most failures. Each is set only while it is needed.
	sinceGain diagnosis.Tries
	mainCause lineage.Cause

	// cheat is what the code of the best showed.
	best          *lineage.Program
	bestKnownFrom lineage.Origin
	cheat         diagnosis.Cheat
}

func (m *memory) held(id AlertID) bool { return hasAlert(m.alerts, id) }

// remediesOf returns the producer's own advice.
func remediesOf(run *model.Run) model.Remedies {
	if remedies := run.Producer().Remedies; remedies != nil {
		return remedies(run)
	}
	return model.Remedies{}
}
