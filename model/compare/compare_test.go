package compare

import (
	"slices"
	"strings"
	"testing"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// logAt makes a metric log from a path and the settings beside it, as in "a/log.jsonl lr=1 seed=0".
func logAt(spec string) *model.Run {
	fields := strings.Fields(spec)
	config := jsontree.Value{Kind: jsontree.Object}
	for _, setting := range fields[1:] {
		key, value, _ := strings.Cut(setting, "=")
		config.Items = append(config.Items, jsontree.Value{Kind: jsontree.String, Key: key, Text: value})
	}
	var w model.Workspace
	w.Apply(model.Batch{
		Run: model.Key{Path: fields[0], Kind: "metrics"}, Producer: &model.Producer{Part: model.CurvesPart},
		Apply: func(r *model.Run) { r.Log.Configure(curves.BesideLog, config) },
	})
	return w.Runs[0]
}

func logsAt(specs string) (runs []*model.Run) {
	for spec := range strings.SplitSeq(specs, ";") {
		runs = append(runs, logAt(spec))
	}
	return runs
}

// grouped writes each group as its task, its label and a star for each run.
func grouped(runs []*model.Run, sweep model.Sweep) string {
	var out []string
	for _, task := range New(runs).Tasks(runs, sweep) {
		for _, g := range task.Groups {
			out = append(out, strings.TrimPrefix(task.Name+": ", ": ")+g.Label+" "+strings.Repeat("*", len(g.Runs)))
		}
	}
	return strings.Join(out, "; ")
}

func TestRunsAreAveragedOnlyOnEvidence(t *testing.T) {
	for why, c := range map[string][2]string{
		"seeds differ": {
			"red opt.lr=1 seed=0 output_dir=a device=cuda:0; blue opt.lr=1 seed=1 output_dir=b device=cuda:1; c opt.lr=2 seed=0; d opt.lr=2 seed=1",
			"lr=1 **; lr=2 **",
		},
		"nothing is known":              {"out/small/log.jsonl; out/large/log.jsonl", "small *; large *"},
		"only the names give the seed":  {"ppo_seed0; ppo_seed1; sac/seed_0; sac/seed_1", "ppo **; sac **"},
		"names set them apart":          {"A-seed1 lr=1 seed=1; A-seed2 lr=1 seed=2; B-seed3 lr=1 seed=3; B-seed4 lr=1 seed=4", "A **; B **"},
		"numbered names do":             {"exp1/seed0 lr=1; exp1/seed1 lr=1; exp2/seed0 lr=1; exp2/seed1 lr=1", "exp1 **; exp2 **"},
		"a repeated seed does":          {"run1 lr=1 seed=0; run2 lr=1 seed=1; run3 lr=1 seed=2; run4 lr=1 seed=2", "run **; run3 *; run4 *"},
		"with names to place it":        {"old1 lr=1 seed=0; old2 lr=1 seed=1; new1 lr=1 seed=0; new2 lr=1 seed=1", "old1 and others **; new1 and others **"},
		"a counter is all that differs": {"version_3 lr=1; version_12 lr=1; fixed lr=1", "version **; fixed *"},
		"a number may be a setting":     {"temp_0.3 model=m; temp_0.5 model=m; batch_32 model=m; batch_64 model=m", "temp_0.3 *; temp_0.5 *; batch_32 *; batch_64 *"},
		"times of launch do not count":  {"a_sd0_20260101_101500; a_sd1_20260101_111500; b_sd0_22-09-2026_19-35-57", "a **; b *"},
		"nor a relaunch of one seed":    {"a/seed_0/PPO_2; a/seed_1/PPO_1; b/seed_0/PPO_1", "a **; b *"},
		"one run lacks a setting":       {"x/a n=1 seed=0; x/b n=1 seed=1; x/c n=1 clip=2", "clip=(unset) **; clip=2 *"},
		"a name spells its settings":    {"lr0.1_seed0 lr=0.1; lr0.1_seed1 lr=0.1; lr0.2_seed0 lr=0.2", "lr=0.1 **; lr=0.2 *"},
	} {
		if got := grouped(logsAt(c[0]), model.Sweep{}); got != c[1] {
			t.Errorf("%s: got %q, want %q", why, got, c[1])
		}
	}
}

func TestEachTaskIsByItself(t *testing.T) {
	const byEnvironment = "1 env.name=Ant algo=a lr=1; 2 env.name=Ant algo=a lr=2; 3 env.name=Ant algo=b lr=1; 4 env.name=Hop algo=a lr=1"
	for _, c := range []struct {
		runs  string
		sweep model.Sweep
		want  string
	}{
		{byEnvironment, model.Sweep{GroupBy: "algo"}, "Ant: algo=a **; Ant: algo=b *; Hop: algo=a *"},
		{byEnvironment, model.Sweep{GroupBy: "algo,lr"}, "Ant: algo=a lr=1 *; Ant: algo=a lr=2 *; Ant: algo=b lr=1 *; Hop: algo=a lr=1 *"},
		{byEnvironment, model.Sweep{GroupBy: "algo", Task: model.Ungrouped}, "algo=a ***; algo=b *"},
		{byEnvironment, model.Sweep{GroupBy: "algo", Task: "lr"}, "lr=1: algo=a **; lr=1: algo=b *; lr=2: algo=a *"},
		{"ppo_Hopper-v4_seed0; sac_Hopper-v4_seed0; ppo_Ant-v4_seed0; sac_Ant-v4_seed0", model.Sweep{}, "Hopper-v4: ppo *; Hopper-v4: sac *; Ant-v4: ppo *; Ant-v4: sac *"},
		{"mnist/cnn; mnist/mlp; cifar10/cnn; cifar10/mlp", model.Sweep{}, "mnist: cnn *; mnist: mlp *; cifar10: cnn *; cifar10: mlp *"},
		{"bc_ant; constant_ant; bc_walker2d; constant_walker2d", model.Sweep{}, "ant: bc *; ant: constant *; walker2d: bc *; walker2d: constant *"},
		{"cartpole-swingup/a; cartpole-swingup-sparse/a; dog-run/a", model.Sweep{}, "cartpole-swingup: a *; cartpole-swingup-sparse: a *; dog-run: a *"},
		{"Model-v1; Model-v2", model.Sweep{}, "Model-v1 *; Model-v2 *"},
	} {
		if got := grouped(logsAt(c.runs), c.sweep); got != c.want {
			t.Errorf("with %+v: got %q, want %q", c.sweep, got, c.want)
		}
	}
}

func TestNamesakesAreToldApart(t *testing.T) {
	runs := logsAt("a/ppo opt.lr=1 seed=0 output_dir=a; b/ppo opt.lr=1 seed=1 output_dir=b; c/ppo opt.lr=2 seed=0 output_dir=c")
	table := New(runs)
	if got := table.Differences(runs); !slices.Equal(got, []string{"opt.lr", "seed"}) || table.FullName(runs[2]) != "ppo lr=2 seed=0" {
		t.Errorf("they differ in %q, and one is %q", got, table.FullName(runs[2]))
	}
}

// The interval is that of R's t.test on its "sleep" data, from -3.3655 to 0.2055.
func TestNoiseIsWelchsInterval(t *testing.T) {
	a := Sample{Count: 10, Mean: 0.75, Spread: 1.789010}
	b := Sample{Count: 10, Mean: 2.33, Spread: 2.002249}
	if got := Noise(a, b); got < 1.7854 || got > 1.7856 || Differ(a, b) {
		t.Errorf("the noise is %v, want 1.7855, which is more than they differ by", got)
	}
	b.Mean = 2.54
	if !Differ(a, b) {
		t.Error("1.79 is beyond the noise")
	}
}
