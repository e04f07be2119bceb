// Package crash lets the program tidy up when any of its goroutines panics. Go
// ends the process without running other goroutines' deferred calls, which would
// leave the terminal raw and temporary files behind.
package crash

import (
	"slices"
	"sync"
)

var (
	mu    sync.Mutex
	hooks []*func()
)

// OnPanic has tidy called before a guarded goroutine's panic ends the process, until forget is called.
// As with deferred calls, the latest goes first.
func OnPanic(tidy func()) (forget func()) {
	mu.Lock()
	defer mu.Unlock()
	hooks = append(hooks, &tidy)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		hooks = slices.DeleteFunc(hooks, func(hook *func()) bool { return hook == &tidy })
	}
}

// Guarded wraps the work of a new goroutine. A panic in it still ends the process, with its own stack.
func Guarded(work func()) func() {
	return func() {
		returned := false
		defer func() {
			if !returned {
				TidyUp()
			}
		}()
		work()
		returned = true
	}
}

// TidyUp calls what OnPanic was given, for a process that must end without returning from its work.
func TidyUp() {
	mu.Lock()
	defer mu.Unlock()
	for _, tidy := range slices.Backward(hooks) {
		(*tidy)()
	}
	hooks = nil
}
