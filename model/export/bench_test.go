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
