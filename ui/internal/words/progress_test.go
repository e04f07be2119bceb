package words

import (
	"math"
	"testing"

	"evoscope/model/report"
)

func TestProgressSaysOnlyWhatIsKnown(t *testing.T) {
	unknown := math.NaN()
	for want, progress := range map[string]report.Progress{
		"146 | ":                                 {Reached: 146, Planned: unknown, Elapsed: unknown, Left: unknown},
		"146 of 400 | 12 min":                    {Reached: 146, Planned: 400, Elapsed: 720, Left: unknown},
		"146 of 400 | 12 min, about 20 min left": {Reached: 146, Planned: 400, Elapsed: 720, Left: 1200},
	} {
		if got := Reached(progress) + " | " + Times(progress); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACheckpointSaysWhatAResumeWouldLose(t *testing.T) {
	for want, progress := range map[string]report.Progress{
		"": {Unsaved: -1},
		"none, so 7 iterations cannot be resumed":        {Unsaved: 7},
		"checkpoint_20, with nothing since":              {Checkpoint: "out/checkpoint_20"},
		"checkpoint_20; a resume would lose 1 iteration": {Checkpoint: "out/checkpoint_20", Unsaved: 1},
	} {
		if got := checkpoint(progress); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoStatusRestsOnColourAlone(t *testing.T) {
	stalled := report.Report{Status: report.Silent, Alerts: []report.Alert{{ID: report.Stalled}}}
	seen := map[string]bool{Status(stalled).String(): true}
	for _, status := range []report.Status{report.Running, report.Silent, report.Finished, report.Stopped, report.Crashed} {
		said := Status(report.Report{Status: status}).String()
		if seen[said] {
			t.Errorf("%s reads %q, as another status does", status, said)
		}
		seen[said] = true
	}
}
