package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"evoscope/model/crash"
)

// untilSignalled returns a context that a signal ends. If the work has not stopped soon
// after that, as when it is writing to a terminal that no longer reads, the process exits.
func untilSignalled() (ctx context.Context, finished func()) {
	const toStop, toTidy = 1200 * time.Millisecond, 300 * time.Millisecond
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		select {
		case <-stopped:
		case <-time.After(toStop):
			go crash.TidyUp() // which may be held up too
			time.Sleep(toTidy)
			os.Exit(exitFailed)
		}
	})
	return ctx, func() {
		close(stopped)
		stop()
	}
}
