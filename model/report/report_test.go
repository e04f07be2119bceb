package report

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"evoscope/model"
	"evoscope/model/edits"
	"evoscope/model/lineage"
)

var (
	epoch      = time.Unix(1_800_000_000, 0)
	scoreField = &lineage.Field{Name: "combined_score"}
)

// script plays an evolution run against a clock of its own.
type script struct {
	model.Workspace
	Reporter
	key       model.Key
	producer  model.Producer
	log       *lineage.Source
	now       time.Time
	iteration int
	selection model.Selection
}

var testRules = lineage.Rules{
	Score: "combined_score",
	Judge: func(metrics lineage.Metrics, _ string) lineage.Judgement {
		if metrics.Number("stage2_passed") == 0 {
			return lineage.Judgement{Failure: "failed at stage 2"}
		}
		return lineage.Judgement{}
	},
	Edits:      func(e lineage.Exchange) []edits.Block { return edits.Parse(e.Response) },
	Replay:     func(_ lineage.Exchange, parent, _ string) string { return parent },
	OpensStart: func(root *lineage.Program) bool { return !root.Stub() },
}

func newScript(planned int) *script {
	s := &script{key: model.Key{Path: "run", Kind: "evolution"}, producer: model.Producer{Part: model.LineagePart, Rules: testRules}, log: &lineage.Source{Path: "log", Origin: lineage.FromLog}, now: epoch}
	s.say(lineage.Journal{Fresh: true, Planned: planned})
	s.add("", 0.1)
	return s
}

func (s *script) seconds() float64 { return float64(s.now.UnixMilli()) / 1e3 }

func (s *script) change(apply func(*model.Run)) *script {
	s.Apply(model.Batch{Run: s.key, Producer: &s.producer, Apply: func(r *model.Run) {
		apply(r)
		r.Touch(s.now)
	}})
	s.Settle()
	return s
}

func (s *script) say(j lineage.Journal) *script {
	j.Began, j.Latest, j.TrueTimes = float64(epoch.Unix()), s.seconds(), true
	return s.change(func(r *model.Run) { r.Lineage.Log(s.log, j) })
}

func (s *script) add(parent string, score float64) {
	fact := lineage.Fact{
		ID: fmt.Sprint("p", s.iteration), Parent: parent, Source: s.log, Time: s.seconds(), Line: int32(s.iteration),
		Iteration: int32(s.iteration), Generation: lineage.Unknown, Island: lineage.Unknown,
		Metrics: lineage.Metrics{{Field: scoreField, Number: score}},
		Detail:  &lineage.Detail{Cost: lineage.Cost{Dollars: 0.5, Priced: true}},
	}
	s.change(func(r *model.Run) { r.Lineage.Add([]lineage.Fact{fact}) })
}

func (s *script) children(count int, every time.Duration, score float64) *script {
	for range count {
		s.wait(every).iteration++
		s.add("p0", score)
	}
	return s
}

func (s *script) failures(count int) *script {
	for range count {
		s.wait(time.Second).iteration++
		failure := lineage.Failure{Time: s.seconds(), Iteration: int32(s.iteration), Cause: "no diff"}
		s.say(lineage.Journal{Failures: []lineage.Failure{failure}, LastError: lineage.Remark{Time: s.seconds(), Text: "no diff"}})
	}
	return s
}

// calls takes one letter for each: o for an answer, r for a refusal and x for another error.
func (s *script) calls(outcomes string) *script {
	kinds := map[rune]lineage.Call{'r': {Trouble: "HTTP 429", Refused: true}, 'x': {Trouble: "HTTP 503"}}
	for _, outcome := range outcomes {
		s.say(lineage.Journal{Calls: []lineage.Call{kinds[outcome]}})
	}
	return s
}

func (s *script) end(kind lineage.EndKind, reason string) *script {
	return s.say(lineage.Journal{Ending: lineage.Ending{Kind: kind, Reason: reason}})
}

func (s *script) wait(d time.Duration) *script {
	s.now = s.now.Add(d)
	return s
}

// copied renews the time of the run's files, and nothing in them.
func (s *script) copied() *script { return s.change(func(*model.Run) {}) }

func (s *script) limited(limits Limits) *script {
	s.Limits = limits
	return s
}

func (s *script) report() Report { return s.Of(s.Runs[0], s.selection, s.now) }

func outline(r Report) string {
	words := []string{string(r.Status)}
	for _, alert := range r.Alerts {
		words = append(words, string(alert.ID)+":"+alert.Severity.String())
	}
	return strings.Join(words, " ")
}

func TestStatusAndAlerts(t *testing.T) {
	const second, minute, hour = time.Second, time.Minute, time.Hour
	quick := func() *script { return newScript(400).children(20, second, 0.2) }
	saved := func() *script {
		return quick().say(lineage.Journal{Saves: []lineage.Save{{Iteration: 10}, {Iteration: 20}}})
	}
	for _, c := range []struct {
		name string
		run  *script
		want string
	}{
		{"quick, and just quiet", quick().wait(4 * minute), "running"},
		{"quick, and quiet for long", quick().wait(6 * minute), "silent stalled:error"},
		{"slow, and quiet for ten minutes", newScript(400).children(20, hour, 0.2).wait(10 * minute), "running"},
		{"slow, and quiet for a day", newScript(400).children(20, hour, 0.2).wait(24 * hour), "silent stalled:error"},
		{"its first iteration is slow", newScript(400).wait(40 * minute), "silent"},
		{"its first iteration never ends", newScript(400).wait(3 * hour), "silent stalled:error"},
		{"no budget is known", newScript(0).children(20, second, 0.2).wait(hour), "silent"},
		{"the user's limit", quick().wait(9 * minute).limited(Limits{Stall: 10 * minute}), "running"},
		{"a fresh copy of an old run", quick().wait(24 * hour).copied(), "silent stalled:error"},
		{"finished", quick().end(lineage.Completed, "budget").wait(hour), "finished"},
		{"signalled", quick().end(lineage.Signalled, "SIGTERM"), "stopped stopped:warning"},
		{"crashed", quick().end(lineage.Aborted, "boom"), "crashed crashed:error"},
		{"a few failures", quick().failures(4), "running"},
		{"many failures", quick().failures(5), "running failing:error"},
		{"a refusal now and then", quick().calls("oorooorooro"), "running"},
		{"mostly refusals", quick().calls("oorrorrr"), "running rate-limited:warning"},
		{"refusals that ease", quick().calls("rrrrroooo"), "running rate-limited:warning"},
		{"refusals that are over", quick().calls("rrrrroooooooo"), "running"},
		{"other errors", quick().calls("ooxxx"), "running retrying:warning"},
		{"refusals before the end", quick().calls("rrrrr").end(lineage.Completed, "budget"), "finished"},
		{"a long wait for a gain", quick().children(60, second, 0.2), "running plateau:warning"},
		{"a long wait, as before", newScript(400).children(40, second, 0.1).children(60, second, 0.2), "running"},
		{"a long wait that is over", quick().children(60, second, 0.2).end(lineage.Completed, "budget"), "finished plateau:info"},
		{"within budget", quick().limited(Limits{Budget: 11}), "running"},
		{"over budget", quick().limited(Limits{Budget: 10}), "running over-budget:error"},
		{"a failure between checkpoints", saved().children(5, second, 0.2).failures(1), "running"},
	} {
		if got := outline(c.run.report()); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSkippedCheckpoint(t *testing.T) {
	s := newScript(400).children(10, time.Second, 0.2).say(lineage.Journal{Saves: []lineage.Save{{Iteration: 10}}})
	s.change(func(r *model.Run) {
		r.Producer().Resume = func(path string) string { return "--from " + path }
		r.Lineage.SetCheckpoint("c10", &lineage.Checkpoint{Path: "c10", Iteration: 10, BestID: "p1"})
	})
	r := s.children(9, time.Second, 0.2).failures(1).children(2, time.Second, 0.2).report()
	if got := fmt.Sprint(outline(r), " ", r.Progress.Unsaved, " ", r.Progress.Resume); got != "running unsaved:warning 12 --from c10" {
		t.Error(got)
	}
}

func TestProgress(t *testing.T) {
	s := newScript(100).children(10, 2*time.Second, 0.5).children(30, 2*time.Second, 0.5002).wait(time.Second)
	p := s.report().Progress
	got := fmt.Sprint(p.Reached, p.Planned, p.Elapsed, p.SecondsPerIteration, p.Left, p.SinceGain, p.SecondsSinceGain)
	if got != "40 100 81 2 120 39 79" {
		t.Error(got)
	}
	if p := s.wait(time.Hour).report().Progress; !math.IsNaN(p.Left) || p.Elapsed != 80 {
		t.Errorf("a stalled run has %v s left after %v s", p.Left, p.Elapsed)
	}
}

func TestOwnRankingDoesNotDoubtTheRecordedBest(t *testing.T) {
	s := newScript(9).children(1, time.Second, 0.9).children(1, time.Second, 0.5)
	s.change(func(r *model.Run) { r.Lineage.SetFinalBest(&lineage.RecordedBest{ID: "p2", SavedAt: s.seconds()}) })
	if !s.report().Has(RecordedBest) {
		t.Error("the run's own choice differs, and nothing says so")
	}
	s.change(func(r *model.Run) { r.Lineage.Rank(lineage.Ranking{Minimize: true}) })
	if s.report().Has(RecordedBest) {
		t.Error("the run never chose by this ranking")
	}
}

func TestEachAlertBeginsAndEndsOnce(t *testing.T) {
	var changes Changes
	var told []string
	s := newScript(400).children(10, time.Second, 0.2)
	look := func() {
		for range 2 {
			for _, event := range changes.Since(s.report()) {
				told = append(told, fmt.Sprint(event.ID, " ", event.Resolved))
			}
			s.Following = true
		}
	}
	look()
	s.children(1, time.Second, 0.3).calls("rrrr")
	look()
	s.wait(time.Hour)
	look()
	s.calls("oooooooo").end(lineage.Completed, "budget")
	look()
	want := "new-best false, rate-limited false, stalled false, stalled true, rate-limited true, finished false"
	if got := strings.Join(told, ", "); got != want {
		t.Error(got)
	}
}
