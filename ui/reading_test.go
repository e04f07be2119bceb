package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// traceOf writes a trace whose children are given as "id parent score", with anything else for their metrics after that.
func traceOf(t *testing.T, children ...string) string {
	var trace strings.Builder
	for i, c := range children {
		fields := strings.SplitN(c+" ", " ", 4)
		generation := 1
		if fields[1] != "seed" {
			generation = 5
		}
		fmt.Fprintf(&trace, `{"iteration": %d, "timestamp": %d, "child_id": %q, "parent_id": %q, "generation": %d, "child_metrics": {"combined_score": %s%s}}`+"\n",
			i+1, 1000+i, fields[0], fields[1], generation, fields[2], fields[3])
	}
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	write(t, path, trace.String())
	return path
}

func TestTheTreeFillsItsPaneAndTellsCloseScoresApart(t *testing.T) {
	u := explore(t, traceOf(t, "a seed 23.578719", "b seed 23.578712", "c b 23.578701", "d a 23.578728")).resize(80, 24)
	u.sees("├─· #2", "│↳○ #3", "↳★ #4", "23.57871", "23.57870").press("z").seesNo("#3 ").press("z").sees("#3 ")
}

func TestLostBranchesDoNotBuryTheSeed(t *testing.T) {
	children := []string{"first seed 0.5"}
	for i := range 40 {
		children = append(children, fmt.Sprintf("c%d lost%d 0.6%d", i, i, i+10))
	}
	u := explore(t, traceOf(t, children...)).resize(80, 24).sees("z 36 more ? branches").press("g").isOn("initial")
	u.press(":", "c7", "enter").isOn("#9 0.6170").press("z").seesNo("more ? branches")
}

func TestFailuresHaveARowOfTheirOwn(t *testing.T) {
	u := explore(t, traceOf(t, "a seed 100", `b a 0 , "error": "boom"`, "c a 103"))
	u.sees("✗ failed", "102┤").seesNo(" 0┤")
}

func TestAProgramWithoutCodeShowsItsMetrics(t *testing.T) {
	explore(t, traceOf(t, `a seed 0.5 , "latency": 12.5`)).sees("no code on record", "latency", "12.5000")
}

func TestAskingForATextGivesItRoom(t *testing.T) {
	u := explore(t, evolution).resize(80, 24)
	for _, key := range []string{"P", "D", "enter"} {
		u.press(key).seesNo("Lineage").sees("esc back").press("esc").sees("Lineage").isOn("#49")
	}
	u.resize(160, 45).press("P").sees("Lineage", "[Prompt]")
}

func TestHelpOpensOnTheTasksOfTheScreen(t *testing.T) {
	u := explore(t, evolution).press("3", "?").sees("Curves · common tasks", "smooth more").seesNo("select the best program")
	u.press("tab").sees("All keys", "log-x")
}

func twoMetrics(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	write(t, path, `{"step": 1, "data": {"loss": 4, "kl": 0.5, "l2": 7}}
{"step": 1000, "data": {"loss": 2, "kl": 0.25, "l2": 7}}
`)
	return path
}

func TestSeveralMetricsASetRangeAndALogX(t *testing.T) {
	u := explore(t, twoMetrics(t)).press("enter", "a", "kl").sees("/kl").press("enter").sees("loss, kl", "━ kl    0.25")
	u.press("Y", "5:1", "enter").sees("LOW below HIGH").press("esc", "Y", "0:100", "enter").sees("Y 0:100", "100┤")
	u.press("=").seesNo("100┤").press("ctrl+x").sees("log X", " 10 ")
	u.press("a", "enter").seesNo("loss, kl")
}

func TestCurveKeysReachTheChartFromTheRunList(t *testing.T) {
	explore(t, sweep).press("s").sees("smoothed 0.6")
}

func TestALongNameKeepsItsTellingPart(t *testing.T) {
	dir := t.TempDir()
	for _, size := range []string{"small", "large"} {
		name := "a_very_long_project_name_for_the_autumn_" + size + "_model_with_many_more_words_after_it"
		write(t, filepath.Join(dir, name+".jsonl"), `{"step": 1, "data": {"loss": 4}}`+"\n")
	}
	screen := explore(t, dir).resize(80, 24).text()
	if strings.Count(screen, "small") < 2 || strings.Count(screen, "large") < 2 {
		t.Errorf("the list or the legend hides the difference:\n%s", screen)
	}
}
