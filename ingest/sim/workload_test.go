package sim

import (
	"reflect"
	"strings"
	"testing"
)

func TestWorkloadsHoldTheirFacts(t *testing.T) {
	sizes := map[string]int{"runs": 2, "alphaapollo": 1, "checkpoints": 130}
	for _, w := range workloads {
		t.Run(w.kind, func(t *testing.T) {
			n := sizes[w.kind]
			if n == 0 {
				n = 300
			}
			dir, again := t.TempDir(), t.TempDir()
			facts, err := Workload(w.kind, dir, n)
			must(t, err)
			run := readTree(t, dir)
			if found := findFacts(t, run); found != facts || facts == (Facts{}) {
				t.Errorf("found %+v, want %+v", found, facts)
			}
			_, err = Workload(w.kind, again, n)
			must(t, err)
			if !reflect.DeepEqual(run, readTree(t, again)) {
				t.Error("a second call wrote other bytes")
			}
		})
	}
}

func findFacts(t *testing.T, run files) (facts Facts) {
	ids := map[string]bool{}
	meet := func(id string, m recordedMetrics) {
		if id != "" {
			ids[id] = true
		}
		if m.Score != nil && *m.Score > facts.BestScore {
			facts.BestID, facts.BestScore = id, *m.Score
		}
	}
	for _, p := range savedPrograms(t, run) {
		meet(p.ID, p.Metrics)
		meet(p.ParentID, recordedMetrics{})
	}
	for path, data := range run {
		switch {
		case path == traceName:
			rebuilt := map[string]string{}
			for _, line := range decodeLines[traced](t, data) {
				meet(line.ParentID, line.Parent)
				meet(line.ChildID, line.Child)
				parent := codeInPrompt(line.Prompt.User)
				code, applied, blocks := replay(parent, line.Response)
				if want, ok := rebuilt[line.ParentID]; applied != blocks || ok && want != parent {
					t.Errorf("iteration %d does not replay", line.Iteration)
				}
				rebuilt[line.ChildID] = code
			}
		case strings.HasSuffix(path, ".jsonl"):
			steps := map[int]bool{}
			for _, line := range decodeLines[struct{ Step int }](t, data)[1:] {
				steps[line.Step] = true
			}
			facts.Steps += len(steps)
		case strings.HasSuffix(path, "_output.json"):
			for _, s := range decode[problemFile](t, data).Steps {
				facts.Attempts += judgment(s.Role == "verifier_aggregation")
			}
		}
	}
	facts.Programs = len(ids)
	return facts
}

func TestBadWorkloadArguments(t *testing.T) {
	if _, err := Workload("nonsense", t.TempDir(), 1); err == nil || !strings.Contains(err.Error(), "trace-deep, trace-wide") {
		t.Errorf("an unknown kind gave %v", err)
	}
	if _, err := Workload("metrics", t.TempDir(), -1); err == nil {
		t.Error("a negative size gave no error")
	}
}
