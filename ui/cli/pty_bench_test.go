//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/ingest/sim"
)

func generated(b *testing.B, kind string, n int) string {
	b.Helper()
	dir := b.TempDir()
	if _, err := sim.Workload(kind, dir, n); err != nil {
		b.Fatal(err)
	}
	return dir
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "p50-ms")
	b.ReportMetric(times[(len(times)-1)*99/100].Seconds()*1e3, "p99-ms")
	b.ReportMetric(0, "ns/op")
}

func (w *window) loaded() *window {
	w.until("the first read to end", func() bool {
		header, _, _ := strings.Cut(w.screen.String(), "\n")
		return (strings.Contains(header, "running") || strings.Contains(header, "silent")) && !strings.Contains(header, "%")
	})
	return w
}

// BenchmarkFirstFrame times the real program from its launch to its first frame in a terminal.
func BenchmarkFirstFrame(b *testing.B) {
	for kind, n := range map[string]int{"trace": 50_000, "metrics": 1_000_000, "checkpoints": 5_000} {
		b.Run(kind, func(b *testing.B) {
			dir := generated(b, kind, n)
			var times []time.Duration
			for b.Loop() {
				w := launch(b, 200, 50, nil, dir).waitFor("? help")
				times = append(times, time.Since(w.launched))
				w.press("q").ends(exitDone)
			}
			reportTimes(b, times)
		})
	}
}

// BenchmarkTerminal times keys and appended lines through a terminal, alone and under a flood of lines.
func BenchmarkTerminal(b *testing.B) {
	dir := generated(b, "metrics", 1_000_000)
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	w, step := launch(b, 200, 50, nil, dir).loaded(), 2_000_000
	line := func() string {
		step++
		return fmt.Sprintf(`{"step": %d, "data": {"grad_norm": 0.%d, "lr": 0.001}}`+"\n", step, step*7919%1000)
	}
	measure := func(b *testing.B, act func(i int) (then string)) {
		var times []time.Duration
		for i := 0; b.Loop(); i++ {
			time.Sleep(time.Duration(30+i%23) * time.Millisecond) // as a key repeats, and at any moment between two frames
			began := time.Now()
			w.waitFor(act(i))
			times = append(times, w.arrived().Sub(began))
		}
		reportTimes(b, times)
	}
	logScale := false
	keys := func(int) string {
		w.press("L")
		if logScale = !logScale; logScale {
			return "─ log ╮"
		}
		return "─────╮"
	}
	b.Run("append", func(b *testing.B) {
		measure(b, func(int) string {
			appendLine(b, files[0], line())
			return fmt.Sprintf("step 2,%03d,%03d", step/1000%1000, step%1000)
		})
	})
	b.Run("keys", func(b *testing.B) { measure(b, keys) })
	b.Run("keys-under-10000-lines-a-second", func(b *testing.B) {
		stop, stopped := make(chan bool), make(chan bool)
		go func() {
			defer close(stopped)
			for ticks := time.Tick(time.Millisecond); ; {
				select {
				case <-stop:
					return
				case <-ticks:
					appendLine(b, files[0], line()+line()+line()+line()+line()+line()+line()+line()+line()+line())
				}
			}
		}()
		measure(b, keys)
		close(stop)
		<-stopped
	})
}

// BenchmarkIdle reports the share of a core, and the bytes sent to the terminal, while nothing changes.
func BenchmarkIdle(b *testing.B) {
	sources := map[string]func(*testing.B) string{
		"200-runs":         func(b *testing.B) string { return generated(b, "runs", 200) },
		"trace-50000":      func(b *testing.B) string { return generated(b, "trace", 50_000) },
		"500-checkpoints":  manyCheckpoints,
		"100000-unrelated": func(b *testing.B) string { return generated(b, "unrelated", 100_000) },
	}
	for name, source := range sources {
		b.Run(name, func(b *testing.B) {
			w := launch(b, 200, 50, nil, source(b)).loaded()
			time.Sleep(15 * time.Second) // files that are fresh get a second and third look
			used, sent, began := cpuTime(b, w.cmd.Process.Pid), w.sent(), time.Now()
			for b.Loop() {
				time.Sleep(10 * time.Second)
			}
			b.ReportMetric(100*(cpuTime(b, w.cmd.Process.Pid)-used).Seconds()/time.Since(began).Seconds(), "%core")
			b.ReportMetric(float64(w.sent()-sent)/time.Since(began).Seconds(), "B/s")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func manyCheckpoints(b *testing.B) string {
	dir := b.TempDir()
	experiment, err := sim.OpenEvolve(dir, sim.Options{Seed: 1, Steps: 11_000})
	for ; err == nil && !experiment.Done(); err = experiment.Step() {
		if saved, _ := os.ReadDir(filepath.Join(dir, "checkpoints")); len(saved) == 500 {
			break
		}
	}
	if err != nil {
		b.Fatal(err)
	}
	return dir
}

// cpuTime adds up what Linux's scheduler has given a process's threads.
func cpuTime(b *testing.B, pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		b.Skip("needs Linux's /proc")
	}
	for _, path := range threads {
		var used time.Duration
		if stat, err := os.ReadFile(path); err == nil {
			if _, err := fmt.Sscan(string(stat), &used); err == nil {
				total += used
			}
		}
	}
	return total
}

func (w *window) arrived() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.lastRead
}

func (w *window) sent() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.raw)
}
