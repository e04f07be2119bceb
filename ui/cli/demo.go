package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"evoscope/ingest/sim"
	"evoscope/model/crash"
)

// demo is one simulated experiment.
type demo struct {
	folder string
	begin  func(dir string, o sim.Options) (sim.Experiment, error)
	// history is the steps already done when the screen opens, of steps in all, one every pace.
	history, steps int
	pace           time.Duration
}

var demos = map[string]demo{
	"openevolve":  {"circle_packing", sim.OpenEvolve, 90, 1000, 700 * time.Millisecond},
	"metrics":     {"sweep", sim.Sweep, 150, 3000, 250 * time.Millisecond},
	"rollouts":    {"grpo_simulated", sim.Rollouts, 60, 300, 3 * time.Second},
	"alphaapollo": {"alphaapollo", sim.AlphaApollo, 7, 60, 4 * time.Second},
}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [openevolve|metrics|rollouts|alphaapollo]",
		Short: "Explore a simulated experiment as it runs",
		Long: `Explore a simulated experiment as it runs. It needs no files, Python or API key.

The default is a small real search for a circle packing, with a script in place of
the language model. It writes OpenEvolve's formats into a temporary folder, which
the ordinary readers follow, and which is removed at the end.
In rollouts, a model that is trained to write code has begun to cheat: find out how, and when.`,
		Args:      cobra.MatchAll(needs(0, 1), cobra.OnlyValidArgs),
		ValidArgs: []string{"openevolve", "metrics", "rollouts", "alphaapollo"},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.demo(cmd.Context(), demos[append(args, "openevolve")[0]])
		},
	}
}

func (a *app) demo(ctx context.Context, d demo) error {
	const seed, calmSteps = 1, 20
	temporary, err := os.MkdirTemp("", "evoscope-demo-")
	if err != nil {
		return err
	}
	remove := func() { os.RemoveAll(temporary) }
	a.cleanup = append(a.cleanup, remove, crash.OnPanic(remove))
	dir, behind := filepath.Join(temporary, d.folder), time.Duration(d.history+1)*d.pace
	experiment, err := d.begin(dir, sim.Options{Seed: seed, Steps: d.steps, RateLimitAt: d.history + calmSteps, NamesModels: true, Now: func() time.Time {
		behind = max(behind-d.pace, 0) // the history is dated as if it had run at the same pace
		return time.Now().Add(-behind)
	}})
	for i := 0; i < d.history && err == nil; i++ {
		err = experiment.Step()
	}
	if err != nil {
		return err
	}
	if !isTerminal(a.stdout) {
		a.say("this run is simulated; in a terminal, the demo is live")
		return a.summary(ctx, []string{dir}, false)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var writer sync.WaitGroup
	var failure error
	var writing sync.Mutex
	defer crash.OnPanic(writing.Lock)() // or the next step would make the folder again
	alone := func(write func() error) error {
		writing.Lock()
		defer writing.Unlock()
		return write()
	}
	writer.Go(crash.Guarded(func() { failure = carryOn(running, experiment, d.pace, alone) }))
	err = a.explore(ctx, []string{dir}, "simulated demo")
	stop()
	writer.Wait()
	return errors.Join(err, failure)
}

func carryOn(ctx context.Context, experiment sim.Experiment, pace time.Duration, do func(write func() error) error) error {
	ticker := time.NewTicker(pace)
	defer ticker.Stop()
	for !experiment.Done() {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if err := do(experiment.Step); err != nil {
				return err
			}
		}
	}
	return do(experiment.Finish)
}
