package sim

import (
	"strings"
	"testing"
)

type metricsLine struct {
	Step int
	Data map[string]any
}

func TestSweep(t *testing.T) {
	for _, run := range []files{committed(t, "sweep"), simulate(t, Sweep, 5, 60)} {
		seen, early, late := features{}, map[bool]float64{}, map[bool]float64{}
		for path, data := range run {
			slow := strings.Contains(path, "lr=0.0003")
			seen.note("fake key", strings.Contains(string(data), `"api_key": "sk-fake`))
			newest, loss := 0, 0.0
			for _, line := range decodeLines[metricsLine](t, data)[1:] {
				value, has := line.Data["train_episode_return"]
				seen.note("null", has && value == nil)
				seen.note("repeated step", line.Step == newest)
				seen.note("late correction", line.Step < newest)
				seen.note("table", line.Data["terrains"] != nil)
				seen.note("statistic", line.Data["eval/return_spread"] != nil)
				newest = max(newest, line.Step)
				if v, ok := line.Data["loss"].(float64); ok {
					seen.note("spike", loss > 0 && v > 5*loss)
					loss = v
				}
				if v, ok := line.Data["eval/episode_returns"].(float64); ok && line.Step == 10 {
					early[slow] += v
				} else if line.Step == 60 {
					late[slow] += v
				}
			}
		}
		seen.requireAll(t)
		if len(run) != 6 || early[true] >= early[false] || late[true] < 1.15*late[false] {
			t.Errorf("%d runs; returns by whether the rate is low: %v at step 10, %v at step 60", len(run), early, late)
		}
	}
}
