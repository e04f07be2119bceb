package ui

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// child is a line of a trace whose prompt quotes the parent's code, and whose response edits it.
type child struct {
	iteration       int
	id, parent      string
	from, to        float64
	code, was, now  string
	reason, context string
}

func (c child) String() string {
	line, err := json.Marshal(map[string]any{
		"iteration": c.iteration, "timestamp": 1e9 + c.iteration, "child_id": c.id, "parent_id": c.parent,
		"parent_metrics": map[string]float64{"combined_score": c.from}, "child_metrics": map[string]float64{"combined_score": c.to, "cost": 9 - float64(c.iteration)},
		"generation": len(c.id), "island_id": c.iteration % 2,
		"prompt":       map[string]string{"system": "Be brief.", "user": c.context + "\n# Current Program\n```python\n" + c.code + "\n```\n\n# Task\nImprove it."},
		"llm_response": c.reason + "\n\n<<<<<<< SEARCH\n" + c.was + "\n=======\n" + c.now + "\n>>>>>>> REPLACE",
	})
	if err != nil {
		panic(err)
	}
	return string(line) + "\n"
}

// family is seed → a → aa → aaa, the best, with a side branch b → bb whose last edit did not match.
// No code is recorded: all of it is rebuilt.
var family = []child{
	{1, "a", "seed", 0.1, 0.2, "x = 1\ny = 1\nz = 1", "x = 1", "x = 2", "Raise x a little.", "First hint."},
	{2, "b", "seed", 0.1, 0.05, "x = 1\ny = 1\nz = 1", "z = 1", "z = 0", "Drop z entirely.", "First hint."},
	{3, "aa", "a", 0.2, 0.8, "x = 2\ny = 1\nz = 1", "y = 1", "y = anneal()", "Anneal y over time.", "Think of cooling."},
	{4, "bb", "b", 0.05, 0.15, "x = 1\ny = 1\nz = 0", "w = 1", "w = 2", "Raise w instead.", "First hint."},
	{5, "aaa", "aa", 0.8, 0.85, "x = 2\ny = anneal()\nz = 1", "z = 1", "z = 3", "Raise z as well.", "Last hint."},
}

func familyRun(t *testing.T) (trace string) {
	trace = filepath.Join(t.TempDir(), "evolution_trace.jsonl")
	write(t, trace, fmt.Sprint(family[0], family[1], family[2], family[3], family[4]))
	return trace
}

