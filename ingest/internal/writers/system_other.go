//go:build !linux

package writers

import "evoscope/model"

// system shows no processes, except on Linux.
type system struct{}

func openSystem(string) *system { return nil }

func (*system) process(int) (process, bool) { return process{}, false }

func (*system) stillHolds(holder) bool { return false }

func (*system) search(map[model.Key][]string, bool) map[model.Key][]holder { return nil }
