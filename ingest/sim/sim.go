// Package sim writes simulated experiments in the formats of OpenEvolve, EvoRL
// and AlphaApollo, for the demo, for tests and for benchmarks. No language
// model is called and nothing is trained.
//
// The package has its own JSON writer because encoding/json cannot produce what
// Python does: bare NaN, "1.0" for a whole float, and ", " between items.
package sim

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// Experiment writes a simulated run one step at a time. The same seed and clock
// give the same bytes. It holds no file open between calls, and is not safe for
// concurrent use.
type Experiment interface {
	// Step writes the next step. It does nothing once Done is true.
	Step() error
	// Done reports whether Options.Steps were taken or Finish was called.
	Done() bool
	// Finish writes what the producer writes at exit. Later calls do nothing.
	Finish() error
}

// Options configures an Experiment.
type Options struct {
	// RateLimitAt is the iteration at which an evolution run meets a spell of rate limiting, or 0.
	RateLimitAt int
	// NamesModels has an evolution run log two models, and which of them makes each call.
	NamesModels bool
	// Seed decides every random choice.
	Seed uint64
	// Steps is how many steps make the run Done; 0 means that it never is.
	Steps int
	// Now is called once per step, and by OpenEvolve once more for the launch.
	// Log lines use its location. Nil means time.Now.
	Now func() time.Time
}

func (o Options) now() time.Time {
	if o.Now == nil {
		return time.Now()
	}
	return o.Now()
}

// experiment counts steps, from 1, for a producer.
type experiment struct {
	options  Options
	step     func(n int, now time.Time) error
	finish   func() error // nil if the producer writes nothing at exit
	taken    int
	finished bool
}

func (e *experiment) Step() error {
	if e.Done() {
		return nil
	}
	e.taken++
	return e.step(e.taken, e.options.now())
}

func (e *experiment) Done() bool {
	return e.finished || e.options.Steps > 0 && e.taken >= e.options.Steps
}

func (e *experiment) Finish() error {
	again := e.finished
	e.finished = true
	if again || e.finish == nil {
		return nil
	}
	return e.finish()
}

func newRand(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func appendFile(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
