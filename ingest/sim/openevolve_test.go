package sim

import (
	"fmt"
	"strings"
	"testing"
)

func TestOpenEvolveShowsEveryFeatureIn60Iterations(t *testing.T) {
	checkOpenEvolve(t, committed(t, "openevolve"))
	for seed := range uint64(4) {
		checkOpenEvolve(t, simulate(t, OpenEvolve, seed, 60))
	}
}

func checkOpenEvolve(t *testing.T, run files) {
	var log string
	for path, data := range run {
		if strings.HasPrefix(path, "logs/") {
			log += string(data)
		}
	}
	seen, programs := features{}, savedPrograms(t, run)
	for _, message := range []string{"Adding initial program", "No valid diffs", "overloaded", "Performing migration", "Evolution complete"} {
		seen.note(message, strings.Contains(log, message))
	}
	for _, path := range []string{"best/best_program.py", "checkpoints/checkpoint_20/best_program_info.json", "checkpoints/checkpoint_40/best_program.py"} {
		seen.note(path, len(run[path]) > 0)
	}

	rebuilt, best, bestScore := map[string]string{}, "", 0.0
	for _, line := range decodeLines[traced](t, run[traceName]) {
		parent := codeInPrompt(line.Prompt.User)
		if code, ok := rebuilt[line.ParentID]; ok && code != parent {
			t.Errorf("iteration %d: the prompt does not hold the parent's code", line.Iteration)
		}
		code, applied, blocks := replay(parent, line.Response)
		rebuilt[line.ChildID] = code
		p, kept := programs[line.ChildID]
		if kept && p.Code != code {
			t.Errorf("iteration %d does not replay to its recorded code", line.Iteration)
		}
		if !strings.Contains(log, fmt.Sprintf("Iteration %d: Program %s (parent: %s)", line.Iteration, line.ChildID, line.ParentID)) {
			t.Errorf("iteration %d is not in the log", line.Iteration)
		}
		if s := line.Child.Score; s != nil && *s > bestScore {
			best, bestScore = line.ChildID, *s
		}
		seen.note("child in a checkpoint", kept)
		seen.note("evicted child", !kept)
		seen.note("half-applied reply", applied == 1 && blocks == 2)
		seen.note("unchanged child", code == parent)
		seen.note("crash", line.Child.Error != nil && !line.Child.Timeout)
		seen.note("timeout", line.Child.Timeout)
		seen.note("NaN score", line.Child.Score == nil && line.Child.Error == nil)
		seen.note("artifact", len(line.Artifacts) > 0)
		seen.note("notice of simulation", strings.Contains(line.Prompt.System, "simulated"))
	}
	for _, p := range programs {
		seen.note("migrant", p.Metadata.Migrant && p.Iteration == 0 && p.Code == rebuilt[p.ParentID] && strings.Contains(log, p.ID[:8]+" migrated"))
	}
	seen.requireAll(t)

	if got := decode[saved](t, run["best/best_program_info.json"]).ID; got != best {
		t.Errorf("the recorded best is %s, want %s", got, best)
	}
	metadata := decode[struct {
		Maps  []map[string]string `json:"island_feature_maps"`
		Stats map[string]any      `json:"feature_stats"`
	}](t, run["checkpoints/checkpoint_60/metadata.json"])
	if len(metadata.Maps) != 3 || len(metadata.Stats) != 2 {
		t.Errorf("%d islands and %d features, want 3 and 2", len(metadata.Maps), len(metadata.Stats))
	}
	for _, cells := range metadata.Maps {
		for cell, id := range cells {
			if run["checkpoints/checkpoint_60/programs/"+id+".json"] == nil {
				t.Errorf("cell %s holds the evicted %s", cell, id)
			}
		}
	}
}

func TestEverySwapOfAVariantReplays(t *testing.T) {
	for slot := range slotCount {
		count := len(fragments[slot])
		if slot < constantCount {
			count = len(constants[slot].values)
		}
		for pair := range count * count {
			parent := firstDesign
			parent[slot] = pair / count
			r := reply{design: parent}
			r.set(slot, pair%count, "")
			if got, _, _ := replay(parent.code(), r.text()); got != r.design.code() {
				t.Errorf("slot %d: variant %d to %d does not replay", slot, pair/count, pair%count)
			}
		}
	}
}

func TestTheScoreKeepsClimbing(t *testing.T) {
	for seed := range uint64(3) {
		lines := decodeLines[traced](t, simulate(t, OpenEvolve, seed, 300)[traceName])
		best, at40, visible, depth := *lines[0].Parent.Score, 0.0, 0, 0
		for _, line := range lines {
			if s := line.Child.Score; s != nil && *s > best {
				if *s-best > 0.005 {
					visible++
				}
				best = *s
				if line.Iteration <= 120 {
					depth = line.Generation
				}
			}
			if line.Iteration <= 40 {
				at40 = best
			}
		}
		if visible < 12 || visible > 25 || depth < 10 || best-at40 < 0.05 {
			t.Errorf("seed %d: %d visible steps, depth %d at iteration 120, %.3f gained after iteration 40", seed, visible, depth, best-at40)
		}
	}
}

func TestTheLogUsesTheClocksZone(t *testing.T) {
	log := simulate(t, OpenEvolve, 0, 1)["logs/openevolve_20260105_120001.log"]
	if !strings.HasPrefix(string(log), "2026-01-05 12:00:01,000 - openevolve.controller - INFO - ") {
		t.Errorf("the log begins %.80q", log)
	}
}

func BenchmarkEvaluateTheCostliestDesign(b *testing.B) {
	d := firstDesign
	d[slotRounds], d[slotGrow], d[slotResult] = len(constants[slotRounds].values)-1, 2, 1
	for b.Loop() {
		evaluate(d)
	}
}
