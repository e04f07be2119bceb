package words

import (
	"testing"

	"evoscope/model/lineage"
	"evoscope/model/rounds"
)

func TestNoiseIsToldOnlyFromRepeats(t *testing.T) {
	for want, noise := range map[string]lineage.Noise{
		"": {},
		"none seen: the same code got the same score in 1 repeat": {Repeats: 1},
		"the same code scored up to 0.0250 apart in 3 repeats":    {Repeats: 3, Spread: 0.025},
	} {
		if got := Noise(noise); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMemoryNamesEachAttemptOnceAndCountsTheRest(t *testing.T) {
	earlier := &rounds.Attempt{Round: 2, Branch: &rounds.Branch{Problem: &rounds.Problem{}}}
	seen := []rounds.Recollection{{Attempt: earlier}, {}, {Attempt: earlier}, {}}
	want := "saw " + earlier.Label() + " (inferred) and 2 unidentified attempts"
	if got := Memory(seen, " (inferred)"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Memory(nil, " (inferred)"); got != "" {
		t.Errorf("an attempt that saw nothing %s", got)
	}
}
