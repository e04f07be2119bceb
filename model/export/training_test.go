package export_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/model/export"
	"evoscope/model/lineage"
)

// siblings is a trace of the children of one seed that scores 0.5. Each is "id prompt code metrics".
func siblings(t *testing.T, children ...string) []export.Source {
	var lines []string
	for i, child := range children {
		parts := strings.SplitN(child, " ", 4)
		lines = append(lines, fmt.Sprintf(`{"iteration": %d, "timestamp": %[1]d, "generation": 1, "parent_id": "s", "parent_code": "seed", `+
			`"parent_metrics": {"combined_score": 0.5}, "child_id": %q, "llm_response": "made %[2]s", "prompt": {"system": "S", "user": %q}, `+
			`"child_code": %q, "child_metrics": {%s}}`, i+1, parts[0], parts[1], parts[2], parts[3]))
	}
	return load(t, writeFile(t, filepath.Join(t.TempDir(), "evolution_trace.jsonl"), lines...))
}

type message struct{ Role, Content string }

type pairRow struct {
	Prompt, Chosen, Rejected []message
	Margin                   float64
	SamePrompt               bool   `json:"same_prompt"`
	ChosenID                 string `json:"chosen_id"`
	RejectedID               string `json:"rejected_id"`
}

func pairsOf(t *testing.T, sources []export.Source, o export.Options) (found []string, report export.Report) {
	o.What = export.Pairs
	out, report := write(t, sources, o)
	for _, row := range decode[pairRow](t, out) {
		equal(t, "chosen", row.Chosen, []message{{"assistant", "made " + row.ChosenID}})
		equal(t, "rejected", row.Rejected, []message{{"assistant", "made " + row.RejectedID}})
		found = append(found, fmt.Sprintf("%s>%s %v %s %t", row.ChosenID, row.RejectedID, row.Margin, row.Prompt[1].Content, row.SamePrompt))
	}
	return found, report
}

func TestPairsShareAPromptUnlessAsked(t *testing.T) {
	sources := siblings(t, `a P A "combined_score": 0.25`, `b P B "combined_score": 1`, `c Q C "combined_score": 0.75`)
	pairs, report := pairsOf(t, sources, export.Options{})
	equal(t, "by prompt", pairs, []string{"b>a 0.75 P true"})
	equal(t, "alone", report.Unpaired.Alone, 1)

	pairs, report = pairsOf(t, sources, export.Options{PairBy: export.ByParent})
	equal(t, "by parent", pairs, []string{"b>a 0.75 P true", "b>c 0.25 P false", "c>a 0.5 Q false"})
	equal(t, "other prompts", report.OtherPrompt, 2)

	sources[0].Programs = []lineage.Filter{func(p *lineage.Program) bool { return p.ID == "c" }}
	pairs, report = pairsOf(t, sources, export.Options{PairBy: export.ByParent})
	equal(t, "filtered", pairs, []string{"c>a 0.5 Q false"})
	equal(t, "left out", report.LeftOut[export.Filtered], 1)
}

func TestNoiseMakesNoPair(t *testing.T) {
	sources := siblings(t, `a P same "combined_score": 0.5`, `b P same "combined_score": 0.625`, `c P C "combined_score": 0.6875`)
	pairs, report := pairsOf(t, sources, export.Options{})
	equal(t, "pairs", pairs, []string{"c>a 0.1875 P true"})
	equal(t, "too close", report.Unpaired.TooClose, 1)
}

func TestFailuresAndAdvantages(t *testing.T) {
	sources := siblings(t, `a P A "combined_score": -0.25`, `x P X "combined_score": 0, "error": "no"`, `y P Y "error": 0.0`)
	rewards := func(o export.Options) (found []string, report export.Report) {
		o.What = export.Chat
		out, report := write(t, sources, o)
		for _, row := range decode[struct {
			Reward, Score, Advantage *float64
			Group                    string
		}](t, out) {
			found = append(found, strings.Join([]string{row.Group, show(row.Score), show(row.Reward), show(row.Advantage)}, " "))
		}
		return found, report
	}
	rows, report := rewards(export.Options{})
	equal(t, "as scored", rows, []string{"s -0.25 -0.75 -0.125", "s 0 -0.5 0.125", "s null null null"})
	equal(t, "counts", [2]int{report.NullRewards.Failed, report.ScoredFailures}, [2]int{1, 1})
	pairs, _ := pairsOf(t, sources, export.Options{})
	equal(t, "a failure is never chosen", pairs, nil)

	penalised := export.Options{FailureReward: new(-3.75)}
	rows, report = rewards(penalised)
	equal(t, "penalised", rows, []string{"s -0.25 -0.75 2", "s 0 -3.75 -1", "s null -3.75 -1"})
	equal(t, "counts", [2]int{report.NullRewards.Failed, report.ScoredFailures}, [2]int{})
	pairs, _ = pairsOf(t, sources, penalised)
	equal(t, "pairs", pairs, []string{"a>x 3 P true", "a>y 3 P true"})
}

