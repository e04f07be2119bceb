package ingest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"evoscope/ingest/sim"
	"evoscope/model"
	"evoscope/model/secret"
)

func utf16Of(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // the text is valid
	return encoded
}

func indented(text string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(text), "", "  ") // the text is valid
	return out.String()
}

func listed(text string) string {
	return "[" + strings.ReplaceAll(strings.TrimSpace(text), "\n", ", ") + "]"
}

// encodings are ways to save any file that must not change what is read.
var encodings = map[string]func(string) string{
	"BOM":              func(s string) string { return "\ufeff" + s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"UTF-16":           func(s string) string { return utf16Of(strings.ReplaceAll(s, "\n", "\r\n"), unicode.LittleEndian) },
	"UTF-16BE":         func(s string) string { return utf16Of(s, unicode.BigEndian) },
	"blank lines":      func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"gzip":             member,
	"gzip of UTF-16":   func(s string) string { return member(utf16Of(s, unicode.LittleEndian)) },
}

func TestEncodingsChangeNothing(t *testing.T) {
	spans := regexp.MustCompile(`(?m)^spans .*$`)
	dir := t.TempDir()
	simulate(t, sim.OpenEvolve, filepath.Join(dir, "search"), 1, 20)
	simulate(t, sim.Sweep, filepath.Join(dir, "sweep"), 1, 3)
	simulate(t, sim.AlphaApollo, filepath.Join(dir, "study"), 1, 1)
	want := spans.ReplaceAllString(describe(load(t, dir), true), "")
	for name, encode := range encodings {
		t.Run(name, func(t *testing.T) {
			other := t.TempDir()
			for _, file := range filesIn(t, dir) {
				write(t, filepath.Join(other, file), encode(read(t, filepath.Join(dir, file))))
			}
			got := strings.ReplaceAll(describe(load(t, other), true), other, dir)
			equal(t, difference(spans.ReplaceAllString(got, ""), want), "")
		})
	}
}

func TestMetricLogs(t *testing.T) {
	const clean, unstepped = "1:3 2:6", `{"loss": 3}` + "\n" + `{"loss": 6}` + "\n"
	for name, c := range map[string]struct{ text, curve, warnings string }{
		"array":                    {listed(steps(1, 2, 3)), clean, ""},
		"indented array":           {indented(listed(steps(1, 2, 3))), clean, ""},
		"indented records":         {indented(steps(1, 1, 3)) + indented(steps(2, 2, 3)), clean, ""},
		"no step":                  {unstepped, clean, ""},
		"array with no step":       {listed(unstepped), clean, ""},
		"indented, with no step":   {indented(listed(unstepped)), clean, ""},
		"odd steps and numbers":    {`{"step": 1.0, "data": {"loss": "3"}}` + "\n" + `{"data": {"loss": [6e0]}, "step": "2"}`, clean, ""},
		"first step key present":   {`{"epoch": 9, "global_step": 1, "loss": 3}` + "\n" + `{"epoch": 9, "global_step": 2, "loss": 6}`, clean, ""},
		"late and repeated steps":  {steps(2, 2, 1) + steps(1, 2, 3), clean, ""},
		"step inside data":         {`{"step": 1, "data": {"step": 7, "loss": 3}}`, "1:3", ""},
		"null and non-finite":      {`{"step": 1, "loss": null}` + "\n" + `{"step": 2, "loss": -Infinity}`, "1:NaN 2:-Inf", ""},
		"invalid UTF-8":            {`{"step": 1, "data": {"` + "\xff" + `": "` + "\xc3" + `", "loss": 3}}`, "1:3", ""},
		"text above":               {"Starting up\n" + steps(1, 2, 3), clean, "run.jsonl:1: expected a JSON object on this line"},
		"cut array":                {listed(steps(1, 3, 3))[:90], clean, "run.jsonl:1: the last record is not whole: it was cut, or is still being written"},
		"bad step":                 {steps(1, 2, 3) + `{"step": NaN, "data": {"loss": 1}}`, clean, "run.jsonl:3: the step is not a finite number below 2^53"},
		"no data":                  {steps(1, 2, 3) + `{"step": 3, "data": 1}`, clean, `run.jsonl:3: the record has no "data" object`},
		"hole between two records": {steps(1, 2, 3) + `{"step": 3, "data": {"loss": 9, "a` + "\x00\x00" + `b": 1}}` + "\n", clean, "run.jsonl:3: the line has NUL bytes where data should be"},
	} {
		t.Run(name, func(t *testing.T) {
			w := load(t, filepath.Dir(write(t, filepath.Join(t.TempDir(), "run.jsonl"), c.text)))
			equal(t, curve(w), c.curve)
			equal(t, warnings(w), c.warnings)
		})
	}
}

func TestStepKeyOption(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "run.jsonl"), `{"step": 1, "tokens": 512, "loss": 3}`+"\n"+`{"step": 2, "loss": 2}`)
	w := loadWith(t, Options{StepKey: "tokens"}, path)
	equal(t, curve(w), "512:3")
	equal(t, w.Runs[0].Log.StepKey, "tokens")
	equal(t, warnings(w), `run.jsonl:2: the record has no "tokens"; if the step is another field, name it with --step-key`)
}

