package parallel

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
)

func TestEachIndexIsTakenOnceUntilTheContextEnds(t *testing.T) {
	calls := make([]int, 1000)
	Each(t.Context(), len(calls), func(_, index int) { calls[index]++ })
	if slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("calls: %v", calls)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var late atomic.Int64
	Each(ctx, len(calls), func(int, int) {
		cancel()
		late.Add(1)
	})
	if int(late.Load()) > Workers() {
		t.Errorf("%d calls began", late.Load())
	}
}
