// Package parallel spreads the reading of many texts over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"evoscope/model/crash"
)

// Each calls work for every index below a count, until the context ends, and waits for it. Indexes are taken
// in order, since code is rebuilt from its parent's. worker is below Workers, and no two calls share one at a time.
func Each(ctx context.Context, count int, work func(worker, index int)) {
	var taken atomic.Int64
	var running sync.WaitGroup
	for worker := range min(Workers(), count) {
		running.Go(crash.Guarded(func() {
			for ctx.Err() == nil {
				index := int(taken.Add(1)) - 1
				if index >= count {
					return
				}
				work(worker, index)
			}
		}))
	}
	running.Wait()
}

// Workers returns how many goroutines Each uses at most. More would only contend for the cache of texts.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }
