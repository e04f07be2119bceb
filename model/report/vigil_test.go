package report

import (
	"strings"
	"testing"
	"time"

	"evoscope/model"
	"evoscope/model/lineage"
)

// night is a watch over a script's runs.
type night struct {
	*script
	t     *testing.T
	vigil Vigil
}

func watching(t *testing.T, s *script, v Vigil) *night {
	v.Began = s.wait(10 * time.Second).now
	v.IsSweep = func(w *model.Workspace) bool { return len(w.Runs) > 1 }
	return &night{s, t, v}
}

// after lets time pass, and checks what is told then and whether the watch ends.
func (n *night) after(d time.Duration, want string) {
	n.t.Helper()
	news := n.vigil.Look(&n.Workspace, n.wait(d).now)
	var told []string
	for _, event := range news.Events {
		if event.Resolved {
			told = append(told, "resolved")
		}
		told = append(told, string(event.ID))
	}
	switch {
	case news.Done && news.Failed:
		told = append(told, "exit 1")
	case news.Done:
		told = append(told, "exit 0")
	}
	if got := strings.Join(told, " "); got != want {
		n.t.Errorf("after %v: got %q, want %q", d, got, want)
	}
}

// nextJob begins another run in the same folder.
func (n *night) nextJob() {
	n.key.Path += "+"
	n.iteration = 0
	n.wait(time.Second).say(lineage.Journal{Fresh: true, Planned: 400}).add("", 0.1)
}

func TestSilenceDoesNotEndAWatch(t *testing.T) {
	n := watching(t, busy(400), Vigil{})
	n.after(0, "")
	n.after(4*time.Minute, "")
	n.after(2*time.Minute, "stalled")
	n.children(1, time.Second, 0.2)
	n.after(0, "resolved stalled")
	n.after(5*time.Hour, "stalled")
	n.after(2*time.Hour, "exit 1")
}

func TestAWatchEndsOnEvidence(t *testing.T) {
	n := watching(t, busy(0).alive(), Vigil{})
	n.after(0, "")
	n.after(time.Hour, "stalled")
	n.gone()
	n.after(0, "stalled exit 1")
}

func TestGivingUp(t *testing.T) {
	n := watching(t, busy(400).alive(), Vigil{Limits: Limits{GiveUp: time.Minute}})
	n.after(0, "")
	n.after(time.Minute, "stalled exit 1")

	n = watching(t, newScript(400).children(20, 3*time.Hour, 0.2).alive(), Vigil{})
	n.after(11*time.Hour, "")
	n.after(2*time.Hour, "stalled exit 1")

	n = watching(t, busy(0).wait(time.Hour), Vigil{})
	n.after(0, "")
	n.after(6*time.Hour, "exit 0")

	n = watching(t, &script{now: epoch}, Vigil{AwaitsNew: true})
	n.after(72*time.Hour, "")
	n.vigil.Limits.GiveUp = time.Hour
	n.after(0, "exit 1")
}

func TestAnEarlierRunDoesNotCount(t *testing.T) {
	earlier := func() *night {
		n := watching(t, busy(400).end(lineage.Aborted, "boom"), Vigil{AwaitsNew: true, Limits: Limits{Budget: 10}})
		n.after(0, "")
		n.after(5*time.Hour, "")
		return n
	}
	earlier().after(time.Hour, "crashed over-budget exit 1")

	n := earlier()
	n.children(1, time.Second, 0.2).end(lineage.NoEnd, "")
	n.after(0, "over-budget")

	n = earlier()
	n.wait(time.Second).end(lineage.Aborted, "boom")
	n.after(0, "crashed over-budget exit 1")

	n = earlier()
	n.nextJob()
	n.after(0, "")
	n.end(lineage.Completed, "budget")
	n.after(0, "finished")
	n.after(2*time.Hour, "exit 0")
}

func TestAWatchLastsFromOneJobToTheNext(t *testing.T) {
	n := watching(t, busy(400).end(lineage.Completed, "budget"), Vigil{})
	n.nextJob()
	n.after(0, "finished")
	for range 2 {
		n.gone()
		n.after(0, "crashed")
		n.after(2*time.Minute, "")
		n.nextJob()
		n.after(0, "")
	}
	n.end(lineage.Completed, "budget")
	n.after(0, "finished")
	n.after(3*time.Minute, "exit 1")

	watching(t, n.script, Vigil{}).after(0, "finished crashed crashed finished exit 1")
}

func TestAFolderThatCannotBeReadIsTold(t *testing.T) {
	n := watching(t, busy(400), Vigil{})
	set := func(w *model.Warning) { n.Apply(model.Batch{Apply: func(r *model.Run) { r.SetFileState("other", w) }}) }
	set(&model.Warning{File: "other", Message: "cannot be read", Unreadable: true})
	n.after(0, "unreadable")
	n.after(time.Second, "")
	set(nil)
	n.after(0, "resolved unreadable")
}
