//go:build unix

package ingest

import (
	"flag"
	"os"
	"runtime"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 0, "run TestSoak for this long")

type usage struct{ heap, goroutines, descriptors int }

func measure(t *testing.T) usage {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	open, err := os.ReadDir("/dev/fd")
	must(t, err)
	return usage{int(stats.HeapAlloc), runtime.NumGoroutine(), len(open)}
}

// TestSoak writes the same experiments again and again for one session, with
// other faults each time. The data does not grow, so nothing else may.
func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("run with -soak 30m -timeout 0")
	}
	const warmUp, heapSlack, slack = 5, 1 << 20, 8
	tt := newTorture(t, 1, realEvents)
	tt.pace = 4 * often
	var limit usage
	for n, began := 1, time.Now(); time.Since(began) < *soak && !t.Failed(); n++ {
		tt.round(func() {
			now := measure(t)
			t.Logf("%8v round %d: heap %d KiB, %d goroutines, %d descriptors",
				time.Since(began).Round(time.Second), n, now.heap>>10, now.goroutines, now.descriptors)
			if n <= warmUp {
				limit = usage{max(limit.heap, now.heap+heapSlack), max(limit.goroutines, now.goroutines+slack), max(limit.descriptors, now.descriptors+slack)}
			} else if now.heap > limit.heap || now.goroutines > limit.goroutines || now.descriptors > limit.descriptors {
				t.Errorf("use has grown past %+v", limit)
			}
		})
	}
	t.Log(tt.faults)
}
