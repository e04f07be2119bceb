package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestRunsWithOneValueEachOpenOnTheTable(t *testing.T) {
	dir := t.TempDir()
	for i, depth := range []int{10, 2, 30, 4} {
		job := filepath.Join(dir, fmt.Sprint("job", i))
		write(t, filepath.Join(job, "config.json"), fmt.Sprintf(`{"depth": %d, "kind": "k%d", "fixed": 1}`, depth, i%2))
		write(t, filepath.Join(job, "metrics.jsonl"), fmt.Sprintf(`{"step": 0, "accuracy": 0.%d, "loss": %d}`+"\n", 5+i, depth))
	}
	u := explore(t, dir).sees("Table", "accuracy  depth  kind  loss").seesNo("fixed").isOn("job3 0.8 4 k1")
	u.press("o", "depth", "enter").isOn("job1").press("O").isOn("job2")
	u.press("/", "depth<20 accuracy>0.55", "enter").seesNo("job0").seesNo("job2").sees("job1").press("esc").sees("job0")
	u.press("g", "space", "j", "space").sees("- 30", "+ 10", "1 differ, 2 the same").press("esc").sees("■ job2", "■ job0").press("esc").seesNo("Diff")
	u.press("b", "kind", "enter").sees("2 groups by kind").press("g", "enter").sees("▾ 2 runs", "0.8").press("esc").seesNo("0.8")
	u.press("b", "kind,depth", "enter").sees("kind=k1 depth=4 leads")
}

func TestTheChartAndTheVerdictAreOfOneTaskAndOneAxis(t *testing.T) {
	dir := t.TempDir()
	for _, env := range []string{"Ant", "Hop"} {
		for batch, gain := range map[int]int{8: 12, 1: 10} {
			var log strings.Builder
			for step := 1; step <= 10; step++ {
				fmt.Fprintf(&log, `{"step": %d, "reward": %d, "env_steps": %d}`+"\n", step, gain*step, batch*step)
			}
			job := filepath.Join(dir, fmt.Sprint(env, "_", batch))
			write(t, filepath.Join(job, "metrics.jsonl"), log.String())
			write(t, filepath.Join(job, "config.json"), fmt.Sprintf(`{"env": %q, "batch": %d}`, env, batch))
		}
	}
	u := explore(t, dir).sees("Ant: batch=8 leads batch=1 by 20", "Their spend is unequal", "Ant, task 1 of 2")
	u.press("]").sees("Hop: batch=8 leads", "Hop, task 2 of 2")
	u.press("X", "env_steps", "enter").sees("Hop: batch=1 leads batch=8 by 88").seesNo("unequal")
	u.press("3").sees("batch=1 leads on 2 of 2 tasks", "up to env_steps 10")
}

func TestManyMetricsFoldIntoSections(t *testing.T) {
	var log strings.Builder
	for step := range 3 {
		fmt.Fprintf(&log, `{"step": %d, "reward": %d`, step, step)
		for i := range 60 {
			fmt.Fprintf(&log, `, "%s/value%d": %d`, []string{"actor", "critic", "buffer"}[i%3], i, (step-1)*(step-1)*(i+1))
		}
		log.WriteString("}\n")
	}
	path := filepath.Join(t.TempDir(), "log.jsonl")
	write(t, path, log.String())
	u := explore(t, path).resize(160, 45).sees("61 metrics", "reward", "actor/…", "critic/…", "20 metrics").seesNo("page 1/")
	u.click("critic/…").press("enter").sees("Curves · critic/…", "critic/value1").seesNo("actor")
	u.press("enter").sees("chart 1/20").press("esc", "esc").sees("▶critic/…")
	u.press("/", "value59", "enter").sees("buffer/value59")
}
