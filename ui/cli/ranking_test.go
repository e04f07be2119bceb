package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sweepFolder is a folder of jobs, each with a log and its settings.
type sweepFolder struct {
	*testing.T
	dir string
}

func newSweep(t *testing.T) sweepFolder { return sweepFolder{t, t.TempDir()} }

func (s sweepFolder) write(path, content string) {
	s.Helper()
	path = filepath.Join(s.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.Fatal(err)
	}
}

// add writes a job with some steps, of which record gives the metrics.
func (s sweepFolder) add(job, config string, steps int, record func(step int) string) {
	s.Helper()
	var log strings.Builder
	for step := 1; step <= steps; step++ {
		fmt.Fprintf(&log, `{"step": %d, %s}`+"\n", step, record(step))
	}
	s.write(job+"/metrics.jsonl", log.String())
	s.write(job+"/config.json", "{"+config+"}")
}

// rising is a reward that ends at a value after ten steps.
func rising(end float64) func(int) string {
	return func(step int) string { return fmt.Sprintf(`"reward": %v`, end*float64(step)/10) }
}

type sweepJSONOutput struct {
	Runs   []struct{ Label string }
	Groups []struct {
		Label    string
		Runs     int
		Value    float64
		Diverged bool
	}
	Verdicts []struct {
		Task, Winner, Uneven, Text string
		Margin                     float64
		Clear                      *bool
	}
}

func (s sweepFolder) summary(flags ...string) sweepJSONOutput {
	s.Helper()
	return decode[sweepJSONOutput](s.T, command("", append([]string{"summary", "--json", s.dir}, flags...)...))
}

// says checks the output of a command on the folder.
func (s sweepFolder) says(args string, wants ...string) string {
	s.Helper()
	out := command("", append(strings.Fields(args), s.dir)...)
	for _, want := range wants {
		if !strings.Contains(out.stdout+out.stderr, want) {
			s.Errorf("%s does not say %q:\n%s%s", args, want, out.stdout, out.stderr)
		}
	}
	return out.stdout
}

func TestSweepsAreRanked(t *testing.T) {
	s := newSweep(t)
	for lr, values := range map[string]string{"1": "9 1 5", "2": "9 4 3 8", "3": "9 0 NaN"} {
		for seed := range 2 {
			job, values := fmt.Sprint("job", lr, seed), strings.Fields(values)
			s.add(job, fmt.Sprintf(`"lr": %s, "seed": %d, "log_dir": %q`, lr, seed, job), len(values), func(step int) string { return `"eval_wer": ` + values[step-1] })
		}
	}
	for flags, want := range map[string]string{
		"":              "[{lr=1 2 5 false} {lr=2 2 8 false} {lr=3 2 0 true}]",
		"--maximize":    "[{lr=2 2 8 false} {lr=1 2 5 false} {lr=3 2 0 true}]",
		"--rank best":   "[{lr=1 2 1 false} {lr=2 2 3 false} {lr=3 2 0 true}]",
		"--rank common": "[{lr=2 2 3 false} {lr=1 2 5 false} {lr=3 2 0 true}]",
	} {
		if got := fmt.Sprint(s.summary(strings.Fields(flags)...).Groups); got != want {
			t.Errorf("with %q: got %v, want %s", flags, got, want)
		}
	}
	s.says("report --format markdown", "lr=3 would lead with 0, but 2 of its 2 runs diverged", "divergence decided the order")
}

func TestOneNoisyLastPointDoesNotRank(t *testing.T) {
	s := newSweep(t)
	for job, values := range map[string][2]int{"steady": {10, 10}, "lucky": {5, 20}} {
		s.add(job, "", 100, func(step int) string { return fmt.Sprint(`"reward": `, values[step/100]) })
	}
	if got := fmt.Sprint(s.summary().Groups, s.summary("--rank", "last").Groups[0]); got != "[{steady 1 10 false} {lucky 1 6.5 false}] {lucky 1 20 false}" {
		t.Error(got)
	}
}

