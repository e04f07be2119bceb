package ingest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/model/lineage"
)

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		write(t, filepath.Join(dir, name), content)
	}
	return dir
}

const (
	gepaOpening = "Iteration 0: Base program full valset score: 0.25 over 2 / 2 examples\nIteration 1: Selected program 0 score: 0.25\n"
	gepaRaised  = "Iteration 1: Exception during optimization: 'x'\nTraceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'\n"
)

func TestGEPAFailuresAndEnds(t *testing.T) {
	for name, c := range map[string]struct {
		log, trace, causes string
		end                lineage.EndKind
	}{
		"the model is down":     {log: "Per-task reflection failed: 401 no key\n", causes: "1 401 no key"},
		"one task of two fails": {log: "Per-task reflection failed: 500\nIteration 1: Proposed new text for p: a\n"},
		"a text like an error":  {log: "Iteration 1: Proposed new text for p: a\nPer-task reflection failed: no\n"},
		"nothing to improve":    {log: "Iteration 1: All subsample scores perfect. Skipping.\n"},
		"no data set":           {log: "Iteration 1: Exception building reflective dataset: \nTimeoutError\n", causes: "1 TimeoutError"},
		"raised":                {log: gepaRaised, causes: "1 KeyError: 'x'", end: lineage.Aborted},
		"raised, and saved":     {log: gepaRaised, trace: `{"i": 0, "selected_program_candidate": 0}`, causes: "1 KeyError: 'x'"},
		"raised, and went on":   {log: gepaRaised + "Iteration 2: Selected program 0 score: 0.25\n", causes: "1 KeyError: 'x'"},
		"raised, and resumed":   {log: gepaRaised + "Loading gepa state from run dir\n", causes: "1 KeyError: 'x'"},
		"out of evaluations":    {log: "Iteration 1: Exception during optimization: Eval budget exhausted: 9/9 used\n", end: lineage.Completed},
	} {
		t.Run(name, func(t *testing.T) {
			s := onlyStart(t, load(t, folderWith(t, map[string]string{"run_log.txt": gepaOpening + c.log, "run_log.json": "[" + c.trace + "]"})))
			equal(t, causesOf(s.Run()), c.causes)
			equal(t, s.Activity().Ending.Kind, c.end)
		})
	}
}

func TestOptimizeAnythingIsTheFolderAbove(t *testing.T) {
	dir := folderWith(t, map[string]string{
		"gepa_state/run_log.txt": gepaOpening,
		"evals/0.json":           `{"eval": 1, "score": 0.25}` + "\n",
		"progress_log.jsonl":     `{"step": 1, "score": 0.25}` + "\n",
		"summary.json":           `{"total_cost": 1.5, "budget": {"exhausted": true, "max_evals": 9}}`,
	})
	for _, path := range []string{dir, filepath.Join(dir, "gepa_state")} {
		w := load(t, path)
		s := onlyStart(t, w)
		equal(t, w.Runs[0].Path, dir)
		equal(t, s.Spent(), lineage.Cost{Dollars: 1.5, Priced: true, Scope: "the evaluator alone"})
		equal(t, s.Activity().Ending.Kind, lineage.Completed)
		equal(t, s.Settings().Get("max_evals").Float(), 9)
	}
}

func skyLog(messages ...string) string {
	const opening = "2026-03-02 09:00:00,000 - skydiscover.search.controller - DEBUG - "
	return opening + strings.Join(messages, "\n"+opening) + "\n"
}

func skyProgram(id, parent string, iteration int, rest string) string {
	return fmt.Sprintf(`{"id": %q, "solution": "code of %[1]s", "parent_id": %q, "iteration_found": %d, "timestamp": %d, %s}`, id, parent, iteration, 1772442000+iteration, rest)
}

func TestSkyDiscoverRejections(t *testing.T) {
	files := map[string]string{
		"checkpoints/checkpoint_3/programs/s.json": skyProgram("s", "", 0, `"metrics": {"combined_score": 0.5}`),
		"checkpoints/checkpoint_3/gepa_metadata.json": `{"rejection_history": [` +
			skyProgram("r", "s", 3, `"metrics": {"combined_score": 0.25}, "metadata": {"parent_metrics": {"combined_score": 0.5}}`) + `]}`,
	}
	check := func(rejected int) {
		t.Helper()
		s := onlyStart(t, load(t, folderWith(t, files)))
		equal(t, fmt.Sprint(s.Iteration(), s.Iterations(), s.Rejected()), fmt.Sprint(3, 3, rejected))
		last := s.Journals()[0].Rejections[rejected-1]
		equal(t, last.Cause, "0.25 against its parent's 0.5")
		record, err := last.Proposal.Source.Store.Load(last.Proposal)
		must(t, err)
		equal(t, record.Code, "code of r")
	}
	check(1)
	files["logs/gepa_native_20260302_090000.log"] = skyLog("Adding initial program to database", "Evaluated program s in 0.01s: combined_score=0.5000",
		"Iteration 1: REJECTED child (child_score=0.1000 <= parent_score=0.5000)", "Error in iteration 2: boom",
		"Iteration 3: REJECTED child (child_score=0.2500 <= parent_score=0.5000)")
	check(2)
}

