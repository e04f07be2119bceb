// Package crash lets the program tidy up when any of its goroutines panics. Go
// ends the process without running other goroutines' deferred calls, which would
// leave the terminal raw and temporary files behind.
package crash

import "sync"

var (
	mu    sync.Mutex
	hooks = map[*func()]bool{}
)

// OnPanic has tidy called before a guarded goroutine's panic ends the process, until forget is called.
func OnPanic(tidy func()) (forget func()) {
	mu.Lock()
	defer mu.Unlock()
	hooks[&tidy] = true
	return func() {
		mu.Lock()
		defer mu.Unlock()
		delete(hooks, &tidy)
	}
}

// Guarded wraps the work of a new goroutine. A panic in it still ends the process, with its own stack.
func Guarded(work func()) func() {
	return func() {
		returned := false
		defer func() {
			if !returned {
				tidyUp()
			}
		}()
		work()
		returned = true
	}
}

func tidyUp() {
	mu.Lock()
	defer mu.Unlock()
	for tidy := range hooks {
		delete(hooks, tidy)
		(*tidy)()
	}
}
