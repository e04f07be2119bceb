package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// awaitPaths fails for a path that does not exist or, with --wait, waits for it.
func (a *app) awaitPaths(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if path == "-" || !isMissing(path) {
			continue
		}
		if !a.wait {
			return fmt.Errorf("%s: no such file or folder (--wait waits for it)", path)
		}
		a.say("waiting for " + path)
		if err := awaitPath(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

// awaitPathsFor gives up after a limit, unless that is 0.
func (a *app) awaitPathsFor(ctx context.Context, paths []string, limit time.Duration) error {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("gave up waiting after %s", limit))
		defer cancel()
	}
	return a.awaitPaths(ctx, paths)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// awaitPath polls, since the folders above the path may not exist either.
func awaitPath(ctx context.Context, path string) error {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for isMissing(path) {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
	}
	return nil
}
