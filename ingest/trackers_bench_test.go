package ingest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	wb "evoscope/ingest/internal/wandbfile"
)

// BenchmarkTrackers loads a million simulated values from each store.
func BenchmarkTrackers(b *testing.B) {
	const metrics, runs, steps = 10, 1000, 100
	random := rand.New(rand.NewPCG(1, 1))
	for name, fill := range map[string]func(b *testing.B, dir string){
		"wandb": func(b *testing.B, dir string) {
			var records [][]byte
			for step := range runs * steps {
				var items []string
				for key := range metrics {
					items = append(items, fmt.Sprintf("m/%d|=%v", key, random.Float64()))
				}
				records = append(records, wb.Summary(append(items, "_step|=0")...), wb.Row(step, items...))
			}
			write(b, filepath.Join(dir, wandbLog(1, "a")), wb.Log(records...))
		},
		"mlruns": func(b *testing.B, dir string) {
			store := newFileTracker(b, dir)
			for run := range runs {
				store.set(run, "run", 3, "active")
				for key := range metrics {
					var lines strings.Builder
					for step := range steps {
						fmt.Fprintln(&lines, 1700000000000+step, random.Float64(), step)
					}
					store.pair("metrics", run, fmt.Sprint("m/", key), lines.String())
				}
			}
		},
		"mlflow.db": func(b *testing.B, dir string) {
			store := newDatabaseTracker(b, dir).(*databaseTracker)
			store.run("BEGIN")
			for run := range runs {
				store.set(run, "run", 3, "active")
				for i := range steps * metrics {
					store.log(run, fmt.Sprint("m/", i%metrics), fmt.Sprint(random.Float64()), i/metrics)
				}
			}
			store.run("COMMIT")
		},
	} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			fill(b, dir)
			b.ReportAllocs()
			for b.Loop() {
				values := 0
				for _, run := range load(b, dir).Runs {
					values += run.Log.Steps().Len() * len(run.Log.Metrics())
				}
				equal(b, values, metrics*runs*steps)
			}
		})
	}
}
