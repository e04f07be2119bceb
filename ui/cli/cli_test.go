package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	evolutionRun = "../../testdata/openevolve"
	sweepRuns    = "../../testdata/sweep"
	apolloRun    = "../../testdata/alphaapollo"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func command(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := Main("1.2.3", args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func decode[T any](t *testing.T, o outcome) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &value); err != nil || o.status != exitDone {
		t.Fatalf("status %d, %v:\n%s%s", o.status, err, o.stdout, o.stderr)
	}
	return value
}

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

const twoStarts = `{"iteration": 1, "timestamp": 10, "generation": 1, "parent_id": "s1", "child_id": "aa1", "parent_metrics": {"combined_score": 1, "cost": 5}, "child_metrics": {"combined_score": 4, "cost": 7}, "parent_code": "a\nb\n", "child_code": "a\nc\u001b[31m", "prompt": {"system": "S", "user": "U"}, "llm_response": "Swap b for c."}
{"iteration": 2, "timestamp": 20, "generation": 2, "parent_id": "aa1", "child_id": "aa2", "parent_metrics": {"combined_score": 4, "cost": 7}, "child_metrics": {"combined_score": 5, "cost": NaN}}
{"iteration": 1, "timestamp": 30, "generation": 1, "parent_id": "s2", "child_id": "bb1", "parent_metrics": {"combined_score": 1, "cost": 5}, "child_metrics": {"combined_score": 2, "cost": 3}, "llm_response": "c again"}
`

func TestStatusesAndMessages(t *testing.T) {
	trace := fileWith(t, "trace.jsonl", twoStarts)
	damaged := fileWith(t, "run.jsonl", `{"step": 1, "data": {"a": 1}}`+"\n{oops\n"+`{"step": 2, "data": {"a": 2}}`+"\n"+`{"step": 3`)
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"--version", 0, "evoscope 1.2.3"},
		{"--help", 0, "evoscope demo"},
		{"completion bash", 0, "__start_evoscope"},
		{"__complete show x y --part=", 0, "artifacts"},
		{"demo metrics", 0, "simulated"},
		{evolutionRun, 0, "no usable response"},
		{"summary " + damaged, 0, "run.jsonl:2: invalid JSON"},
		{"check " + evolutionRun, 0, "no problems in 1 run"},
		{"check " + damaged, 1, "run.jsonl:4: the last record is not whole"},
		{"no/such/run", 1, "no/such/run: no such file"},
		{"summary " + t.TempDir(), 1, "no run found"},
		{"summary cli.go", 1, "expected one JSON object of metrics a line"},
		{"sumary " + trace, 1, "did you mean 'evoscope summary'"},
		{"summary --step-key n " + fileWith(t, "flat.jsonl", `{"step": 1, "a": 2}`), 2, "--step-key n: no record"},
		{"summary", 2, "too few arguments"},
		{"summary " + trace + " --fly", 2, "unknown flag"},
		{"summary " + trace + " --start 3", 2, "has 2 starts"},
		{"summary " + trace + " --start 0", 2, "a number from 1, or all"},
		{"summary " + trace + " --score speed", 2, "choose from: combined_score, cost"},
		{"summary " + trace, 0, "start 2 of 2"},
		{"lineage " + sweepRuns, 2, "holds 6 runs"},
		{"lineage " + damaged, 2, "is a metric log"},
		{"lineage " + trace + " aa2", 0, "± b → c"},
		{"lineage " + apolloRun + " p2", 0, "crashed"},
		{"show " + trace + " aa", 2, "aa2"},
		{"show " + trace + " zz", 1, `no program is "zz"`},
		{"show " + trace + " @2", 1, "no program"},
		{"show " + trace + " @2 --start 1 --part prompt", 1, "include_prompts"},
		{"show " + trace + " s1 --part diff", 1, "no known parent"},
		{"show " + trace + " aa1 --part tail", 2, "choose from"},
		{"show " + apolloRun + " p0", 2, "p0-t0-b1-r3"},
		{"search " + trace + " absent", 1, "nothing matches"},
		{"search " + trace + " (", 2, "invalid pattern"},
		{"search " + trace + " c --in soul", 2, "cannot search in"},
		{"search " + apolloRun + " boxed --in artifacts", 0, "p0-t0-b0-r0 artifacts:"},
		{"plot " + sweepRuns, 0, "lr=0.0003"},
		{"plot " + sweepRuns + " --group lr", 0, "lr=0.0003"},
		{"summary " + sweepRuns, 0, " lr=0.0003 seed=1 "},
		{"summary " + fileWith(t, "gap.jsonl", `{"step": 1, "a": 5}`+"\n"+`{"step": 2, "a": null}`), 0, "5 at 1"},
		{"export transitions " + trace, 0, "1 step has no response on record"},
		{"plot " + sweepRuns + " --metric los", 1, "loss"},
		{"plot " + damaged + " --metric a --x a", 0, "a by a"},
		{"plot " + trace + " --start all", 0, "start 1 of 2"},
		{"completion tcsh", 2, "invalid argument"},
	} {
		if o := command("", strings.Fields(c.args)...); o.status != c.status || !strings.Contains(o.stdout+o.stderr, c.says) {
			t.Errorf("evoscope %s: status %d, want %d and %q:\n%s%s", c.args, o.status, c.status, c.says, o.stdout, o.stderr)
		}
	}
}

