package report

import (
	"strings"
	"testing"
	"time"

	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// system has the system show a state of the run's process, which is no write.
func (s *script) system(writer model.Writer) *script {
	writer.PID = 7
	writer.Name = "python"
	s.Apply(model.Batch{Run: s.key, Apply: func(r *model.Run) { r.Writer = writer }})
	return s
}

func (s *script) alive() *script { return s.system(model.Writer{State: model.WriterAlive}) }
func (s *script) gone() *script  { return s.system(model.Writer{State: model.WriterGone}) }

// seen has the run looked at, as by a screen that follows it.
func (s *script) seen() *script {
	s.Following = true
	s.report()
	return s
}

func busy(planned int) *script { return newScript(planned).children(20, time.Second, 0.2) }

// logScript is a metric log without times, which is followed.
func logScript(writes int, every time.Duration) *script {
	s := &script{key: model.Key{Path: "log", Kind: "metrics"}, producer: model.Producer{Part: model.CurvesPart}, now: epoch}
	for range writes {
		s.wait(every).change(func(*model.Run) {}).seen()
	}
	return s
}

func TestLiveness(t *testing.T) {
	const second, minute, hour = time.Second, time.Minute, time.Hour
	const stalled, crashed = "silent stalled:error", "crashed crashed:error"
	patient := func() *script {
		llm := jsontree.Value{Kind: jsontree.Object, Key: "llm", Items: []jsontree.Value{jsontree.Float(600).Named("timeout"), jsontree.Float(3).Named("retries")}}
		return busy(400).say(lineage.Journal{Settings: jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{llm}}}).alive()
	}
	orphaned := func() *script { return busy(400).system(model.Writer{State: model.WriterGone, Workers: 2}).seen() }
	resumed := busy(400).wait(24 * hour)
	resumed.system(model.Writer{State: model.WriterAlive, Began: resumed.now})
	heldBack := logScript(10, second).change(func(r *model.Run) { r.Log.HeldBack = 2 * minute }).seen()
	for _, c := range []struct {
		name string
		run  *script
		want string
	}{
		{"alive, and quiet", busy(400).alive().wait(14 * minute), "running"},
		{"alive, and quiet for long", busy(0).alive().wait(16 * minute), stalled},
		{"alive, and slow", newScript(400).children(20, 10*minute, 0.2).alive().wait(39 * minute), "running"},
		{"alive, and slower than ever", newScript(400).children(20, 10*minute, 0.2).alive().wait(41 * minute), stalled},
		{"within its timeouts", patient().wait(39 * minute), "running"},
		{"beyond its timeouts", patient().wait(41 * minute), stalled},
		{"within a timeout that it logged", busy(400).erred("Evaluation timed out after 1800s").alive().wait(29 * minute), "running"},
		{"the user's limit", patient().limited(Limits{Stall: 5 * second}).wait(6 * second), stalled},
		{"resumed, and yet to write", resumed.wait(minute), "running"},
		{"gone, short of its budget", busy(400).gone(), crashed},
		{"gone, with no budget", busy(0).gone(), stalled},
		{"gone, at its budget", busy(20).gone(), stalled},
		{"gone, after its end", busy(400).end(lineage.Completed, "early stopping").gone(), "finished"},
		{"gone, and its workers still log", orphaned().wait(second).calls("o"), crashed},
		{"gone, and a child carries on", orphaned().children(1, second, 0.2), "running"},
		{"gone, and resumed out of sight", busy(400).gone().seen().wait(minute).calls("o"), "running"},
		{"gone, and touched", busy(400).gone().seen().wait(minute).copied(), crashed},
		{"a log that falls silent", logScript(10, second).wait(6 * minute), stalled},
		{"a slow log", logScript(10, hour).wait(2 * hour), "running"},
		{"a log of unknown pace", logScript(1, second).wait(hour), "silent"},
		{"a log that holds back", heldBack.wait(6 * minute), "running"},
		{"a pipe that gave a whole file", logScript(1, second).system(model.Writer{State: model.WriterHungUp}), "silent"},
		{"a pipe that was followed", logScript(10, second).system(model.Writer{State: model.WriterHungUp}), stalled},
	} {
		if got := outline(c.run.report()); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func (s *script) erred(text string) *script {
	s.wait(time.Second)
	return s.say(lineage.Journal{LastError: lineage.Remark{Time: s.seconds(), Text: text}})
}

func TestAStallGivesItsEvidence(t *testing.T) {
	answered := busy(400).erred("no diff").wait(time.Second)
	answered.say(lineage.Journal{Calls: []lineage.Call{{Time: answered.seconds()}}})
	asked := busy(400)
	asked.say(lineage.Journal{Asked: asked.seconds()})
	const opening = "stalled at iteration 20 of 400: nothing written for 20 min"
	for want, run := range map[string]*script{
		opening + " (a guess: no process of it can be seen); last error: no diff":        busy(400).erred("no diff"),
		opening + "; process 7 (python) is alive, waiting for the evaluator":             answered.alive(),
		opening + "; process 7 (python) is alive, waiting for the model":                 asked.alive(),
		opening + "; process 7 (python) is suspended":                                    busy(400).system(model.Writer{State: model.WriterAlive, Suspended: true}),
		"stalled: process 7 (python) ended, with no end on record; it may have finished": busy(0).gone(),
	} {
		if got := run.wait(20 * time.Minute).report().Alerts[0].Text; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestALogsLastStepNeedNotBeWritten(t *testing.T) {
	for reached, want := range map[float64]string{990: "", 500: "at step 500 of 1,000"} {
		r := Report{isLatest: true, Log: &Log{Steps: int(reached / 10), StepName: "step"}, Progress: Progress{Reached: reached, Planned: 1000}}
		if got := r.shortOfBudget(); got != want {
			t.Errorf("at %v: %q", reached, got)
		}
	}
}

func TestAnotherZoneIsNoStall(t *testing.T) {
	own := pulse{latest: epoch, zoneGuessed: true}
	for behind, want := range map[time.Duration]time.Duration{8 * time.Hour: 8 * time.Hour, 8*time.Hour + 5*time.Minute: 0, 72 * time.Hour: 0} {
		if got := firstDate(own, epoch.Add(behind)).Sub(epoch); got != want {
			t.Errorf("files %v newer than their last line: written after %v, want %v", behind, got, want)
		}
	}
}

func TestACopyIsToldFromAWrongClock(t *testing.T) {
	for ownStep, want := range map[time.Duration]Status{time.Second: Running, time.Minute: Silent, 0: Silent} {
		s := busy(400)
		ours := s.now.Add(50 * time.Hour)
		s.Following = true
		var r Report
		for range 5 {
			ours = ours.Add(time.Second)
			s.wait(ownStep).calls("o").change(func(r *model.Run) { r.Touch(ours) })
			r = s.Of(s.Runs[0], s.selection, ours)
		}
		if r.Status != want {
			t.Errorf("its times move by %v a second: it is %s", ownStep, r.Status)
		}
	}
}

func TestCopyingADeadRunAgainKeepsItDead(t *testing.T) {
	s := busy(400).seen()
	for range 10 {
		s.wait(time.Minute).copied().seen()
	}
	if r := s.report(); r.Status != Silent {
		t.Errorf("it is %s", r.Status)
	}
}

func TestAnUnreadableFileIsAnAlert(t *testing.T) {
	refusal := &model.Warning{File: "run.log", Message: "cannot be read: permission denied", Unreadable: true}
	s := busy(400).change(func(r *model.Run) { r.SetFileState(refusal.File, refusal) })
	if r := s.report(); outline(r) != "running unreadable:warning" || !strings.Contains(r.Alerts[0].Text, "run.log: cannot be read") {
		t.Error(r.Alerts)
	}
	if got := outline(s.gone().report()); got != "silent stalled:error unreadable:warning" {
		t.Errorf("its end may be in that file, but it is %s", got)
	}
}
