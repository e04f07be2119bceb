package tail

import (
	"runtime"
	"sync"

	"evoscope/model/crash"
)

// inOrder runs work for each index on all cores, and the commits that it returns
// one at a time, in order, until one returns false.
func inOrder(count int, work func(i int) (commit func() bool)) {
	var (
		mu         sync.Mutex
		turn       = sync.NewCond(&mu)
		taken, due int
		stopped    bool
		workers    sync.WaitGroup
	)
	worker := func() {
		mu.Lock()
		defer mu.Unlock()
		for taken < count && !stopped {
			i := taken
			taken++
			mu.Unlock()
			commit := work(i)
			mu.Lock()
			for due != i {
				turn.Wait()
			}
			if !stopped {
				mu.Unlock()
				ok := commit()
				mu.Lock()
				stopped = !ok
			}
			due++
			turn.Broadcast()
		}
	}
	// One more than the cores, so that none idles while a worker waits its turn.
	for range min(count-1, runtime.GOMAXPROCS(0), 8) {
		workers.Go(crash.Guarded(worker))
	}
	worker()
	workers.Wait()
}