func TestTraceAsOneDocument(t *testing.T) {
	dir := t.TempDir()
	lines := read(t, "../testdata/openevolve/evolution_trace.jsonl")
	lines = strings.ReplaceAll(lines, "NaN", "null")
	want := describe(load(t, filepath.Dir(write(t, filepath.Join(dir, "evolution_trace.json"), lines))), true)
	write(t, filepath.Join(dir, "evolution_trace.json"), indented(`{"metadata": {"total": 1}, "traces": `+listed(lines)+`}`))
	equal(t, difference(describe(load(t, dir), true), want), "")
}

func TestOddPrograms(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a":     `{"id": "a", "parent_id": "b", "metrics": {"combined_score": "0.5"}}`,
		"b":     `{"id": "b", "parent_id": "a", "metrics": null}`,
		"twin":  `{"id": "a", "parent_id": "b", "metrics": {"combined_score": 0.5}}`,
		"typed": `{"id": 7, "generation": [], "code": "x\t\u001b[2J"}`,
		"noid":  `{"code": ""}`,
		"holed": `{"id": "holed", "code": "a` + "\x00" + `b"}`,
		"empty": ``,
	} {
		write(t, filepath.Join(dir, "db", "programs", name+".json"), text)
	}
	write(t, filepath.Join(dir, "evolution_trace.hdf5"), "\x89HDF\r\n")
	w := load(t, dir)
	r := w.Runs[0].Lineage
	equal(t, len(r.All.Programs), 3)
	equal(t, r.Program("a").Score, 0.5)
	equal(t, len(r.Program("a").Ancestry()) <= 2, true)
	equal(t, r.Code(r.Program("7")).Text, "x\t\x1b[2J")
	for _, want := range []string{
		"empty.json:1: the file is not whole", "holed.json:1: the file is not whole", `noid.json:1: expected a program`,
		`typed.json:1: "generation" is not a whole number`, "the HDF5 file is not whole",
	} {
		if !strings.Contains(warnings(w), want) {
			t.Errorf("no %q in:\n%s", want, warnings(w))
		}
	}
}

func TestProblemOutcomesAndSecrets(t *testing.T) {
	const key = "sk-fake-0123456789"
	dir := t.TempDir()
	write(t, filepath.Join(dir, "model", "test_2", "problem_results", "p.json"), indented(`{"problem_index": 4, "ground_truth": 12,
"full_config": {"policy": {"api_key": "`+key+`"}, "branches": [{"branch_id": "x"}, {"branch_id": "y"}]},
"branch_results": [{"branch_id": "y", "success": false, "error": "bad key `+key+`"}],
"step_outputs": [
 {"role": "policy", "branch_id": "x", "evolving_round": 0, "policy_answer": "11", "policy_answer_correct": false,
  "observation": {"text": ["use `+key+`"]}, "policy_actions": ["<answer>11</answer>"]},
 {"role": "verifier_aggregation", "branch_id": "x", "evolving_round": 0, "majority_judgment": 1, "judgment_counts": {"1": 2, "0": 1}},
 {"role": "policy", "branch_id": "x", "evolving_round": 1, "policy_answer": "12", "policy_answer_correct": true},
 {"branch_id": "x", "evolving_round": 2}]}`))
	w := load(t, dir)
	equal(t, w.Runs[0].Path, filepath.Join(dir, "model"))
	equal(t, warnings(w), `p.json:1: a step has no "role" or no "evolving_round", and was left out`)
	problem := w.Runs[0].Study.Problems[0]
	first, second := problem.Attempts()[0], problem.Attempts()[1]
	equal(t, fmt.Sprintln(first.ID(), first.Judgement(), first.Accepts, first.Rejects, second.Fixed()), "p4-t2-b0-r0 false accept 2 1 true\n")
	equal(t, problem.Branches[1].Error, "bad key "+secret.Mask)
	transcript, err := first.Transcript()
	must(t, err)
	equal(t, transcript.Prompt(), "use "+secret.Mask)
	equal(t, strings.Contains(problem.Config.String()+transcript.Raw.String(), key), false)
}

func TestWorkloadsAreReadAsWritten(t *testing.T) {
	for kind, n := range map[string]int{"metrics": 8000, "metrics-random": 500, "runs": 1, "trace": 100, "trace-deep": 600, "checkpoints": 150} {
		t.Run(kind, func(t *testing.T) {
			dir := t.TempDir()
			want, err := sim.Workload(kind, dir, n)
			must(t, err)
			w := load(t, dir)
			equal(t, factsOf(w), want)
			equal(t, warnings(w), "")
		})
	}
}

func factsOf(w *model.Workspace) (facts sim.Facts) {
	for _, run := range w.Runs {
		switch {
		case run.Log != nil:
			facts.Steps += run.Log.Steps().Len()
		case run.Study != nil:
			facts.Attempts += len(run.Study.Attempts())
		default:
			all := run.Lineage.All
			facts.Programs, facts.BestID, facts.BestScore = len(all.Programs), all.Best().ID, all.Best().Score
		}
	}
	return facts
}
