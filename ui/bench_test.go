package ui

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/ingest"
	"evoscope/ingest/sim"
)

func workload(b *testing.B, kind string, n int) string {
	b.Helper()
	dir := b.TempDir()
	if _, err := sim.Workload(kind, dir, n); err != nil {
		b.Fatal(err)
	}
	return dir
}

// onScreen opens a folder in a 200x50 terminal, with the patience that users get.
func onScreen(b *testing.B, dir string) *user {
	u := start(b, ingest.Options{Follow: true}, dir).loaded().resize(200, 50)
	u.env.Tasks.Patience = 3 * time.Millisecond
	return u
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	for name, share := range map[string]float64{"p50-ms": 0.5, "p99-ms": 0.99, "max-ms": 1} {
		b.ReportMetric(times[int(share*float64(len(times)-1))].Seconds()*1e3, name)
	}
	b.ReportMetric(0, "ns/op")
}

// Each tour visits one screen, and ends as it began.
var (
	evolutionTours = map[string]string{
		"explore":    "1 b k k k k k k k k k k k k j j j j j j j j p p p p c c N N N n pgup pgup pgdown g G b P k k R k k C k k ] ] k k D",
		"story":      "2 b k k k k k k k k j j j j pgup pgup g G i b",
		"curves":     "3 . . , , l l h h z z < > = s s s s s s",
		"population": "4 h h l l j j k k [ [ ] ] tab j k tab h h l l tab",
		"events":     "5 k k k k k k j j j pgup pgdown g G",
	}
	logTours = map[string]string{
		"curves":  "1 , , , , . . l l j j k k h h z z z < < > = L L s s s s s s enter h h l l z Z esc pgdown pgup",
		"records": "2 k k k k j j j n n n N N pgup pgdown g G",
	}
	runTours    = map[string]string{"runs": "1 j j j j k k pgdown pgup G g", "curves": "2 , , . . l h z Z s s s s s s", "table": "3 j j k k"}
	sweepTours  = map[string]string{"runs": "1 j j pgdown G g o down down enter O O r down enter r up enter", "table": "3 j j enter enter l h k k"}
	apolloTours = map[string]string{"problems": "1 l l l h h h j j j k k k n n N", "lineage": "2 j j j k k k l h ] ] ] ] ]", "curves": "3 , . l h"}
)

// BenchmarkKeys times a key from its arrival to the finished frame.
func BenchmarkKeys(b *testing.B) {
	for _, c := range []struct {
		kind  string
		n     int
		tours map[string]string
	}{
		{"trace", 50_000, evolutionTours}, {"trace-deep", 50_000, evolutionTours}, {"trace-wide", 50_000, evolutionTours},
		{"checkpoints", 5_000, evolutionTours}, {"metrics", 1_000, logTours}, {"metrics", 1_000_000, logTours},
		{"metrics-wide", 5_000, logTours}, {"metrics-repeats", 30_000, logTours}, {"metrics-huge", 5_000_000, logTours},
		{"runs", 200, runTours}, {"sweep", 1_000, sweepTours}, {"alphaapollo", 30, apolloTours},
	} {
		b.Run(fmt.Sprint(c.kind, "-", c.n), func(b *testing.B) {
			u := onScreen(b, workload(b, c.kind, c.n))
			for _, name := range slices.Sorted(maps.Keys(c.tours)) {
				b.Run(name, func(b *testing.B) { u.tour(b, strings.Fields(c.tours[name])) })
			}
		})
	}
}

func (u *user) tour(b *testing.B, keys []string) {
	var times []time.Duration
	for b.Loop() {
		for _, key := range keys {
			began := time.Now()
			u.Update(keyOf(key))
			times = append(times, time.Since(began))
			u.settle()
		}
	}
	reportTimes(b, times)
}

// BenchmarkKeysOnAHugeProgram has a program of 360 KB, whose text must not hold up a key.
func BenchmarkKeysOnAHugeProgram(b *testing.B) {
	var code, trace strings.Builder
	for i := 0; code.Len() < 360<<10; i++ {
		fmt.Fprintf(&code, "    value_%d = blend(value_%d, 0.%d, mode=\"fast\")  # step\n", i, i/2, i)
	}
	for n := 1; n <= 40; n++ {
		trace.WriteString(child{
			iteration: n, id: fmt.Sprint("p", n), parent: fmt.Sprint("p", n-1), from: float64(n - 1), to: float64(n),
			code: code.String() + fmt.Sprint("last = ", n), was: fmt.Sprint("last = ", n), now: fmt.Sprint("last = ", n+1),
		}.String())
	}
	dir := b.TempDir()
	write(b, filepath.Join(dir, "trace.jsonl"), trace.String())
	onScreen(b, dir).tour(b, strings.Fields("b D k k k k k k C k k k k k k P k k k k k k B k k k enter G g pgdown w G g w esc P enter z G g } } z esc"))
}

// BenchmarkAppend times a line from its write to the frame that shows it.
func BenchmarkAppend(b *testing.B) {
	for _, c := range []struct {
		kind string
		n    int
	}{{"trace", 5_000}, {"trace", 50_000}, {"metrics", 100_000}, {"metrics", 1_000_000}} {
		b.Run(fmt.Sprint(c.kind, "-", c.n), func(b *testing.B) {
			dir := workload(b, c.kind, c.n)
			files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
			u := onScreen(b, dir)
			run := u.workspace.Runs[0]
			var times []time.Duration
			for n := 2 * c.n; b.Loop(); n++ {
				line, shown := fmt.Sprintf(`{"step": %d, "data": {"grad_norm": 1}}`+"\n", n), func() bool { return run.Log.Steps().At(run.Log.Steps().Len()-1).Step == float64(n) }
				if run.Lineage != nil {
					best := run.Lineage.Current().Best()
					line = fmt.Sprintf(`{"iteration": %d, "timestamp": %d, "parent_id": %q, "child_id": "new%d", "child_metrics": {"combined_score": 0}}`+"\n", n, 4e9+int64(n), best.ID, n)
					shown = func() bool { return run.Lineage.Program(fmt.Sprint("new", n)) != nil }
				}
				time.Sleep(15 * time.Millisecond) // the reader rests after each read; this measures a line that comes alone
				began := time.Now()
				for appendTo(b, files[0], line); !shown(); {
					u.apply(<-u.batches)
				}
				u.draw()
				times = append(times, time.Since(began))
			}
			reportTimes(b, times)
		})
	}
}

// BenchmarkOpen times the first read on the screen, up to the frame that shows all of it.
func BenchmarkOpen(b *testing.B) {
	for _, c := range []struct {
		kind string
		n    int
	}{{"sweep", 1_000}, {"unrelated", 100_000}} {
		b.Run(fmt.Sprint(c.kind, "-", c.n), func(b *testing.B) {
			dir := workload(b, c.kind, c.n)
			for b.Loop() {
				u := start(b, ingest.Options{Follow: true}, dir)
				for u.env.Loading {
					u.Update(batchMsg{<-u.batches})
					if u.workspace.Progress.Loaded {
						u.draw()
					}
				}
				u.checkRuns()
				u.Session.Close()
			}
		})
	}
}
