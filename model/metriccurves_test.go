package model

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"evoscope/model/curves"
	"evoscope/model/lineage"
)

func describePanels(panels []*curves.Panel) (described []string) {
	for _, p := range panels {
		described = append(described, fmt.Sprint(p.Name, slices.Collect(p.Series.From(0))))
	}
	return described
}

func TestCurvesKeptUpToDateEqualFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var w Workspace
	run := grow(&w, 0, 1)
	for range 300 {
		// Ids, times and iterations all repeat, as when a second source or a resume tells of them.
		f := lineage.Fact{
			ID: fmt.Sprint("c", random.IntN(100)), Parent: "p0", Source: trace, Generation: 1,
			Time: float64(2 + random.IntN(500)), Iteration: int32(1 + random.IntN(40)),
			Metrics: lineage.Metrics{
				{Field: score, Number: random.Float64()},
				{Field: &lineage.Field{Name: fmt.Sprint("m", random.IntN(30))}, Number: random.Float64()},
			},
		}
		w.Apply(Batch{Run: evolution, Producer: evolver, Apply: func(r *Run) { r.Lineage.Add([]lineage.Fact{f}) }})
		w.Settle()
		got, want := describePanels(run.Panels(nil)), describePanels(new(metricCurves).panels(run.Lineage.Current()))
		if !slices.Equal(got, want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	}
}
