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
func LengthsOf(runs []*model.Run, selection model.Selection) Lengths {
	lengths := Lengths{Unit: sharedCounter(runs, selection), Of: make(map[*model.Run]float64, len(runs))}
	sorted := make([]float64, len(runs))
	for i, run := range runs {
		sorted[i] = lengthOf(run, lengths.Unit, selection)
		lengths.Of[run] = sorted[i]
	}
	slices.Sort(sorted)
	lengths.Median = sorted[len(sorted)/2]
	lengths.Longest = sorted[len(sorted)-1]
	return lengths
}

// FarShorter reports whether a run has about half the usual length or, where most were aborted, a quarter of the longest.
func (l Lengths) FarShorter(run *model.Run) bool {
	const aboutHalf = 0.55 // half a budget is rounded up to a whole batch
	return l.Of[run] < max(aboutHalf*l.Median, l.Longest/4)
}

func sharedCounter(runs []*model.Run, selection model.Selection) string {
	if len(runs) == 1 || slices.ContainsFunc(runs, func(run *model.Run) bool { return run.Log == nil }) {
		return ""
	}
	for _, metric := range selection.LogOf(runs[0]).Metrics() {
		lacks := func(run *model.Run) bool {
			_, rises := selection.LogOf(run).Axis(metric.Name)
			return !rises || selection.LogOf(run).Metric(metric.Name) == nil
		}
		if metricname.SpendOf(metric.Name) == metricname.Samples && !slices.ContainsFunc(runs, lacks) {
			return metric.Name
		}
	}
	return ""
}

func lengthOf(run *model.Run, unit string, selection model.Selection) float64 {
	length := math.NaN()
	switch {
	case unit != "":
		length = selection.LogOf(run).Metric(unit).Series.Stats().Last.Value
	case run.Lineage != nil:
		start, _ := selection.StartOf(run) // a run with too few starts is measured on its current one
		length = float64(start.Iteration())
	case run.Log != nil:
		length = selection.LogOf(run).Reached()
	case run.Study != nil:
		length = float64(len(run.Study.Problems))
	}
	if !(length > 0) {
		return 0
	}
	return length
}