func TestAnAbortedLaunchIsNoSeed(t *testing.T) {
	s := newSweep(t)
	s.add("run9", `"lr": 1, "seed": 0`, 2, rising(100))
	for seed := range 3 {
		s.add(fmt.Sprint("run1", seed), fmt.Sprint(`"lr": 1, "seed": `, seed), 10, rising(float64(99+seed)))
		s.add(fmt.Sprint("run2", seed), fmt.Sprint(`"lr": 2, "seed": `, seed), 10, rising(float64(89+seed)))
	}
	if got := fmt.Sprint(s.summary().Groups); got != "[{lr=1 3 100 false} {lr=2 3 90 false}]" {
		t.Error(got)
	}
	const verdict = "lr=1 leads lr=2 by 10 (100 to 90, 3 seeds each): beyond the seeds' noise"
	for _, args := range []string{"summary", "plot", "report --format markdown"} {
		s.says(args, verdict, "is left out of lr=1", "at step 2 of 10")
	}
}

func TestACrashedRunDoesNotWin(t *testing.T) {
	s := newSweep(t)
	for trial, loss := range map[string]int{"sound": 5, "crashed": 1} {
		var log strings.Builder
		for i := 1; i <= 3; i++ {
			fmt.Fprintf(&log, `{"training_iteration": %d, "trial_id": %q, "done": false, "loss": %d}`+"\n", i, trial, loss)
		}
		s.write(trial+"/result.json", log.String())
	}
	s.write("crashed/error.txt", "Failure # 1\nValueError: no\n")
	s.says("summary", "sound leads with 5", "crashed would lead with 1, but it crashed")
}

func TestEachTaskHasItsOwnVerdictAndChart(t *testing.T) {
	s := newSweep(t)
	for job, end := range map[string]float64{"Ant-a": 900, "Ant-b": 800, "Hop-a": 20, "Hop-b": 10, "Fly-a": 1, "Fly-b": 2} {
		s.add(job, fmt.Sprintf(`"env_id": %q, "algo": %q`, job[:3], job[4:]), 10, rising(end))
	}
	var got []string
	for _, v := range s.summary().Verdicts {
		got = append(got, fmt.Sprint(v.Task, " ", v.Winner, " ", v.Margin, " ", v.Clear))
	}
	if want := "Ant algo=a 100 <nil>; Fly algo=b 1 <nil>; Hop algo=a 10 <nil>"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	s.says("summary", "algo=a leads on 2 of 3 tasks; algo=b on 1")
	s.says("plot", "Ant: reward by step", "Fly: reward by step", "Hop: reward by step")
	if charts := strings.Count(s.says("report"), "<figure>"); charts != 3 {
		t.Errorf("the report has %d charts", charts)
	}
}

func TestUnequalSpendIsSaid(t *testing.T) {
	s := newSweep(t)
	for batch, gain := range map[int]int{8: 12, 1: 10} {
		s.add(fmt.Sprint("batch", batch), fmt.Sprint(`"batch": `, batch), 10, func(step int) string {
			return fmt.Sprintf(`"reward": %d, "env_steps": %d`, gain*step, batch*step)
		})
	}
	if v := s.summary().Verdicts[0]; v.Winner != "batch=8" || v.Uneven != "env_steps" || !strings.Contains(v.Text, "At 10, batch=1 leads instead, 100 to 12") {
		t.Errorf("%+v", v)
	}
	for _, flags := range []string{"--x samples", "--x env_steps --rank common"} {
		if got := s.summary(strings.Fields(flags)...); fmt.Sprint(got.Groups) != "[{batch=1 1 100 false} {batch=8 1 12 false}]" || got.Verdicts[0].Uneven != "" {
			t.Errorf("with %s: %+v", flags, got)
		}
	}
	s.says("summary --x dollars", "there are: steps", "env_steps")
}

