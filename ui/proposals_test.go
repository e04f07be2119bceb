package ui

import (
	"testing"
	"time"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
)

// shinkaRun simulates a run whose last iteration, the seventh, gives no program.
func shinkaRun(t *testing.T) (dir string) {
	dir = t.TempDir()
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	run, err := simtest.Shinka(dir, sim.Options{Seed: 1, Steps: 7, Now: func() time.Time {
		now = now.Add(time.Minute)
		return now
	}})
	for err == nil && !run.Done() {
		err = run.Step()
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestReadingTheModelsReasonAndTheFeedback(t *testing.T) {
	u := explore(t, shinkaRun(t)).resize(160, 45)
	u.press("b").sees("guess_").press("R").sees("Reason", "in place of", "Thinking", "A random step will do.")
	u.click("Artifacts").sees("evaluator's feedback", "It is off by")
}

func TestOpeningAFailedProposal(t *testing.T) {
	u := explore(t, shinkaRun(t)).resize(160, 45).click("Events").sees("moved to island")
	u.press("G", "enter").sees("Failed or rejected", "The text to replace is not there", "guess_7", "<DESCRIPTION>", "$0.01")
	u.press("P").sees("No prompt on record for this proposal.")
	u.press("esc").seesNo("Failed or rejected").sees("moved to island")
}
