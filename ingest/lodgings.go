package ingest

import "evoscope/model"

// lodging is the run that a home's rollouts are sent to.
type lodging struct {
	run model.Key
	// alone is true if no log has that key.
	alone bool
}

// lodgings is where the rollouts of each home are, by the key under which they were claimed.
type lodgings map[model.Key]lodging

// forget notes that a run has gone, with the rollouts that it had.
func (l lodgings) forget(gone model.Key) {
	for home, at := range l {
		if at.run == gone {
			l[home] = lodging{}
		}
	}
}
