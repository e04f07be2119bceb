package export_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strings"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/model/export"
)

var size = flag.Int("size", 2000, "the iterations of the benchmarks' trace; their metric log has 20 times as many lines")

func BenchmarkTransitions(b *testing.B) { benchmark(b, "trace", *size, export.Transitions) }

func BenchmarkRecords(b *testing.B) { benchmark(b, "metrics", 20**size, export.Records) }

func benchmark(b *testing.B, workload string, n int, what export.What) {
	dir := b.TempDir()
	if _, err := sim.Workload(workload, dir, n); err != nil {
		b.Fatal(err)
	}
	measure(b, load(b, dir), what)
}

func measure(b *testing.B, sources []export.Source, what export.What) {
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			heap, peak, rows := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0), 0
			o := export.Options{What: what, Format: format, Progress: func(float64) {
				metrics.Read(heap)
				peak = max(peak, heap[0].Value.Uint64())
			}}
			for b.Loop() {
				report, err := export.Write(b.Context(), io.Discard, sources, o)
				if err != nil {
					b.Fatal(err)
				}
				rows += report.Rows
			}
			b.ReportMetric(float64(rows)/b.Elapsed().Seconds(), "rows/s")
			b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MiB")
		})
	}
}

// lines writes a file of n lines.
func lines(tb testing.TB, name string, n int, line func(i int) string) string {
	var content strings.Builder
	for i := range n {
		content.WriteString(line(i) + "\n")
	}
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content.String()), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

// sparseLog has one of many metrics at each step.
func sparseLog(tb testing.TB, steps, names int) string {
	return lines(tb, "sparse.jsonl", steps, func(i int) string {
		return fmt.Sprintf(`{"step": %d, "data": {"m%d": %[1]d.5}}`, i, i*7919%names)
	})
}

func BenchmarkSparseRecords(b *testing.B) {
	measure(b, load(b, sparseLog(b, 100_000, 3000)), export.Records)
}

func BenchmarkHugeRecord(b *testing.B) {
	path := lines(b, "huge.jsonl", 1, func(int) string {
		return `{"step": 1, "data": {"weights": [` + strings.Repeat("17, ", 5_000_000) + `0]}}`
	})
	measure(b, load(b, path), export.Records)
}

// chain is a trace with responses and no prompts, so that each program's code follows from all before it.
func chain(tb testing.TB, depth int, seedCode string) string {
	return lines(tb, "trace.jsonl", depth, func(i int) string {
		parentCode := ""
		if i == 0 {
			parentCode = seedCode
		}
		return fmt.Sprintf(`{"iteration": %[2]d, "timestamp": %[2]d, "parent_id": "p%[1]d", "child_id": "p%[2]d", "parent_code": %[3]q, `+
			`"child_metrics": {"combined_score": %[2]d}, "llm_response": "<<<<<<< SEARCH\nx = %[1]d\n=======\nx = %[2]d\n>>>>>>> REPLACE"}`, i, i+1, parentCode)
	})
}

func BenchmarkDeepChain(b *testing.B) {
	for name, seedCode := range map[string]string{"unknown": "", "rebuilt": "x = 0\n"} {
		path := chain(b, 10_000, seedCode)
		b.Run(name, func(b *testing.B) {
			for b.Loop() { // loaded anew, since a run keeps its replays
				if _, err := export.Write(b.Context(), io.Discard, load(b, path), export.Options{What: export.Programs, Format: export.JSONL}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// Allocations stand for the work, since a test may not depend on the clock.
func TestDeepChainTakesLinearWork(t *testing.T) {
	for seedCode, last := range map[string]string{"": "null", "x = 0\n": "x = 1000\n"} {
		path := chain(t, 1000, seedCode)
		var out string
		allocations := testing.AllocsPerRun(1, func() { out, _ = write(t, load(t, path), export.Options{What: export.Programs}) })
		equal(t, "the last code", show(decode[state](t, out)[1000].Code), last)
		if allocations > 200_000 {
			t.Errorf("1,000 programs took %.0f allocations", allocations)
		}
	}
}
