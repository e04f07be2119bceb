package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"evoscope/ingest"
)

// childWith is a line of a trace with some metrics beside its score, numbered from first.
func childWith(n, first, metrics int) string {
	var line strings.Builder
	fmt.Fprintf(&line, `{"iteration": %d, "timestamp": %d, "parent_id": "p%d", "child_id": "p%d", "child_metrics": {"combined_score": 0.%d`, n, n, n/2, n, n)
	for i := range metrics {
		fmt.Fprintf(&line, `, "m%d": %d`, first+i, (n*7919+i)%1000)
	}
	return line.String() + "}}\n"
}

func traceWith(b *testing.B, programs int, line func(n int) string) string {
	var trace strings.Builder
	for n := 1; n <= programs; n++ {
		trace.WriteString(line(n))
	}
	path := filepath.Join(b.TempDir(), "trace.jsonl")
	write(b, path, trace.String())
	return path
}

// BenchmarkAppendToCurves times the frame after a new child, among 5,000 with 200 metrics each.
func BenchmarkAppendToCurves(b *testing.B) {
	const programs = 5000
	line := func(n int) string { return childWith(n, 0, 200) }
	path := traceWith(b, programs, line)
	u := onScreen(b, path).press("3")
	var times []time.Duration
	for n := programs + 1; b.Loop(); n++ {
		appendTo(b, path, line(n))
		for u.workspace.Runs[0].Lineage.Program(fmt.Sprint("p", n)) == nil {
			u.apply(<-u.batches)
		}
		began := time.Now()
		u.draw()
		times = append(times, time.Since(began))
	}
	reportTimes(b, times)
}

// BenchmarkCurvesOfManyNames opens the curves of 20,000 programs that each have a metric of their own.
func BenchmarkCurvesOfManyNames(b *testing.B) {
	path := traceWith(b, 20_000, func(n int) string { return childWith(n, n, 1) })
	b.ReportAllocs()
	for b.Loop() {
		start(b, ingest.Options{}, path).loaded().press("3").sees("20,002 metrics")
	}
}
