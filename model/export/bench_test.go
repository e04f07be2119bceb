package export_test

import (
	"flag"
	"io"
	"runtime/metrics"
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
	sources := load(b, dir)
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
