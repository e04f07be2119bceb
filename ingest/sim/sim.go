// Package sim writes simulated experiments in the formats of OpenEvolve, EvoRL
// and AlphaApollo, for the demo, for tests and for benchmarks. No language
// model is called and nothing is trained.
package sim

import (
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

// Time reads the clock.
func (o Options) Time() time.Time {
	if o.Now == nil {
		return time.Now()
	}
	return o.Now()
}

// Stepped returns an experiment that calls step with numbers from 1, and finish at the end unless that is nil.
func Stepped(o Options, step func(n int, now time.Time) error, finish func() error) Experiment {
	return &experiment{options: o, step: step, finish: finish}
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
	return e.step(e.taken, e.options.Time())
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
