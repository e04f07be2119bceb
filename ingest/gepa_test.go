package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
	"evoscope/model"
	"evoscope/model/lineage"
)

func simulatedGEPA(t *testing.T, without ...string) string {
	dir := t.TempDir()
	simulate(t, simtest.GEPA, dir, 3, 30)
	for _, name := range without {
		must(t, os.RemoveAll(filepath.Join(dir, name)))
	}
	return dir
}

func onlyStart(t *testing.T, w *model.Workspace) *lineage.Start {
	t.Helper()
	if len(w.Runs) != 1 || w.Runs[0].Lineage == nil || len(w.Runs[0].Lineage.Starts) != 1 {
		t.Fatalf("want one run with one start, got:\n%s", describe(w, false))
	}
	return w.Runs[0].Lineage.Starts[0]
}

// family lists each program as "id<parent+other@iteration=score".
func family(s *lineage.Start) string {
	var programs []string
	for _, p := range s.Programs {
		parents := idOf(p.Parent)
		for _, other := range p.OtherParents() {
			parents += "+" + other.ID
		}
		programs = append(programs, fmt.Sprintf("%s<%s@%d=%v", p.ID, parents, p.Iteration, p.Score))
	}
	return strings.Join(programs, " ")
}

func TestGEPAFilesAgree(t *testing.T) {
	whole := onlyStart(t, load(t, simulatedGEPA(t)))
	equal(t, whole.Iterations(), 30)
	if !strings.Contains(family(whole), "+") || whole.Rejected() == 0 {
		t.Fatal("the run has no merge, or no rejection:", family(whole))
	}
	for name, without := range map[string][]string{
		"only the pickle": {"candidates.json", "run_log.json", "run_log.txt", "candidate_tree.html"},
		"no pickle":       {"gepa_state.bin"},
		"no log either":   {"gepa_state.bin", "run_log.txt"},
		"log and page":    {"gepa_state.bin", "candidates.json", "run_log.json"},
	} {
		t.Run(name, func(t *testing.T) {
			w := load(t, simulatedGEPA(t, without...))
			s := onlyStart(t, w)
			equal(t, family(s), family(whole))
			equal(t, s.Rejected(), whole.Rejected())
			equal(t, s.Best().Rounded, name == "no log either")
			equal(t, s.Run().Code(s.Best()).Text, whole.Run().Code(whole.Best()).Text)
			equal(t, warnings(w), "")
			equal(t, len(w.Skipped()), 0)
		})
	}
}

func TestGEPADamagedPickleFallsBack(t *testing.T) {
	dir := simulatedGEPA(t)
	path := filepath.Join(dir, "gepa_state.bin")
	want, state := family(onlyStart(t, load(t, dir))), read(t, path)
	for content, warning := range map[string]string{
		"":                   "the file is empty",
		state[:len(state)/2]: "the pickle is not whole",
		"\x80\x04].":         "does not hold a dict",
		"\x80\x04}.":         "not a GEPA state",
		"version 1\n":        "not a pickle",
	} {
		write(t, path, content)
		w := load(t, dir)
		equal(t, family(onlyStart(t, w)), want)
		if got := warnings(w); !strings.HasPrefix(got, "gepa_state.bin: ") || !strings.Contains(got, warning) {
			t.Errorf("got %q, want %q", got, warning)
		}
	}
}

func TestGEPAStateIsKnownByContent(t *testing.T) {
	dir, state := t.TempDir(), read(t, filepath.Join(simulatedGEPA(t), "gepa_state.bin"))
	write(t, filepath.Join(dir, "weights.bin"), "\x80\x04}\x8c\x01aK\x01s.")
	write(t, filepath.Join(dir, "kept.bin"), state[:len(state)-100])
	w := load(t, dir)
	s := onlyStart(t, w)
	equal(t, filepath.Base(w.Runs[0].Path), "kept.bin")
	equal(t, s.Best().Score, onlyStart(t, load(t, simulatedGEPA(t))).Best().Score)
	equal(t, s.Best().Iteration, lineage.Unknown)
}

const gepaLog = `Iteration 0: Base program full valset score: 0.25 over 2 / 2 examples
Iteration 1: Selected program 0 score: 0.25
Iteration 1: Proposed new text for ask: Be brief.
Iteration 7: is only a line of this prompt.
Iteration 1: New subsample score 0.0 is not better than old score 1.0, skipping
Iteration 2: Selected program 0 score: 0.25
Iteration 2: Exception during reflection/proposal: no such model
Iteration 3: Selected program 0 score: 0.25
Iteration 3: Valset score for new program: 1.0 (coverage 2 / 2)
Iteration 3: New program candidate index: 1
Loading gepa state from run dir
Iteration 2: Base program full valset score: 0.25 over 2 / 2 examples
Iteration 3: Selected program 0 score: 0.25
Iteration 3: Valset score for new program: 0.5 (coverage 2 / 2)
Iteration 3: Individual valset scores for new program: {'a': np.float64(1.0), 'b': False}
Iteration 3: New program candidate index: 1
`

func TestGEPALog(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "run_log.txt"), strings.ReplaceAll(gepaLog, "\n", ending))
		s := onlyStart(t, load(t, dir))
		equal(t, family(s), "0<-@0=0.25 1<0@3=0.5")
		equal(t, fmt.Sprint(s.Best().Detail().Examples), "[{a 1 false} {b 0 false}]")
		journal := s.Journals()[0]
		equal(t, journal.Failures[0].Cause, "no such model")
		rejected := journal.Rejections[0].Proposal
		record, err := rejected.Source.Store.Load(rejected)
		must(t, err)
		equal(t, record.Code, "Be brief.\nIteration 7: is only a line of this prompt.")
	}
}

func TestGEPASeveralProposalsInAnIteration(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "run_log.json"), `[
	{"i": 0, "selected_program_candidate": 0, "subsample_scores": [0], "new_subsample_scores": [1], "new_program_idx": "1"},
	{"i": 1, "selected_program_candidate": 0, "new_program_indices": [2], "tasks": [
		{"parent_idx": 0, "subsample_scores": [1], "new_subsample_scores": [0]},
		{"parent_idx": 1, "subsample_scores": [0], "new_subsample_scores": [1]},
		{"parent_idx": 1}]},
	{"i": 2, "selected_program_candidate": 2, "subsample_scores": [1]}]`)
	s := onlyStart(t, load(t, dir))
	equal(t, s.Run().Program("2").Parent.ID, "1")
	equal(t, s.Rejected(), 1)
	equal(t, s.Iteration(), 3)
	equal(t, s.Logged(), false)
	equal(t, s.Journals()[0].Rejections[0].Proposal.Parent, "0")
}

func TestGEPAIsFollowed(t *testing.T) {
	dir := t.TempDir()
	experiment, err := simtest.GEPA(dir, sim.Options{Seed: 3})
	must(t, err)
	f := followWith(t, Options{Poll: never}, realEvents, dir)
	for range 12 {
		must(t, experiment.Step())
		f.awaitLike(load(t, dir))
	}
	equal(t, onlyStart(t, f.Workspace).Iterations(), 12)
}
