package summary

import (
	"strings"

	"evoscope/model/format"
	"evoscope/model/jsontree"
	"evoscope/model/machine"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// placeKeys are those of a header that say where a tracker files the run. The others may name its user.
var placeKeys = []string{"id", "project", "experiment", "group", "job_type", "sweep", "parent"}

func placeOf(header jsontree.Value) (place []jsontree.Value) {
	if header.Get("id").Kind == jsontree.Null { // it is a log's own first line
		return nil
	}
	for _, key := range placeKeys {
		if value := header.Get(key); value.Kind == jsontree.String {
			place = append(place, value)
		}
	}
	return place
}

// trackerLines says where a tracker files the run, and how busy its GPUs were.
func trackerLines(header jsontree.Value, measured *machine.Stats) (lines []text.Line) {
	var words []string
	for _, value := range placeOf(header) {
		if value.Key != "id" {
			words = append(words, strings.NewReplacer("parent", "nested in", "_", " ").Replace(value.Key)+" "+value.Text)
		}
	}
	if words != nil {
		lines = append(lines, text.New(theme.Plain, strings.Join(words, ", ")))
	}
	if use := measured.BusiestGPU(); use != (machine.GPU{}) {
		lines = append(lines, text.New(theme.Muted, "busiest GPU: ").
			Add(theme.Plain, "used "+format.Count(int(use.MeanUse+0.5))+"% of the time, with up to "+format.Count(int(use.MostMemory+0.5))+"% of its memory"))
	}
	return lines
}

type gaugeOutput struct {
	Mean jsonout.Number `json:"mean"`
	Max  jsonout.Number `json:"max"`
	Last jsonout.Number `json:"last"`
}

type trackerOutput struct {
	Tracker map[string]string      `json:"tracker,omitempty"`
	System  map[string]gaugeOutput `json:"system,omitempty"`
}

// trackerJSON has no fields for a run that no tracker recorded.
func trackerJSON(header jsontree.Value, measured *machine.Stats) jsonout.Fields {
	out := &trackerOutput{map[string]string{}, map[string]gaugeOutput{}}
	for _, value := range placeOf(header) {
		out.Tracker[value.Key] = value.Text
	}
	for _, panel := range measured.Panels() {
		stats := panel.Series.Stats()
		out.System[panel.Name] = gaugeOutput{jsonout.Number(panel.Series.Mean()), jsonout.Number(stats.Max.Value), jsonout.Number(stats.Last.Value)}
	}
	if len(out.Tracker)+len(out.System) == 0 {
		return nil
	}
	return jsonout.Fields{out}
}