func TestSkyDiscoverScoresAChildBeforeAnyCheckpoint(t *testing.T) {
	log := skyLog("Evaluated program 12345678-abcd in 0.01s: combined_score=0.7500", "Iteration 1: Program 12345678 (parent: seed) completed in 1.20s")
	equal(t, onlyStart(t, load(t, folderWith(t, map[string]string{"logs/adaevolve_20260302_090000.log": log}))).Best().Score, 0.75)
}

func TestSkyDiscoverCopyInAnEmptyIsland(t *testing.T) {
	s := onlyStart(t, load(t, folderWith(t, map[string]string{
		"checkpoints/checkpoint_1/programs/s.json": skyProgram("s", "", 0, `"metrics": {"combined_score": 0.5}, "metadata": {"island": 0}`),
		"checkpoints/checkpoint_1/programs/c.json": skyProgram("c", "s", 1, `"metrics": {"combined_score": 0.5}, "metadata": {"island": 3}`),
	})))
	equal(t, s.Iterations(), 0)
}

func TestAdaEvolveRanksAsItWasTold(t *testing.T) {
	for global, want := range map[string]string{
		`"fitness_proxy_key": "latency", "higher_is_better": {"latency": false}`:                              "quick",
		`"fitness_proxy_key": null, "pareto_objectives": ["latency"], "higher_is_better": {"latency": false}`: "quick",
		`"pareto_objectives": ["latency", "size"], "higher_is_better": {"latency": false}`:                    "quick",
		`"fitness_proxy_key": "latency", "higher_is_better": {}`:                                              "slow",
	} {
		const line = `{"iteration": %d, "timestamp": "2026-03-02T09:00:0%[1]d", "global": {%s}, ` +
			`"iteration_result": {"child_program": {"id": %q, "parent_id": "s", "metrics": {"latency": %d}}}}` + "\n"
		statistics := fmt.Sprintf(line, 1, global, "quick", 60) + fmt.Sprintf(line, 2, global, "slow", 90)
		w := load(t, folderWith(t, map[string]string{"adaevolve_iteration_stats_1.jsonl": statistics}))
		equal(t, onlyStart(t, w).Best().ID, want)
		w.Runs[0].Lineage.Rank(lineage.Ranking{Metric: "latency", Maximize: true})
		w.Runs[0].Lineage.Settle()
		equal(t, onlyStart(t, w).Best().ID, "slow")
	}
}

func TestTheBestAloneIsARun(t *testing.T) {
	for metrics, kind := range map[string]string{`"combined_score": 0.8`: "openevolve", `"combined_score": 0.8, "test_combined_score": 0.7`: "skydiscover"} {
		w := load(t, folderWith(t, map[string]string{
			"best/best_program.py":        "x = 1\n",
			"best/best_program_info.json": `{"id": "b", "parent_id": "a", "generation": 3, "iteration": 7, "metrics": {` + metrics + `}}`,
		}))
		equal(t, onlyStart(t, w).Best().Score, 0.8)
		equal(t, string(w.Runs[0].Kind), kind)
	}
}

func TestCausesInArtifacts(t *testing.T) {
	r := onlyLineage(t, map[string]string{
		"db/programs/s.json": programFile("s", "", 0, `{"combined_score": 0.5}`, ""),
		"db/programs/a.json": programFile("a", "s", 1, `{"combined_score": -Infinity}`, `, "artifacts_json": "{\"status\": \"lock busy\"}"`),
		"db/programs/b.json": programFile("b", "s", 2, `{"combined_score": 0}`, `, "artifacts_json": "{\"status\": \"done\"}"`),
		"db/programs/c.json": programFile("c", "s", 3, `{"combined_score": NaN, "fail_reason": "no output"}`, ""),
	})
	equal(t, causesOf(r), "1 lock busy; 1 no output")
}

func TestErrorOfALateStage(t *testing.T) {
	r := onlyLog(t, seedLines("s", "combined_score=0.5000", 5), "openevolve.evaluator ERROR| Error in stage 2 evaluation: boom",
		"Iteration 1: Program a (parent: s) completed in 1.0s", "Metrics: combined_score=0.9000, stage2_passed=0.0000")
	equal(t, causesOf(r), "1 evaluation crashed: boom")
}

func TestCheckpointSkippedAgainAfterAResume(t *testing.T) {
	r := onlyLineage(t, map[string]string{
		"logs/openevolve_1.log": launchLog(0, seedLines("s", "combined_score=0.5000", 9), childLines(2, "a", "s", "combined_score=0.6000"),
			"Saved checkpoint at iteration 2 to c", "Iteration 4 error: no diff"),
		"logs/openevolve_2.log": launchLog(5, "Resuming from checkpoint at iteration 3", "Iteration 4 error: no diff", childLines(5, "b", "a", "combined_score=0.7000")),
	})
	equal(t, r.Current().Activity().SkippedSave, 4)
	equal(t, r.Current().Resumed(), true)
}

func TestZeroedHDF5IsNamed(t *testing.T) {
	w := load(t, folderWith(t, map[string]string{"evolution_trace.hdf5": strings.Repeat("\x00", 4096) + "GCOL"}))
	if got := warnings(w); !strings.Contains(got, "evolution_trace.hdf5") || !strings.Contains(got, "zero bytes") {
		t.Errorf("got %q", got)
	}
}

func TestShinkaWithoutItsDatabase(t *testing.T) {
	skipped := load(t, folderWith(t, map[string]string{"meta_memory.json": "{}", "evolution_run.log": "begun\n"})).Skipped()
	if len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "database") {
		t.Errorf("got %v", skipped)
	}
}