func appendTo(t testing.TB, path, content string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	if err == nil {
		_, err = file.WriteString(content)
		file.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestWalkFromSeedToBest(t *testing.T) {
	u := explore(t, familyRun(t)).sees("best 0.8500 at #5", "iteration 5", "no gain in 2").isOn("#5 0.8500 +0.0500")
	u.press("p").isOn("#3").press("p", "p").isOn("initial 0.1000").press("c").isOn("#1").press("b").isOn("#5")
	u.press("N").isOn("#3").press("n").isOn("#5").press("n").isOn("#1").sees("went around")
	u.press("g", "j").sees("#4 ").press("space").isOn("#2 0.0500 -0.0500 ▸1").seesNo("#4 ").press("space").sees("#4 ")
	u.press("b", "kk").isOn("#1") // typed fast, so one message
}

func TestFindThePromptBehindTheLargestGain(t *testing.T) {
	u := explore(t, familyRun(t)).press("2").sees("initial → #5", "+0.7500", "Anneal y over time.", "+1 -1")
	u.press("i").isOn("#3 0.8000 +0.6000 80%").sees("- y = 1", "+ y = anneal()", "code rebuilt", "1 of 1 edit applied")
	u.press("P").sees("Be brief.", "Think of cooling.")
	u.press("d").sees("prompt against #1's", "- First hint.", "+ Think of cooling.")
}

func TestTheLargestGainLeadsToTheNext(t *testing.T) {
	explore(t, familyRun(t)).press("i").isOn("#3").press("i").isOn("#1").sees("gain 2 of 3").press("i").isOn("#5").press("i").isOn("#3")

	cut := familyRun(t)
	appendTo(t, cut, child{iteration: 6, id: "orphan", parent: "lost", from: 0.86, to: 0.87}.String())
	explore(t, cut).press("i").isOn("#3").sees("among the new bests: +0.6000")
}

func TestAPromptShowsWhenTheMarkHasNone(t *testing.T) {
	explore(t, familyRun(t)).press("M", "b", "P").sees("no diff: initial has no prompt", "Last hint.")
}

func TestCompareWithAMarkedProgram(t *testing.T) {
	u := explore(t, familyRun(t)).press(":", "2", "enter", "m", "b").sees("+0.8000 over #2 (marked)", "+3 -3 lines")
	u.press("R").sees("- Drop z entirely.", "+ Raise z as well.")
	u.press("esc").sees("+0.0500 over #3", "✓ applied").seesNo("- Drop z")
}

func TestAnEditThatDidNotMatchIsNoise(t *testing.T) {
	u := explore(t, familyRun(t)).press(":", "4", "enter", "R")
	u.sees("0 of 1 edit applied", "✗ not matched", "same code: evaluator noise")
	u.press("b").sees("within evaluator noise of 0.1000")
	u.press("N").isOn("#3").seesNo("within evaluator noise")
}

func TestBlameLeadsToTheAncestor(t *testing.T) {
	u := explore(t, familyRun(t)).press("B").sees("#1 +0.1000 1 x = 2", "#3 +0.6000 2 y = anneal()", "#5 +0.0500 3 z = 3")
	u.press("enter", "j", "enter").isOn("#3")
}

func TestSearchFindsTheEarliestFirst(t *testing.T) {
	u := explore(t, familyRun(t)).press("/", "anneal(", "enter").sees("invalid pattern", "Lineage")
	u.press(")", "enter").waitFor("2 found ").isOn("#3 0.8000 new best code response").sees("[Code]")
	u.press("n").isOn("#5 0.8500 new best code prompt").press("esc").seesNo("Search").isOn("#5 0.8500")
	u.press("/", "prompt:cooling|last", "enter").waitFor("2 found ").sees("[Prompt]", "Think of cooling.")
}

func TestFilterAndRank(t *testing.T) {
	u := explore(t, familyRun(t)).press("f", "scor>1", "enter").sees(`"scor" is not a metric`, "Lineage · 6 programs")
	u.press("ctrl+u", "gain>0 island=1", "enter").sees("3 of 6").seesNo("#4 ")
	u.press("esc").sees("Lineage").press("r", "cost, higher", "enter").sees("best 8.0000 at #1", "ranked by cost")
}

func TestCopySendsTheExactText(t *testing.T) {
	want := "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte("x = 2\ny = anneal()\nz = 1")) + "\a"
	for _, width := range []int{120, 50} { // in the second, the inspector is out of sight
		u := explore(t, familyRun(t)).press("C").resize(width, 30).press("ky")
		if u.sees("[Code]"); u.terminal.String() != want {
			t.Errorf("sent %q, want %q", u.terminal.String(), want)
		}
	}
}

func TestNewDataNeverMovesTheUser(t *testing.T) {
	trace := familyRun(t)
	sibling := func(n int, score float64) string {
		return child{iteration: n, id: fmt.Sprint("s", n), parent: "seed", from: 0.1, to: score}.String()
	}
	for n := 6; n < 90; n++ {
		appendTo(t, trace, sibling(n, 0.01))
	}
	u := follow(t, trace)
	u.env.Now = func() time.Time { return time.Unix(1e9+90, 0) } // just after its last record
	u.settle().sees("● running", "following").isOn("#89")
	appendTo(t, trace, sibling(90, 0.02))
	u.waitFor("iteration 90").isOn("#90")

	u.press("b", "k").isOn("#3").seesNo("following")
	_, before := u.cursor()
	appendTo(t, trace, sibling(91, 0.03)+child{iteration: 92, id: "top", parent: "aaa", from: 0.85, to: 0.9}.String()) // above and below
	if _, after := u.waitFor("best 0.9000 at #92").isOn("#3").cursor(); after != before {
		t.Errorf("the selection moved from row %d to %d", before, after)
	}
	appendTo(t, trace, sibling(93, 0.95)) // the selection is now in a side branch
	u.waitFor("best 0.9500 at #93").isOn("#3").press("F").isOn("#93")
}

func TestAHalfWrittenLineWaitsAndARewriteIsTold(t *testing.T) {
	trace := familyRun(t)
	u, line := follow(t, trace), child{iteration: 6, id: "c", parent: "aaa", from: 0.85, to: 0.95}.String()
	appendTo(t, trace, line[:60])
	u.waitFor("1 pending").sees("best 0.8500").press("!").sees("line 6", "not whole").press("esc")
	appendTo(t, trace, line[60:])
	u.waitFor("best 0.9500").seesNo("pending")
	write(t, trace, family[0].String())
	u.waitFor("best 0.2000").sees("! 1").press("!").sees("read again")
}

func TestAnEmptyFolderWaitsForARun(t *testing.T) {
	dir := t.TempDir()
	u := follow(t, dir).sees("Waiting for a run")
	write(t, filepath.Join(dir, "deep", "er", "log.jsonl"), `{"step": 7, "data": {"loss": 0.25}}`+"\n")
	u.waitFor("step 7").sees("loss 0.25")
	write(t, filepath.Join(dir, "other.jsonl"), `{"step": 1, "data": {"loss": 1}}`+"\n")
	u.waitFor("0 Runs").sees("step 7")
}

func TestFailuresAndStarts(t *testing.T) {
	dir := t.TempDir()
	launch := func(hour int, seed string, messages ...string) {
		var log strings.Builder
		for i, message := range append([]string{"Adding initial program to database", "Evaluated program " + seed}, messages...) {
			fmt.Fprintf(&log, "2026-01-31 %02d:00:%02d,000 - openevolve.controller - INFO - %s\n", hour, i, message)
		}
		write(t, filepath.Join(dir, "logs", fmt.Sprint(hour, ".log")), log.String())
	}
	launch(1, "s1 in 0.01s: combined_score=0.5000", "Iteration 1: Program c1 (parent: s1) completed in 0.1s", "Metrics: combined_score=0.9000")
	u := follow(t, dir).sees("best 0.9000").press("P").sees("only the log names", "evolution_trace.enabled").press("F")
	var failures []string
	for n := range 6 {
		failures = append(failures, fmt.Sprintf("Iteration %d error: LLM generation failed: out of credit", n+1))
	}
	launch(2, "s2 in 0.01s: combined_score=0.3000", failures...)
	u.waitFor("the last 6 iterations failed: LLM generation failed: out of credit").sees("start 2 of 2, best of all 0.9000 in start 1", "best 0.3000")
	u.press("5").sees("#1-6 6×", "no usable response 6 100%")
	u.press("S").sees("all 2 starts").press("S").sees("start 1 of 2", "best 0.9000 at #1")
}

func TestRecordsShowCorrections(t *testing.T) {
	log := filepath.Join(t.TempDir(), "run.jsonl")
	write(t, log, `{"metadata": {"name": "tiny", "config": {"api_key": "sk-very-secret", "max_tokens": 64}}}
{"step": 1, "data": {"loss": 0.123456789, "opt": {"lr": 1}}}
{"step": 2, "data": {"loss": 3}}
{"step": 3, "data": {"loss": null}}
{"step": 1, "data": {"opt": {"lr": 0.5}}}
`)
	u := explore(t, log).sees("step 3", "loss 3 at 2", "no value since")
	u.press("enter", "g").sees("0.123456789  at step 1").press("l", "l").sees("no value  at step 3")
	u.press("2").isOn("3").press("n").isOn("1 ×2 corrected late").sees("lr  0.5  was 1", "line 2", "corrected by line 5")
	u.press("3").sees("api_key  ********", "max_tokens  64").seesNo("sk-very")
}

func TestTellWhichLearningRateWins(t *testing.T) {
	dir := t.TempDir()
	for i, run := range [][3]float64{{0.1, 0, 1}, {0.1, 1, 3}, {0.5, 0, 10}, {0.5, 1, 20}} {
		write(t, filepath.Join(dir, fmt.Sprint(i), "ppo.jsonl"), fmt.Sprintf(`{"metadata": {"name": "ppo", "config": {"optimizer": {"lr": %v}, "seed": %v, "output_dir": "%d"}}}
{"step": 1, "data": {"return": 0, "steps": 5}}
{"step": 2, "data": {"return": %v, "steps": 9}}
`, run[0], run[1], i, run[2]))
	}
	u := explore(t, dir).sees("4 runs", "2 groups over seeds", "lr=0.1  2   at step 2  mean of 2, 1 to 3", "lr=0.5  15  at step 2  mean of 2, 10 to 20")
	u.press("3").sees("lr=0.5 leads lr=0.1 by 13").isOn("2 runs 15 7.0711 0.5").seesNo("output_dir")
	u.press("1", "b", "seed", "enter").sees("seed=0  5.5", "seed=1  11.5")
	u.press("o", "value", "enter").isOn("lr=0.5 seed=1").press("enter").sees("0 Runs", "return 20").press("esc").isOn("lr=0.5 seed=1")
	u.press("/", "lr=0.1", "enter").seesNo("lr=0.5")
}

func TestADivergedRunIsNotHiddenInItsGroup(t *testing.T) {
	dir := t.TempDir()
	for seed, last := range []string{"4", "null"} {
		write(t, filepath.Join(dir, fmt.Sprint(seed, ".jsonl")), fmt.Sprintf(`{"metadata": {"name": "ppo", "config": {"lr": 1, "seed": %d}}}
{"step": 1, "data": {"return": 2}}
{"step": 2, "data": {"return": %s}}
`, seed, last))
	}
	u := explore(t, dir).sees("2 at 1", "1 of 2 diverged")
	if header := u.lines()[0]; strings.Count(header, "diverged") != 1 {
		t.Errorf("the header should count it once: %s", header)
	}
	u.press("3").sees("1 of its 2 runs diverged")
}

func TestRunsWithoutTheMetricAreNotCalledWorse(t *testing.T) {
	dir := t.TempDir()
	for i := range 10 {
		metric := "loss"
		if i < 3 {
			metric = "eval/return"
		}
		write(t, filepath.Join(dir, fmt.Sprint(i, ".jsonl")), fmt.Sprintf("{\"step\": 1, %q: 1}\n{\"step\": 2, %[1]q: 2}\n", metric))
	}
	explore(t, dir).resize(120, 36).press("m", "return higher", "enter").sees("recorded by 3 of 10").seesNo("best 3 of")
}

func TestFindALostAnswerAndAFalseAccept(t *testing.T) {
	u := explore(t, apollo).press("f", "lost", "enter").sees("✗ wrong, lost in this round")
	u.press("d").sees("prompt against p")
	u.press("f", "verifiers wrong", "enter").sees("false accept")
	for _, screen := range []string{"1", "2", "3", "4"} {
		u.press(screen).seesNo("sk-fake")
	}
	u.press("/", "api_key", "enter").sees("api_key  ********")
}

func TestTheMouseSelectsAndSwitches(t *testing.T) {
	u := explore(t, familyRun(t)).click("#3 ").isOn("#3").click("Response").sees("[Response]", "✓ applied").click("Story").sees("Ideas")
	u.Update(tea.MouseMsg{X: 5, Y: 5, Action: tea.MouseActionPress, Button: tea.MouseButtonWheelUp})
	u.settle().isOn("#1")
}

func TestTimePassingRedrawsOnlyWhatChanged(t *testing.T) {
	u := explore(t, evolution)
	drawn := u.drawnAt
	if u.Update(clockMsg{}); u.drawnAt != drawn {
		t.Error("a finished run was drawn again for the clock")
	}
}
