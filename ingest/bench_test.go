package ingest

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"evoscope/ingest/sim"
	"evoscope/model"
)

func workload(b *testing.B, kind string, n int) (dir string, facts sim.Facts) {
	dir = b.TempDir()
	facts, err := sim.Workload(kind, dir, n)
	must(b, err)
	return dir, facts
}

func BenchmarkLoad(b *testing.B) {
	for _, c := range []struct {
		kind string
		n    int
	}{
		{"metrics", 200_000}, {"metrics-random", 200_000}, {"metrics-wide", 5000}, {"runs", 200},
		{"events", 200_000}, {"table", 200_000},
		{"trace", 5000}, {"trace-deep", 50_000}, {"checkpoints", 2000}, {"alphaapollo", 30},
	} {
		b.Run(fmt.Sprint(c.kind, "=", c.n), func(b *testing.B) {
			dir, want := workload(b, c.kind, c.n)
			b.ReportAllocs()
			for b.Loop() {
				s, err := Open([]string{dir}, Options{})
				must(b, err)
				var w model.Workspace
				must(b, s.Load(b.Context(), &w, nil))
				s.Close()
				equal(b, factsOf(&w), want)
			}
		})
	}
}

// BenchmarkAppend times a line from its write until its batch is applied and settled.
// The timer stops for the rest that the session takes between bursts, so give -benchtime 200x.
func BenchmarkAppend(b *testing.B) {
	for _, c := range []struct {
		kind string
		n    int
	}{{"metrics", 1000}, {"metrics", 1_000_000}, {"trace-wide", 1000}, {"trace-wide", 50_000}} {
		b.Run(fmt.Sprint(c.kind, "=", c.n), func(b *testing.B) {
			dir, _ := workload(b, c.kind, c.n)
			names := filesIn(b, dir)
			path, f := filepath.Join(dir, names[len(names)-1]), follow(b, never, dir)
			run := f.Runs[0]
			count, line := func() int { return run.Log.Writes() }, func(i int) string { return steps(1e9+i, 1e9+i, 0) }
			if r := run.Lineage; r != nil {
				count, line = func() int { return len(r.All.Programs) }, func(i int) string {
					return fmt.Sprintf(`{"iteration": %d, "timestamp": %d, "parent_id": %q, "child_id": "new%d", "child_metrics": {"combined_score": 0}}`+"\n",
						c.n+1+i, 4e9+int64(i), r.All.Programs[1].ID, i)
				}
			}
			for i := 0; b.Loop(); i++ {
				b.StopTimer()
				time.Sleep(2 * rest)
				want := fmt.Sprint(count() + 1)
				b.StartTimer()
				add(b, path, line(i))
				f.await(func() string { return difference(fmt.Sprint(count()), want) })
			}
		})
	}
}

func BenchmarkIdlePoll(b *testing.B) {
	for name, prepare := range map[string]func(b *testing.B, dir string){
		"runs=200": func(b *testing.B, dir string) {
			for i := range 200 {
				write(b, filepath.Join(dir, fmt.Sprint(i), "run.jsonl"), steps(1, 100, 1))
			}
		},
		"checkpoints=500": func(b *testing.B, dir string) {
			for i := range 500 {
				for _, name := range []string{"programs/a.json", "programs/b.json", "metadata.json", "best_program.py", "best_program_info.json"} {
					write(b, filepath.Join(dir, "checkpoints", fmt.Sprint("checkpoint_", i), name), `{"id": "a"}`)
				}
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			prepare(b, dir)
			age(b, dir)
			look := stepper(b, dir, new(model.Workspace))
			look()
			b.ReportAllocs()
			for b.Loop() {
				look()
			}
		})
	}
}
