//go:build unix

package terminal

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// OnStop calls asked for each SIGTSTP until the context ends. The process stops only when that returns true.
func OnStop(ctx context.Context, asked func() (stopNow bool)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTSTP)
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-ctx.Done():
				return
			case <-signals:
				if asked() {
					// Go cannot give SIGTSTP its usual effect back once it has been caught.
					_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
				}
			}
		}
	}()
}
