package source

import (
	"context"

	"evoscope/ingest/internal/tail"
)

// Unread is the Source of a part of a run that another source looks after, or that says nothing.
// Claiming it keeps other producers, and the scan, out of it.
type Unread struct{}

// Read implements Source.
func (Unread) Read(context.Context, tail.Sink) bool { return false }

// Retract implements Source.
func (Unread) Retract(tail.Sink) {}