func TestSummaryOfAnEvolution(t *testing.T) {
	type best struct {
		ID        string
		Score     float64
		Iteration *int
		Ancestry  []string
	}
	type summary struct {
		Runs []struct {
			Programs    int
			ScoreMetric string `json:"score_metric"`
			Best        best
			Starts      []struct {
				Seed     string
				Programs int
				Best     best
			}
		}
	}
	trace := fileWith(t, "trace.jsonl", twoStarts)
	for flags, want := range map[string]struct {
		programs int
		score    float64
		ancestry string
	}{
		"": {2, 2, "s2 bb1"}, "--start 1": {3, 5, "s1 aa1 aa2"}, "--start all": {5, 5, "s1 aa1 aa2"},
		"--start 1 --score cost": {3, 7, "s1 aa1"}, "--start 1 --score cost --minimize": {3, 5, "s1"},
	} {
		run := decode[summary](t, command("", append([]string{"summary", "--json", trace}, strings.Fields(flags)...)...)).Runs[0]
		if run.Programs != want.programs || run.Best.Score != want.score || strings.Join(run.Best.Ancestry, " ") != want.ancestry {
			t.Errorf("%q: got %+v, want %+v", flags, run, want)
		}
		if len(run.Starts) != 2 || run.Starts[0].Seed != "s1" || run.Starts[1].Programs != 2 {
			t.Errorf("%q: starts are %+v", flags, run.Starts)
		}
	}
}

func TestSummaryOfALogFromStandardInput(t *testing.T) {
	type summary struct {
		Runs []struct {
			Steps, Writes int
			StepKey       string `json:"step_key"`
			Metrics       map[string]struct{ Count, Last, Min, Max float64 }
		}
	}
	const log = `{"n": 2, "loss": 5}` + "\n" + `{"n": 1, "loss": 9}` + "\n" + `{"n": 2, "loss": 3}` + "\n" + `{"n": 3, "loss": -Infinity}`
	run := decode[summary](t, command(log, "summary", "-", "--json", "--step-key", "n")).Runs[0]
	if loss := run.Metrics["loss"]; run.Steps != 3 || run.Writes != 4 || run.StepKey != "n" || loss.Count != 2 || loss.Last != 3 || loss.Min != 3 || loss.Max != 9 {
		t.Errorf("got %+v", run)
	}
}

func TestLineageGivesGainsAndShares(t *testing.T) {
	story := decode[struct {
		TotalGain float64 `json:"total_gain"`
		Steps     []struct {
			ID          string
			Gain, Share *float64
		}
	}](t, command("", "lineage", fileWith(t, "trace.jsonl", twoStarts), "--start", "1", "--json"))
	if s := story.Steps; story.TotalGain != 4 || len(s) != 3 || s[0].Gain != nil || *s[1].Gain != 3 || *s[1].Share != 0.75 || s[2].ID != "aa2" {
		t.Errorf("got %+v", story)
	}
}

func TestShowGivesExactBytesIntoAPipe(t *testing.T) {
	trace := fileWith(t, "trace.jsonl", twoStarts)
	for part, want := range map[string]string{
		"code": "a\nc\x1b[31m", "system": "S", "prompt": "U", "response": "Swap b for c.",
		"diff": "--- a/code\n+++ b/code\n@@ -1,2 +1,2 @@\n a\n-b\n+c\x1b[31m\n\\ No newline at end of file\n",
	} {
		if o := command("", "show", trace, "aa1", "--part", part); o.stdout != want {
			t.Errorf("--part %s: got %q, want %q", part, o.stdout, want)
		}
	}
}

func TestSearchIsEarliestFirstAcrossStarts(t *testing.T) {
	found := decode[struct{ Hits []struct{ ID, Part string } }](t, command("", "search", fileWith(t, "trace.jsonl", twoStarts), `\bc\b`, "--in", "response", "--json"))
	if want := []struct{ ID, Part string }{{"aa1", "response"}, {"bb1", "response"}}; !slices.Equal(found.Hits, want) {
		t.Errorf("got %v, want %v", found.Hits, want)
	}
}

func TestNoCommandPrintsASecretOrAnEscapeCode(t *testing.T) {
	odd := fileWith(t, "\x1b[2J.jsonl", `{"step": 1, "data": {"\u001b[2J\u009b": 1}}`+"\n\x1b[2J\n")
	for _, args := range [][]string{
		{"summary", apolloRun, sweepRuns, odd}, {"summary", apolloRun, sweepRuns, odd, "--json"}, {"check", odd}, {"plot", odd},
		{"lineage", apolloRun}, {"show", apolloRun, "p0-t0-b0-r1", "--part", "record"}, {"search", fileWith(t, "t.jsonl", twoStarts), "c"}, {"summary", odd + "\x1b"},
	} {
		o := command("", args...)
		if all := o.stdout + o.stderr; all == "" || strings.Contains(all, "sk-fake") || strings.ContainsAny(all, "\x1b\u009b") {
			t.Errorf("evoscope %q printed:\n%q", args, all)
		}
	}
}
