//go:build !unix

package terminal

import "context"

// OnStop does nothing where processes are not stopped by signals.
func OnStop(context.Context, func() (stopNow bool)) {}
