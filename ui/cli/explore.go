package cli

import "context"

func (a *app) explore(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return a.summary(ctx, paths, false)
}
