package compare

import (
	"math"
	"slices"

	"evoscope/model"
	"evoscope/model/metricname"
)

// Lengths says how far each run of a group has come.
type Lengths struct {
	// Unit is the metric that measures them, or "" for their steps.
	Unit string
	// Of has 0 for a run with nothing written.
	Of              map[*model.Run]float64
	Median, Longest float64
}

// LengthsOf measures runs by their samples if all count those, since a step may be an episode of any length.
func LengthsOf(runs []*model.Run) Lengths {
	lengths := Lengths{Unit: sharedCounter(runs), Of: make(map[*model.Run]float64, len(runs))}
	sorted := make([]float64, len(runs))
	for i, run := range runs {
		sorted[i] = lengthOf(run, lengths.Unit)
		lengths.Of[run] = sorted[i]
	}
	slices.Sort(sorted)
	lengths.Median = sorted[len(sorted)/2]
	lengths.Longest = sorted[len(sorted)-1]
	return lengths
}

// FarShorter reports whether a run has at most half the usual length or, where most were aborted, a quarter of the longest.
func (l Lengths) FarShorter(run *model.Run) bool {
	return l.Longest > 0 && l.Of[run] <= max(l.Median/2, l.Longest/4)
}

func sharedCounter(runs []*model.Run) string {
	if runs[0].Log == nil {
		return ""
	}
	for _, metric := range runs[0].Log.Metrics() {
		if metricname.SpendOf(metric.Name) == metricname.Samples && !slices.ContainsFunc(runs, func(run *model.Run) bool { return !counts(run, metric.Name) }) {
			return metric.Name
		}
	}
	return ""
}

func counts(run *model.Run, name string) bool {
	if run.Log == nil {
		return false
	}
	_, rises := run.Log.Axis(name)
	return rises
}

func lengthOf(run *model.Run, unit string) float64 {
	length := math.NaN()
	switch {
	case unit != "":
		length = run.Log.Metric(unit).Series.Stats().Last.Value
	case run.Lineage != nil:
		length = float64(run.Lineage.Current().Iteration())
	case run.Log != nil:
		length = run.Log.Reached()
	case run.Study != nil:
		length = float64(len(run.Study.Problems))
	}
	if !(length > 0) {
		return 0
	}
	return length
}
