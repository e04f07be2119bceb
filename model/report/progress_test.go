package report

import (
	"math"
	"testing"
	"time"

	"evoscope/model"
	"evoscope/model/lineage"
)

func TestTimeLeftFollowsFromTheBudgetInDollars(t *testing.T) {
	p := unknownProgress()
	p.Reached = 10
	p.SecondsPerIteration = 60
	p.affordable = 5
	for planned, want := range map[float64]float64{math.NaN(): 300, 100: 300, 12: 120} {
		p.Planned = planned
		p.advance(0)
		if p.Left != want {
			t.Errorf("of %v: %v s left, want %v", planned, p.Left, want)
		}
	}
}

func TestWorkersThatFinishTogetherGiveNoTimeLeft(t *testing.T) {
	p := unknownProgress()
	p.Reached = 3
	p.Planned = 100
	minute := lineage.Cost{Seconds: 60}
	p.measure([]lineage.Result{{Time: 60, Iteration: 1, Cost: minute}, {Time: 61, Iteration: 2, Cost: minute}, {Time: 62, Iteration: 3, Cost: minute}})
	p.advance(0)
	if !math.IsNaN(p.Left) {
		t.Errorf("%v s left", p.Left)
	}
}

func TestAnEmptyAccountIsNoRateLimit(t *testing.T) {
	s := newScript(400).children(5, time.Second, 0.2).calls("rrrrr").say(lineage.Journal{Refusal: "Error code: 429 - insufficient_quota"})
	if r := s.report(); outline(r) != "running out-of-quota:error" || r.Calls.Trouble != "out of quota (429)" {
		t.Errorf("%s; %+v", outline(r), r.Calls)
	}
	if got := outline(s.calls("o").report()); got != "running" {
		t.Errorf("once it is paid: %s", got)
	}
}

func TestResumeCanBePasted(t *testing.T) {
	const path = "it's (new)/c10"
	s := newScript(400).children(10, time.Second, 0.2).change(func(r *model.Run) {
		r.Producer().Resume = func(path string) string { return "--from " + path }
		r.Producer().IterationsFlag = "--iterations"
		r.Lineage.SetCheckpoint(path, &lineage.Checkpoint{Path: path, Iteration: 10, BestID: "p1"})
	})
	if got := s.report().Progress.Resume; got != `--from 'it'\''s (new)/c10' --iterations 390` {
		t.Error(got)
	}
}
