package rounds

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evoscope/model/conversation"
)

func (t Transcripts) Load() (Transcripts, error) { return t, nil }

// problem takes a letter for each round of each branch: a capital is right, a is accepted and r rejected.
func problem(index int, branches ...string) *Problem {
	p := &Problem{File: fmt.Sprint(index, branches), Index: index}
	for number, letters := range branches {
		b := &Branch{Problem: p, ID: fmt.Sprint("m", number), Number: number}
		for round, letter := range letters {
			b.Append(Attempt{Round: round, Correct: letter < 'a', Verdict: map[rune]Verdict{'a': Accepted, 'r': Rejected}[letter|0x20]})
		}
		if letters == "" {
			b.Error = "crashed"
		}
		p.Branches = append(p.Branches, b)
	}
	return p
}

func study(problems ...*Problem) *Study {
	s := new(Study)
	for _, p := range problems {
		s.Set(p.File, p)
	}
	return s
}

func names(attempts []*Attempt) string {
	var ids []string
	for _, a := range attempts {
		ids = append(ids, a.ID())
	}
	return strings.Join(ids, " ")
}

func TestTallyAndFindings(t *testing.T) {
	s := study(problem(1, "rA", "Ra"), problem(0, "ru", ""))
	for branch, want := range map[string]string{
		"":   "{2 1 6 1 [{0 3 1 0.5 {0 0 2 1}} {1 3 1 0.5 {1 1 0 0}}] {1 1 2 1}}",
		"m0": "{2 1 4 0 [{0 2 0 0 {0 0 2 0}} {1 2 1 0.5 {1 0 0 0}}] {1 0 2 0}}",
	} {
		if got := fmt.Sprint(s.Tally(branch)); got != want {
			t.Errorf("branch %q: %s, want %s", branch, got, want)
		}
	}
	for i, want := range []string{"p1-t0-b0-r1", "p1-t0-b1-r1", "p0-t0-b0-r0 p0-t0-b0-r1", "p1-t0-b1-r0 p1-t0-b1-r1", ""} {
		finding := Findings()[i]
		if got := names(slices.DeleteFunc(s.Attempts(), func(a *Attempt) bool { return !finding.Shows(a) })); got != want {
			t.Errorf("%s: %s, want %s", finding.Name, got, want)
		}
	}
}

func TestIDsStayApart(t *testing.T) {
	first := problem(1, "A")
	s := study(problem(10, "a"), problem(1, "r"), first)
	if got := names(s.Find("p1")); got != "p1-t0-b0-r0 p1-t0.2-b0-r0" {
		t.Error(got)
	}
	if s.Set(first.File, nil); names(s.Attempts()) != "p1-t0-b0-r0 p10-t0-b0-r0" {
		t.Error(names(s.Attempts()))
	}
}

func TestMemoryLinksOnlyWholeTexts(t *testing.T) {
	shared := func(report, solution string) string {
		return "[Action: '<report>\n" + report + "\n</report>', Observation: '" + solution + "']"
	}
	for _, c := range []struct{ name, entry, want string }{
		{"the longer solution", shared("no", "x = 42"), "b0 r1"},
		{"told apart by the report", shared("no, never", "x = 4"), "b0 r2"},
		{"a summary", "[Action: 'In short:\n<answer>x = 42</answer>', Observation: 'no']", "b0 r1"},
		{"merely contains a solution", shared("no", "x = 421"), "0"},
		{"a crashed branch's report", shared("yes", "x = 42"), "0"},
		{"two alike", shared("no", "x = 4"), "2"},
		{"not yet made", shared("no", "later"), "0"},
	} {
		p, transcripts := problem(0, "rrrr", "r", "r"), Transcripts{}
		for i, said := range [][2]string{{"x = 4", "no"}, {"x = 42", "no"}, {"x = 4", "no, never"}, {"x = 4", "no"}, {"later", "no"}, {"later", "no"}} {
			transcripts[p.Attempts()[i].Place()] = &Transcript{Policy: conversation.Conversation{{Role: conversation.User}, {Role: conversation.Assistant, Text: "<answer>" + said[0] + "</answer>"}}, Report: said[1]}
		}
		reader := Place{"m1", 0}
		p.Store, transcripts[reader].Policy[0].Text = transcripts, "Earlier:\n"+c.entry+"\n"+c.entry+"\n\nUse ['these']."
		memories, err := p.Memories()
		if err != nil || len(memories[reader]) != 2 {
			t.Fatalf("%s: %v, %v", c.name, memories, err)
		}
		for _, r := range memories[reader] {
			got := fmt.Sprint(r.Matches)
			if r.Attempt != nil {
				got = r.Attempt.Label()
			}
			if got != c.want {
				t.Errorf("%s: %s, want %s", c.name, got, c.want)
			}
		}
	}
}

func TestBlocksAndVotes(t *testing.T) {
	got := conversation.Blocks("so <think>use <answer> tags</think>\n<answer>\ncut", "think", "answer")
	if want := []conversation.Block{{Text: "so"}, {Tag: "think", Text: "use <answer> tags"}, {Tag: "answer", Text: "cut"}}; !slices.Equal(got, want) {
		t.Errorf("blocks %q", got)
	}
	for report, want := range map[string]Verdict{`<report>\boxed{0}, no: \boxed{1}</report>`: Accepted, `<report>\boxed{0}</report>`: Rejected, `<think>\boxed{1}</think>`: Unverified} {
		if got := (Review{Report: report}).Vote(); got != want {
			t.Errorf("%s: %v", report, got)
		}
	}
}
