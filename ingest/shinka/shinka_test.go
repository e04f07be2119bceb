package shinka_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/model/lineage"
)

func TestOnlyACorrectProgramIsBest(t *testing.T) {
	w := newRun(t)
	w.add("good", "seed", 1, -2)
	w.add("crash", "seed", 2, 0)
	w.add("cheat", "seed", 3, 9)
	w.exec("UPDATE programs SET correct = 0 WHERE generation > 1")
	w.file("gen_2/results/correct.json", `{"correct": false, "error": "no such name\nmore"}`)
	w.set("cheat", "metadata", `{"stderr_log": "Traceback\nValueError: overlap\n"}`)
	r := loadRun(t, w.dir).Lineage
	equal(t, r.All.Best().ID, "good")
	equal(t, r.Program("crash").Failure(), "no such name")
	equal(t, r.Program("crash").Scored(), false)
	equal(t, r.Program("cheat").Score, 9)
	equal(t, r.Program("cheat").Outcome, lineage.EvaluationFailed)
	contains(t, r.Program("cheat").Failure(), "ValueError: overlap")

	w.exec("UPDATE programs SET correct = 0")
	equal(t, loadRun(t, w.dir).Lineage.All.Best(), nil)
}

func TestCopiesAreNoWork(t *testing.T) {
	w := newRun(t)
	w.add("a-copy", "", 0, -5)
	w.add("child", "a-copy", 1, -1)
	w.add("spawn", "", 1, -1)
	w.set("a-copy", "metadata", `{"_is_island_copy": true, "_original_program_id": "seed"}`)
	w.set("child", "metadata", `{"api_costs": 0.5, "embed_cost": null, "meta_cost": 0.25, "novelty_cost": NaN}`)
	w.set("spawn", "metadata", `{"api_costs": 0.5, "_is_island_copy": true, "_original_program_id": "seed",
		"_spawned_island": true, "_spawned_from_program_id": "child"}`)
	r := loadRun(t, w.dir).Lineage
	var path []string
	for _, p := range r.Program("spawn").Ancestry() {
		path = append(path, p.ID)
	}
	equal(t, strings.Join(path, " "), "seed a-copy child spawn")
	equal(t, r.All.Programs[0].ID, "seed")
	equal(t, r.All.Best().ID, "child")
	equal(t, r.All.Iterations(), 1)
	equal(t, r.Program("child").Detail().Cost.Dollars, 0.75)
	equal(t, r.Program("spawn").Detail().Cost.Priced, false)
}

func TestTextsOfARetriedCrossover(t *testing.T) {
	w := newRun(t)
	w.add("near", "seed", 1, -4)
	w.add("far", "seed", 2, -3)
	w.add("cross", "seed", 3, -1)
	w.set("near", "code", "a\n")
	w.set("far", "code", "a\n```\nb\n")
	w.set("cross", "archive_inspiration_ids", `["seed"]`)
	w.set("cross", "top_k_inspiration_ids", `["far", "seed"]`)
	w.set("cross", "text_feedback", "Closer.")
	w.set("cross", "public_metrics", `{"stats": {"spread": NaN, "size": 3}}`)
	w.set("cross", "private_metrics", `{"held_out": 2, "log": "`+strings.Repeat("long ", 50)+`"}`)
	w.set("cross", "metadata", `{"patch_type": "cross", "patch_attempt": 2, "patch_name": "blend", "patch_description": "Both.",
		"model_name": "local/big@http://host/v1", "meta_scratch_pad": "Try less.",
		"llm_result": {"msg": "That did not apply.", "content": "Here.", "thought": "Hm.", "system_msg": "Be good.", "input_tokens": 7,
		"new_msg_history": [{"content": [{"text": "Ask\n# Crossover Inspiration Programs\n`+"```cpp\\na\\n```\\nb\\n\\n```"+`\nMetrics"}]}]}}`)
	r := loadRun(t, w.dir).Lineage
	p := r.Program("cross")
	equal(t, fmt.Sprint(p.Detail().Links), "[{seed inspiration false} {far inspiration false} {far parent true}]")
	equal(t, p.Detail().Cost, lineage.Cost{Model: "big", InputTokens: 7})
	equal(t, p.Number("stats/size")+p.Number("private/held_out"), 5)
	texts := r.Texts(p)
	equal(t, strings.Join([]string{texts.Title, texts.Description, texts.Thinking, texts.System, texts.Response, texts.Prompt[:3]}, "|"),
		"blend|Both.|Hm.|Be good.|Here.|Ask")
	var artifacts []string
	for _, a := range texts.Artifacts {
		artifacts = append(artifacts, a.Name+": "+a.Text[:4])
	}
	equal(t, strings.Join(artifacts, "; "),
		"evaluator's feedback: Clos; private/log: long; complaint about the try before: That; scratchpad in force: Try ")
}

