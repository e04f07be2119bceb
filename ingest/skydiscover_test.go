package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
	"evoscope/model/lineage"
)

func simulatedSkyDiscover(t *testing.T, without ...string) string {
	dir := t.TempDir()
	simulate(t, simtest.SkyDiscover, dir, 3, 25)
	for _, pattern := range without {
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		must(t, err)
		for _, path := range paths {
			must(t, os.RemoveAll(path))
		}
	}
	return dir
}

func TestSkyDiscoverSourcesAreJoined(t *testing.T) {
	best := onlyStart(t, load(t, simulatedSkyDiscover(t))).Best()
	for name, without := range map[string][]string{
		"all":             nil,
		"no statistics":   {"*.jsonl"},
		"no log":          {"logs"},
		"no checkpoints":  {"checkpoints", "best"},
		"only statistics": {"checkpoints", "best", "logs"},
	} {
		t.Run(name, func(t *testing.T) {
			w := load(t, simulatedSkyDiscover(t, without...))
			s := onlyStart(t, w)
			equal(t, w.Runs[0].Kind, "skydiscover")
			equal(t, s.Iterations(), 25)
			equal(t, s.Failed(), 3)
			equal(t, s.Journals()[0].Failures[0].Cause, "the response has no code")
			if name != "no statistics" {
				equal(t, s.Journals()[0].Failures[1].Proposal.Island, 1)
			}
			equal(t, s.Best().ID, best.ID)
			equal(t, s.Best().Score, best.Score)
			equal(t, s.Best().Detail().Cost.ModelSeconds, 1.25)
			equal(t, idOf(s.Seed), best.Start.Seed.ID)
			equal(t, warnings(w), "")
			equal(t, len(w.Skipped()), 0)
		})
	}
}

func TestSkyDiscoverCheckpoints(t *testing.T) {
	dir := t.TempDir()
	simulate(t, simtest.SkyDiscover, dir, 3, 6)
	statistics, _ := filepath.Glob(filepath.Join(dir, "*.jsonl")) // the pattern is well formed
	must(t, os.Remove(statistics[0]))
	s := onlyStart(t, load(t, dir))
	seedCopy := s.Programs[1]
	equal(t, fmt.Sprint(seedCopy.Migrant, seedCopy.Island, seedCopy.Parent == s.Seed), "true 1 true")
	equal(t, fmt.Sprint(s.Run().MetricNames()), "[combined_score]")
	change := s.Run().Change(s.Best())
	equal(t, change.Verdict(), "1 of 1 edit applied")
	equal(t, s.Best().Island, (s.Best().Iteration-1)%2)
	equal(t, s.Best().Detail().Links[0].Role, lineage.Inspiration)
}

func TestSkyDiscoverLog(t *testing.T) {
	const own = "2026-03-02 09:00:00,000 - skydiscover.search.controller - "
	dir := t.TempDir()
	write(t, filepath.Join(dir, "logs", "evox_20260302_090000.log"), strings.Join([]string{
		own + "INFO - Iteration 2: Program child (parent: seed) completed in 1.20s (llm: 1.10s, eval: 0.10s)",
		"2026-03-02 09:00:00,000 - openai._base_client - DEBUG - Metrics: combined_score=0.9000",
		own + "INFO - Metrics: combined_score=0.5000",
		own + "WARNING - Iteration 3 failed (used 3 attempts): bad syntax in '/tmp/tmpab_12xyz.py'",
		own + "INFO - Signal 15 received, shutting down...",
		own + "INFO - Discovery completed. Best: combined_score=0.5000\n",
	}, "\n"))
	write(t, filepath.Join(dir, "search", "iteration_1", "metadata.json"), `{"iteration": 1, "combined_score": 3}`+"\n")
	s := onlyStart(t, load(t, dir))
	equal(t, family(s), "seed<-@-1=NaN child<seed@2=0.5")
	equal(t, idOf(s.Seed), "seed")
	equal(t, s.Causes()[0].Text, "bad syntax in 'program.py'")
	equal(t, s.Journals()[0].Ending.Kind, lineage.Signalled)
}

func TestSkyDiscoverResumeWithFailuresOfBothKinds(t *testing.T) {
	const first = "2026-03-02 09:00:00,000 - skydiscover.search.controller - "
	const second = "2026-03-02 10:00:00,000 - skydiscover.search.controller - "
	dir := t.TempDir()
	write(t, filepath.Join(dir, "logs", "evox_20260302_090000.log"), strings.Join([]string{
		first + "INFO - Iteration 1: Program one (parent: seed) completed in 1.20s (llm: 1.10s, eval: 0.10s)",
		first + "WARNING - Iteration 2 failed (used 3 attempts): Evaluator failed after 3 attempts: NameError('x')",
		first + "WARNING - Iteration 5 failed (used 3 attempts): No valid diffs found in response\n",
	}, "\n"))
	write(t, filepath.Join(dir, "logs", "evox_20260302_100000.log"), strings.Join([]string{
		second + "INFO - Resuming from iteration 8",
		second + "INFO - Iteration 8: Program two (parent: one) completed in 1.20s (llm: 1.10s, eval: 0.10s)",
		second + "WARNING - Iteration 9: All 1 attempts failed: Eval failure: NameError('x')",
		second + "INFO - Discovery early stopping. Best: combined_score=0.5000\n",
	}, "\n"))
	s := onlyStart(t, load(t, dir))
	counts := map[string]int{}
	for _, share := range s.Breakdown() {
		counts[share.Name] = share.Count
	}
	equal(t, counts["evaluation failed"], 2)
	equal(t, counts["no usable response"], 1)
	equal(t, s.Causes()[0].Text, "NameError('x')")
	equal(t, s.Causes()[0].Count, 2)
	equal(t, s.Resumed(), true)
	equal(t, s.Journals()[1].Ending.Reason, "early stopping")
}

func TestSkyDiscoverDepthAndMerges(t *testing.T) {
	dir := t.TempDir()
	for i, rest := range []string{
		`"parent_id": null`,
		`"parent_id": "0"`,
		`"parent_id": "1", "other_context_ids": ["0"], "metadata": {"merge_score_b": 0}`,
		`"parent_id": null`, // written from scratch, as the first was
	} {
		record := fmt.Sprintf(`{"id": "%d", "solution": "x = %[1]d", "generation": 0, "iteration_found": %[1]d, "timestamp": 10%[1]d, "metrics": {"combined_score": %[1]d}, %s}`, i, rest)
		write(t, filepath.Join(dir, "checkpoints", "checkpoint_3", "programs", fmt.Sprint(i, ".json")), record)
	}
	s := onlyStart(t, load(t, dir))
	equal(t, family(s), "0<-@0=0 1<0@1=1 2<1+0@2=2 3<-@3=3")
	equal(t, s.Run().Program("2").Generation, 2)
}

func TestSkyDiscoverIsFollowed(t *testing.T) {
	dir := t.TempDir()
	experiment, err := simtest.SkyDiscover(dir, sim.Options{Seed: 3, Steps: 12})
	must(t, err)
	f := followWith(t, Options{Poll: never}, realEvents, dir)
	for !experiment.Done() {
		must(t, experiment.Step())
		f.awaitLike(load(t, dir))
	}
	equal(t, onlyStart(t, f.Workspace).Iterations(), 12)
}