func TestRunsAreChosenAndExported(t *testing.T) {
	s := newSweep(t)
	for i, lr := range []string{"0.0001", "0.00012", "1e-3", "0.01"} {
		config := fmt.Sprintf(`"optimizer": {"lr": %s, "kind": %q}, "api_key": "sk-0123456789abcdefghijklmn"`, lr, []string{"Adam", "SGD"}[i%2])
		s.add(fmt.Sprint("run", i), config, 1, func(int) string { return fmt.Sprintf(`"val/accuracy": 0.%d`, 6+i) })
	}
	for where, want := range map[string]int{"lr>0.0005 accuracy>0.8": 1, "lr=0.001": 1, "lr=0.0001": 1, "kind=adam": 2, "!run0 kind != SGD": 1, "score<0.75": 2} {
		if got := len(s.summary("--where", where).Runs); got != want {
			t.Errorf("%d runs pass %s, want %d", got, where, want)
		}
	}
	s.says("summary --where depth>1", `"depth" is not a setting or a metric`, "optimizer.lr")
	s.says("summary --where lr>1", "no run matches")
	s.says("summary --group depth", "choose from none, optimizer.kind, optimizer.lr")
	s.says("export runs --where lr>0.005", `"config":{"optimizer":{"lr":0.01,`, `"metrics":{"val/accuracy":0.9}`)
	if table := s.says("export runs --format csv", ",config/optimizer/lr,", ",metrics/val/accuracy"); strings.Contains(table, "sk-0123") {
		t.Errorf("a key is in the table:\n%s", table)
	}
}

func TestAReportLeadsToEachRunsChapter(t *testing.T) {
	s := newSweep(t)
	for _, name := range []string{"a", "b"} {
		if err := os.CopyFS(filepath.Join(s.dir, name), os.DirFS(evolutionRun)); err != nil {
			t.Fatal(err)
		}
	}
	s.says("report", `<a href="#chapter-2">b</a>`, `<article id="chapter-2">`, `<span class="s1">━ </span>b`)
}

// addEvolution writes a run of two children, whose scores rise to an end, under a system prompt.
func (s sweepFolder) addEvolution(folder, system, metric string, end float64) {
	var trace strings.Builder
	for i := 1; i <= 2; i++ {
		fmt.Fprintf(&trace, `{"iteration": %d, "timestamp": %[1]d, "generation": %[1]d, "parent_id": "p%d", "child_id": "p%[1]d", `, i, i-1)
		fmt.Fprintf(&trace, `"parent_metrics": {"combined_score": %v}, "child_metrics": {"combined_score": %v, %q: 1}, `, end*float64(i-1)/2, end*float64(i)/2, metric)
		fmt.Fprintf(&trace, `"prompt": {"system": %q, "user": "U"}, "llm_response": "R"}`+"\n", system)
	}
	s.write(folder+"/evolution_trace.jsonl", trace.String())
}

func TestEvolutionRunsTakeSettingsFromAFileAndTheirPrompt(t *testing.T) {
	s := newSweep(t)
	for i := range 6 {
		folder := fmt.Sprint("run", i)
		s.addEvolution(folder, []string{"Be careful.", "Be careful.", "Be bold."}[i/2], "size", float64(i/2+1))
		s.write(folder+"/config.yaml", fmt.Sprintf("random_seed: %d\nllm:\n  temperature: %d\n  api_key: sk-0123456789abcdefghijklmn\n", i, min(i/2, 1)))
	}
	want := "[{temperature=1 system-prompt=#2 2 3 false} {temperature=1 system-prompt=#1 2 2 false} {temperature=0 system-prompt=#1 2 1 false}]"
	if got := fmt.Sprint(s.summary().Groups); got != want {
		t.Errorf("got %s", got)
	}
	if out := s.says("summary --json --x calls", `"temperature": 1`, `"x": "calls"`); strings.Contains(out, "sk-0123") {
		t.Error("the key in the config file is shown")
	}
	s.says("summary --x tokens", "ranked by value at estimated tokens")
	if strings.Contains(s.says("report", "system-prompt"), "Be bold") {
		t.Error("a prompt is in the report without --prompts")
	}
}

func TestEvolutionRunsAreRankedByEvaluator(t *testing.T) {
	s := newSweep(t)
	for folder, end := range map[string]float64{"packing/a": 2, "packing/b": 1, "sorting/a": 90, "sorting/b": 80} {
		s.addEvolution(folder, "S", filepath.Dir(folder)+"_size", end)
	}
	s.says("summary", "a leads on 2 of 2 tasks", "packing: best so far", "a leads b by 10 ")
}

func TestAVerdictSaysWhatItLacks(t *testing.T) {
	s := newSweep(t)
	for job, metric := range map[string]string{"a": `"wobble": 2`, "b": `"wobble": 1`, "c": `"other": 1`} {
		s.add(job, "", 3, func(int) string { return metric })
	}
	s.says("report --format markdown", "Not ranked: 1 of 3 runs", "That a higher wobble is better is only assumed")
}
