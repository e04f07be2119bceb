package lineage

import (
	"fmt"
	"math"
	"testing"
)

func TestFrontAndContest(t *testing.T) {
	scores := [][]Example{
		{{ID: "a", Score: 1}, {ID: "b", Score: 0}, {ID: "c", Score: 0}},
		{{ID: "a", Score: 0}, {ID: "b", Score: 0}, {ID: "c", Score: math.NaN()}},
		{{ID: "a", Score: 1}, {ID: "b", Score: 0.5}},
		nil,
		{{ID: "a", Score: 1}},
	}
	run, source := NewRunWith(Rules{}), &Source{Origin: FromState}
	for i, examples := range scores {
		run.Add([]Fact{{ID: fmt.Sprint(i), Source: source, Time: Untimed(i), Detail: &Detail{Examples: examples}}})
	}
	run.Settle()
	front := run.Current().Front()
	got := fmt.Sprint(front.Ceiling, front.LeftOut)
	for _, member := range front.Members {
		got += fmt.Sprintf(" %s:%d,%d%v%v", member.ID, member.Best, member.Alone, member.Placings, member.Needed)
	}
	if want := "0.5 1 0:2,1[2 1 3]true 2:2,1[2 3 0]true 4:1,0[2 0 0]false"; got != want {
		t.Errorf("the front is %s, want %s", got, want)
	}
	if got, want := fmt.Sprint(CompareExamples(scores[0], scores[1])), "{[] [{a 1 0}] 1}"; got != want {
		t.Errorf("the contest is %s, want %s", got, want)
	}
}

func TestComponentPatch(t *testing.T) {
	before := []Component{{"same", "x\n"}, {"../up", "old\n"}}
	after := []Component{{"same", "x\n"}, {"../up", "new\n"}}
	if got, want := ComponentPatch(before, after), "--- a/.._up\n+++ b/.._up\n@@ -1 +1 @@\n-old\n+new\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
