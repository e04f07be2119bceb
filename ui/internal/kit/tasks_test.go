package kit

import (
	"context"
	"testing"
)

func TestALoadIsCancelledOnceAFrameDoesWithoutIt(t *testing.T) {
	tasks := NewTasks(t.Context())
	var loader Loader[string, int]
	began := make(chan context.Context, 1)
	ask := func() {
		loader.Get(tasks, "slow", func(ctx context.Context) int {
			began <- ctx
			<-ctx.Done()
			return 0
		})
	}
	tasks.Frame(ask)
	load := <-began
	tasks.Frame(ask)
	if load.Err() != nil {
		t.Fatal("a load that is still wanted was cancelled")
	}
	tasks.Frame(func() {})
	if load.Err() == nil {
		t.Fatal("a load that is no longer wanted goes on")
	}
	tasks.Frame(ask)
	if again := <-began; again.Err() != nil {
		t.Error("a cancelled load was not begun again")
	}
}