func TestFailedAttemptsAndEvolvedPrompts(t *testing.T) {
	w := newRun(t)
	w.exec(attemptsSchema)
	w.exec(fmt.Sprintf(`INSERT INTO attempt_log VALUES (1, 1, 'started', NULL, %d), (2, 1, 'failed',
		'{"failure_class": "patch_apply_failed", "failure_reason": "No match\nat all", "parent_id": "seed", "api_costs": 0.5}', %[1]d)`, began+1))
	w.file("gen_1/attempts/novelty_1/resample_1/patch_9/llm_response.txt", "first")
	w.file("gen_1/attempts/novelty_1/resample_1/patch_10/llm_response.txt", "last")
	openWriter(t, w.dir, "prompts.sqlite").exec(`PRAGMA journal_mode = WAL; CREATE TABLE system_prompts (metadata TEXT);
		INSERT INTO system_prompts VALUES ('{}'), ('{"llm": {"cost": 0.125}}')`)
	journal := loadRun(t, w.dir).Lineage.Current().Journals()[0]
	equal(t, journal.Overhead, 0.125)
	equal(t, len(journal.Failures), 1)
	failure := journal.Failures[0]
	equal(t, failure.Cause, "the patch did not apply: No match")
	equal(t, failure.Proposal.Parent, "seed")
	equal(t, failure.Proposal.Detail.Cost.Dollars, 0.5)
	record, err := failure.Proposal.Source.Store.Load(failure.Proposal)
	must(t, err)
	equal(t, record.Response, "last")
	equal(t, record.Artifacts[1].Text, "first")
}

func TestFailuresAreUnknownWithoutTheirTable(t *testing.T) {
	w := newRun(t)
	equal(t, loadRun(t, w.dir).Lineage.Current().Logged(), false)
	w.exec(attemptsSchema)
	equal(t, loadRun(t, w.dir).Lineage.Current().Logged(), true)
}

func logOf(messages ...string) string {
	var log strings.Builder
	for i, message := range messages {
		// The run's clock is two hours ahead of UTC.
		fmt.Fprintf(&log, "2026-03-02 11:00:%02d - shinka.core.async_runner - INFO - %s\n│ a table │\n", i, message)
	}
	return log.String()
}

func TestTheLatestLaunchDecides(t *testing.T) {
	first := []string{"ASYNC EVOLUTION RUN STARTED", "Target generations: 10", "Program seed added to DB - score: -5."}
	completed := lineage.Completed
	for name, c := range map[string]struct {
		then    []string
		ending  lineage.EndKind
		planned int
	}{
		"running":     {nil, lineage.NoEnd, 9},
		"completed":   {[]string{"ASYNC EVOLUTION COMPLETED"}, completed, 9},
		"older words": {[]string{"Evolution completed! 10 generations"}, completed, 9},
		"error":       {[]string{"Error in async evolution run: no key"}, lineage.Aborted, 9},
		"resumed":     {[]string{"ASYNC EVOLUTION COMPLETED", first[0], "Target generations: 20"}, lineage.NoEnd, 19},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRun(t)
			w.file("evolution_run.log", logOf(append(first[:3:3], c.then...)...))
			journal := loadRun(t, w.dir).Lineage.Current().Journals()[0]
			equal(t, journal.Ending.Kind, c.ending)
			equal(t, journal.Planned, c.planned)
			equal(t, journal.Latest, float64(began+2+len(c.then)))
		})
	}
}

func TestALogWithoutItsNewlines(t *testing.T) {
	w := newRun(t)
	const last = "2026-03-02 11:00:00 - shinka.core.async_runner - INFO - ASYNC EVOLUTION COMPLETED"
	w.file("evolution_run.log", last)
	equal(t, loadRun(t, w.dir).Lineage.Finished(), true)
	w.file("evolution_run.log", last+"\r"+last+"\r")
	contains(t, warnings(loadRun(t, w.dir)), "carriage return")
}

func TestPartsOfARunAreNoRuns(t *testing.T) {
	w := newRun(t)
	for _, name := range []string{"gen_1/results/log.jsonl", "best/results/log.jsonl", "meta/log.jsonl", "meta_memory.json"} {
		w.file(name, `{"step": 1, "loss": 2}`+"\n"+`{"step": 2, "loss": 1}`+"\n")
	}
	w.file("gen_1/results/table.csv", "name,colour\na,red\n")
	openWriter(t, w.dir, "other.db").exec("CREATE TABLE programs (name TEXT)")
	for _, path := range []string{w.dir, w.path, filepath.Join(w.dir, "gen_1"), filepath.Join(w.dir, "best")} {
		found := load(t, path)
		equal(t, len(found.Runs), 1)
		equal(t, found.Runs[0].Name(), filepath.Base(w.dir))
		equal(t, len(found.Warnings())+len(found.Skipped()), 0)
	}
}

func TestKnownByItsTables(t *testing.T) {
	w := newRun(t)
	w.close()
	w.file("gen_1/log.jsonl", `{"step": 1, "loss": 2}`+"\n")
	must(t, os.Rename(w.path, filepath.Join(w.dir, "renamed.db")))
	equal(t, loadRun(t, w.dir).Path, w.dir)

	other := openWriter(t, t.TempDir(), "programs.sqlite")
	other.exec("CREATE TABLE metadata_store (key TEXT); CREATE VIEW programs AS SELECT 1")
	equal(t, len(load(t, other.dir).Runs), 0)
}

func TestADamagedValueKeepsItsRow(t *testing.T) {
	w := newRun(t)
	w.add("child", "seed", 1, -1)
	w.set("child", "metadata", `{"api_costs": 0.5, "llm_result": {"content": "cut`)
	w.exec("UPDATE programs SET combined_score = NULL WHERE id = 'seed'")
	run := loadRun(t, w.dir)
	contains(t, warnings(run), `programs.sqlite:2: "metadata" of this row could be read only in part`)
	equal(t, run.Lineage.Program("child").Detail().Cost.Dollars, 0.5)
	equal(t, math.IsNaN(run.Lineage.Program("seed").Score), true)
}
