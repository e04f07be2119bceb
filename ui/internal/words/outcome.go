package words

import "evoscope/model/lineage"

// Outcome puts the name of a share of the iterations into plain words. The name itself is part of the JSON.
func Outcome(name string) string {
	if name == lineage.NotCompared.String() {
		return "gain not known"
	}
	return name
}
