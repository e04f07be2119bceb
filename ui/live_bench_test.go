package ui

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/ingest/sim"
)

// BenchmarkLiveRun follows a simulated OpenEvolve run past 50,000 iterations, with its log, trace,
// checkpoints and migrants. On each screen it times the keys, and the frame after all that an iteration wrote.
func BenchmarkLiveRun(b *testing.B) {
	const iterations, pace = 50_000, 100 * time.Millisecond
	dir := b.TempDir()
	clock := time.Now().Add(-iterations * pace)
	experiment, err := sim.OpenEvolve(dir, sim.Options{Seed: 1, Now: func() time.Time {
		clock = clock.Add(pace)
		return clock
	}})
	if err != nil {
		b.Fatal(err)
	}
	done := 0
	step := func(b *testing.B) {
		if err := experiment.Step(); err != nil {
			b.Fatal(err)
		}
		done++
	}
	for range iterations {
		step(b)
	}
	u := onScreen(b, dir)
	run := u.workspace.Runs[0].Lineage
	for _, name := range slices.Sorted(maps.Keys(evolutionTours)) {
		keys := strings.Fields(evolutionTours[name])
		b.Run(name+"/keys", func(b *testing.B) { u.tour(b, keys) })
		b.Run(name+"/iteration", func(b *testing.B) {
			u.press(keys[0])
			var times []time.Duration
			for b.Loop() {
				for range 30 { // so that a migration and a checkpoint are among them
					step(b)
					for run.Current().Iteration() < done {
						batch := <-u.batches
						began := time.Now()
						u.apply(batch)
						u.draw()
						times = append(times, time.Since(began))
					}
				}
			}
			reportTimes(b, times)
		})
	}
}
