package source

import (
	"context"

	"evoscope/ingest/internal/tail"
)

// Ignored is the source, under the zero Key, for a producer's own file or folder that holds no run.
// Claiming it keeps it from being searched, or taken for a run by another producer.
type Ignored struct{}

// Read implements Source.
func (Ignored) Read(context.Context, tail.Sink) bool { return false }

// Retract implements Source.
func (Ignored) Retract(tail.Sink) {}
