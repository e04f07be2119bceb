package report

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"evoscope/model"
	"evoscope/model/lineage"
)

func alertOf(r Report, id AlertID) Alert {
	for _, alert := range r.Alerts {
		if alert.ID == id {
			return alert
		}
	}
	return Alert{}
}

func (s *script) judged() Report { return s.Of(s.Runs[0], s.selection, s.now) }

// breedFrom adds a child, which fails if its score is NaN.
func (s *script) breedFrom(parent int, score float64) {
	s.iteration++
	s.now = s.now.Add(time.Second)
	s.add(fmt.Sprint("p", parent), score)
}

func TestChildrenOfBrokenProgramsAreNamed(t *testing.T) {
	s := newScript(0)
	s.Runs[0].Producer().Remedies = func(*model.Run) model.Remedies { return model.Remedies{BrokenParents: "turn the dial"} }
	s.breedFrom(0, math.NaN())
	for range 12 {
		s.breedFrom(1, math.NaN())
		s.breedFrom(0, 0.05)
	}
	r := s.judged()
	if got := alertOf(r, BrokenParents); got.Text != "12 of 13 failures are children of broken programs" || got.Step != 2 || got.Advice != "turn the dial" {
		t.Errorf("got %+v", got)
	}
	if got := alertOf(r, ManyFailures); got.Text != "13 of 25 tries failed, 13 with: the score is missing or NaN" || got.Filter != "failed" {
		t.Errorf("got %+v", got)
	}
}

func TestFailuresNearAThirdDoNotFlicker(t *testing.T) {
	s := newScript(0)
	flips, holds := 0, false
	for i := range 150 {
		s.breedFrom(0, []float64{math.NaN(), 0.05, 0.05}[i%3])
		if s.judged().Has(ManyFailures) != holds {
			holds = !holds
			flips++
		}
	}
	if flips != 1 {
		t.Errorf("it began or ended %d times", flips)
	}
}

func TestAPlateauNamesTheTiesSinceItsLastGain(t *testing.T) {
	s := newScript(0)
	s.breedFrom(0, 0.5)
	var rejections []lineage.Failure
	for i := range int32(60) {
		rejections = append(rejections, lineage.Failure{Iteration: 2 + i, Time: s.seconds(), Tied: i%4 > 0})
	}
	r := s.say(lineage.Journal{Rejections: rejections, Reached: 61}).judged()
	if got := alertOf(r, Plateau); !strings.HasSuffix(got.Text, "since then, 45 of 60 rejections were ties on a small batch") || got.Advice != alertOf(r, Ties).Advice {
		t.Errorf("got %+v", got)
	}
}

func TestSignsOfOneCollapseAreOneStory(t *testing.T) {
	r := Report{Log: &Log{StepName: "step"}, Progress: Progress{Reached: 100}, Alerts: []Alert{
		{ID: Regressed, Step: 72, sign: "reward fell"},
		{ID: NoSignal, Step: 3, sign: "flat groups", Text: "no signal"},
		{ID: Truncated, Step: 70, sign: "all are cut"},
	}}
	stories := r.Stories()
	if len(stories) != 2 || stories[0].Text != "collapsed at step 70: reward fell, all are cut" || stories[1].Text != "no signal" {
		t.Errorf("got %+v", stories)
	}
}