func TestWeightsUndoRepeats(t *testing.T) {
	sources := load(t, "../../testdata/openevolve")
	for _, filter := range []export.Filter{{}, {NewBest: true}} {
		out, report := write(t, sources, export.Options{What: export.Transitions, Layout: export.D4RL, Filter: filter})
		weights := map[string]float64{}
		for _, row := range decode[struct {
			Child  string `json:"child_id"`
			Weight float64
		}](t, out) {
			weights[row.Child] += row.Weight
		}
		equal(t, "transitions", len(weights), report.Distinct)
		for child, weight := range weights {
			if math.Abs(weight-1) > 1e-9 {
				t.Errorf("the weights of %s add up to %v", child, weight)
			}
		}
	}
}

func TestSizeIsToldBeforeTheFirstRow(t *testing.T) {
	dir := t.TempDir()
	if _, err := sim.Workload("trace", dir, 100); err != nil {
		t.Fatal(err)
	}
	sources := load(t, dir)
	for _, o := range []export.Options{{What: export.Trajectories}, {What: export.Transitions, Layout: export.RLlib}, {What: export.Pairs, PairBy: export.ByParent}} {
		var size export.Size
		o.Expect = func(expected export.Size) { size = expected }
		out, report := write(t, sources, o)
		equal(t, "rows", size.Rows, max(report.Rows, report.Steps))
		if ratio := float64(size.Bytes) / float64(len(out)); !(ratio > 0.75 && ratio < 1.25) {
			t.Errorf("%s: expected %d bytes, and wrote %d", o.What, size.Bytes, len(out))
		}
	}
}

func TestAttemptsAsChat(t *testing.T) {
	sources := load(t, "../../testdata/alphaapollo")
	study := sources[0].Run.Study
	out, report := write(t, sources, export.Options{What: export.Chat, IncludeRoots: true})
	equal(t, "rows", report.Rows, len(study.Attempts()))
	tools := 0
	for i, row := range decode[struct {
		Messages []message
		Correct  bool
		Reward   *float64
	}](t, out) {
		attempt := study.Attempts()[i]
		equal(t, "correct", row.Correct, attempt.Correct)
		equal(t, "no reward", row.Reward == nil, attempt.Parent == nil)
		for at, m := range row.Messages {
			if m.Role == "assistant" && strings.Contains(m.Content, "<tool_response>") {
				t.Errorf("%s: the assistant says %q", attempt.ID(), m.Content)
			}
			if m.Role == "tool" {
				tools++
				equal(t, "before a tool", strings.Contains(row.Messages[at-1].Content, "<python_code>"), true)
			}
		}
	}
	equal(t, "some tool was called", tools > 0, true)
}

func TestProgramsSayWhatTheyCost(t *testing.T) {
	sources := siblings(t, `a P A "combined_score": 1`)
	run := sources[0].Run.Lineage
	run.Add([]lineage.Fact{{
		ID: "a", Source: &lineage.Source{Path: "bill", Origin: lineage.FromTrace}, Seconds: 0.1,
		Iteration: lineage.Unknown, Generation: lineage.Unknown, Island: lineage.Unknown,
		Detail: &lineage.Detail{Cost: lineage.Cost{Model: "small", Dollars: 0.25, Priced: true}},
	}})
	run.Settle()
	out, _ := write(t, sources, export.Options{What: export.Programs})
	var costs []string
	for line := range strings.Lines(out) {
		costs = append(costs, line[strings.Index(line, `"model"`):strings.Index(line, `,"correct"`)])
	}
	equal(t, "costs", costs, []string{`"model":null,"seconds":null,"dollars":null`, `"model":"small","seconds":0.1,"dollars":0.25`})
}
