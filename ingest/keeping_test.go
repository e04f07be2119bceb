package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/ingest/internal/eventfile"
	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/model/metricname"
)

// startsOf returns the curves of each start of each run.
func startsOf(w *model.Workspace) string {
	var runs []string
	for _, run := range w.Runs {
		var starts []string
		for _, start := range run.Log.Starts() {
			starts = append(starts, curvesOf(start))
		}
		runs = append(runs, strings.Join(starts, " | "))
	}
	return strings.Join(runs, "\n")
}

func event(tag string, step int64, value float32) string {
	return string(eventfile.Scalar(1.7e9, step, tag, value))
}

func TestNothingOfAJobIsLost(t *testing.T) {
	purge := string(eventfile.Record(slices.Concat(eventfile.Integer(2, 3), eventfile.Field(7, eventfile.Integer(1, 1)))))
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"launches in one table": {files{"m.csv": "epoch,loss\n0,9\n1,8\nepoch,loss\n0,7\n"}, "loss 0:9 1:8 | loss 0:7"},
		"launches under headers": {
			files{"m.jsonl": `{"metadata": {"name": "a"}}` + "\n" + steps(1, 2, 1) + `{"metadata": {"name": "b"}}` + "\n" + steps(1, 1, 5)},
			"loss 1:1 2:2 | loss 1:5",
		},
		"launches in event files": {files{"tfevents.1.host.rs": scalars("loss", 0, 2, 1), "tfevents.2": scalars("loss", 0, 1, 5)}, "loss 0:0 1:1 2:2 | loss 0:0 1:5"},
		"a purge":                 {files{"tfevents.1": scalars("loss", 1, 4, 1) + scalars("acc", 2, 4, 1), "tfevents.2": purge + scalars("loss", 3, 3, 5)}, "acc 2:2, loss 1:1 2:2 3:15"},
		"a tag that counts afresh in each epoch": {
			files{"tfevents": scalars("loss", 0, 1, 1) + event("acc", 0, 7) + scalars("loss", 0, 1, 5) + event("acc", 1, 8)},
			"acc 0:7 1:8, loss 0:0 1:1 2:0 3:5",
		},
		"Lightning's placeholder": {files{"tfevents": event("hp_metric", 0, -1) + event("hp_metric", 5, 2)}, "hp_metric 5:2"},
		"tensorboardX's series":   {files{"tfevents": event("lr", 1, 1), "a/loss/val/tfevents": event("a/loss", 1, 2)}, "a/loss/val 1:2, lr 1:1"},
		"earlier launches beside a table": {
			files{"progress.csv": "time/total_timesteps,loss\n1,5\n2,10\n", "tfevents.1": scalars("loss", 1, 3, 1), "tfevents.2": scalars("loss", 1, 2, 5)},
			"loss 1:1 2:2 3:3 | loss 1:5 2:10",
		},
		"an evaluation after training": {
			files{
				"trainer_state.json":               trainerState(2),
				"runs/Jan01_00-00-00/tfevents.1.a": scalars("train/loss", 1, 2, 1),
				"runs/Jan01_00-00-00/tfevents.2.a": event("eval/acc", 2, 0.5),
			},
			"eval/acc 2:0.5, loss 1:1 2:2",
		},
		"held-out results in a side file": {
			files{"metrics.csv": "step,loss\n1,1\n2,2\n", "eval.csv": "step,loss\n3,7\n", "config.json": "{}"},
			"eval/loss 3:7, loss 1:1 2:2",
		},
		"events in a folder of their own": {
			files{"config.json": "{}", "metrics.csv": "step,loss\n1,1\n2,2\n", "tb/tfevents": scalars("loss", 1, 2, 1) + event("kl", 2, 9)},
			"kl 2:9, loss 1:1 2:2",
		},
		"folds":                           {files{"m.csv": "fold,step,acc\n0,1,1\n0,2,2\n1,1,3\n"}, "acc 1:1 2:2, fold 1:0 2:0\nacc 1:3, fold 1:1"},
		"methods in turn":                 {files{"m.csv": "step,method,acc\n1,a,1\n1,b,2\n2,a,3\n2,b,4\n"}, "acc 1:1 2:3\nacc 1:2 2:4"},
		"folds and events":                {files{"metrics.csv": "method,step,acc\na,1,1\na,2,2\nb,1,3\n", "tfevents": event("kl", 1, 9)}, "kl 1:9\nacc 1:1 2:2\nacc 1:3"},
		"tasks that change with the seed": {files{"m.csv": "env,method,step,r\nx,a,1,1\nx,a,2,2\nx,b,1,3\ny,a,1,4\n"}, "r 1:1 2:2\nr 1:4\nr 1:3"},
		"a seed for each step":            {files{"m.csv": "step,seed,acc\n1,7,1\n2,8,2\n"}, "acc 1:1 2:2, seed 1:7 2:8"},
		"stages":                          {files{"m.csv": "stage,step,loss\npre,1,1\npre,2,2\ntune,1,3\n"}, "pre/loss 1:1 2:2, tune/loss 1:3"},
		"phases of one course":            {files{"m.csv": "phase,step,loss\nwarm,1,1\nmain,2,2\n"}, "loss 1:1 2:2"},
		"a stage after phases":            {files{"m.csv": "stage,step,loss\nwarm,1,1\nmain,2,2\ntune,1,3\n"}, "main/loss 2:2, tune/loss 1:3, warm/loss 1:1"},
		"phases launched again":           {files{"m.csv": "phase,step,loss\nwarm,1,1\nmain,2,2\nwarm,1,3\n"}, "loss 1:1 2:2 | loss 1:3"},
		"steps within episodes":           {files{"m.csv": "episode,step,r\n0,0,1\n0,1,2\n1,0,3\n"}, "episode 0:0 1:0 2:1, r 0:1 1:2 2:3"},
		"lengths called steps":            {files{"m.csv": "episode,steps,r\n1,30,1\n2,12,2\n3,40,3\n4,9,4\n"}, "r 1:1 2:2 3:3 4:4, steps 1:30 2:12 3:40 4:9"},
		"lines that count updates": {
			files{"m.jsonl": strings.Repeat(`{"update": 5, "loss": 1}`+"\n"+`{"update": 6, "loss": 2}`+"\n", 2)},
			"loss 5:1 6:2 | loss 5:1 6:2",
		},
		"another header":       {files{"m.csv": "step,a,b\n1,1,2\nb,step,c,a\n3,2,4,5\n"}, "a 1:1 2:5, b 1:2 2:3, c 2:4"},
		"an open quote":        {files{"m.csv": "step,a,note\n1,1,x\n2,2,\"y\n3,3,z\n4,4,z\n"}, "a 1:1 2:2 3:3 4:4"},
		"two open quotes":      {files{"m.csv": "step,a,note\n1,1,\"x\n2,2,\"y\n3,3,z\n"}, "a 1:1 2:2 3:3"},
		"a word for no number": {files{"m.csv": "step,a,b\n1,1,no\n2,2,no\n3,3,no\n4,4,7\n"}, "a 1:1 2:2 3:3 4:4, b 4:7"},
		"a cut row":            {files{"m.csv": "step,a\n1,0.5\n2,0."}, "a 1:0.5"},
		"a row cut to less":    {files{"m.csv": "step,a\n1,0.50\n2,0.25\n3,0.75\n4,0.1"}, "a 1:0.5 2:0.25 3:0.75"},
		"a string from C":      {files{"m.csv": "step,note,a\n1,x\x00,1\n2,y\x00\x00,2\n"}, "a 1:1 2:2"},
		"resumed monitors": {
			files{"0.monitor.csv": "#{\"t_start\": 100}\nr,l,t\n1,1,10\n3,1,2\n", "1.monitor.csv": "#{\"t_start\": 100}\nr,l,t\n2,1,11\n4,1,3\n"},
			"l 1:1 2:1 3:1 4:1, r 1:1 2:2 3:3 4:4, t 1:10 2:11 3:2 4:3",
		},
	} {
		t.Run(name, func(t *testing.T) { equal(t, startsOf(load(t, folderOf(t, c.files))), c.want) })
	}
}

func TestASideFileLeadsOnlyIfItCountsTheSameSteps(t *testing.T) {
	for stepKey, want := range map[string]string{"global_step": "eval/reward", "episode": "loss"} {
		files := map[string]string{"metrics.csv": "step,loss\n1,1\n2,2\n", "eval.csv": stepKey + ",reward\n1,7\n2,8\n", "config.json": "{}"}
		equal(t, load(t, folderOf(t, files)).Runs[0].Log.Headline().Name, want)
	}
}

func TestTheKindAndTimeOfAWriteCorrectNothing(t *testing.T) {
	w := load(t, folderOf(t, map[string]string{"m.csv": "step,type,timestamp,r,loss\n1,game,5,1,\n1,net,6,,2\n"}))
	equal(t, w.Runs[0].Log.Corrections().Len(), 0)
}

func TestAColumnOfTextTurnsToNumbers(t *testing.T) {
	table := "step,loss,acc\n"
	for step := range 60 {
		cell := fmt.Sprint(step)
		if step < 40 {
			cell = "warm-up " + cell
		}
		table += fmt.Sprintf("%d,1,%s\n", step, cell)
	}
	w := load(t, folderOf(t, map[string]string{"run.csv": table}))
	equal(t, w.Runs[0].Log.Metric("acc").Series.Len(), 20)
	equal(t, warnings(w), "")
}

func TestRecordsOfALaterHeaderAndAnotherFile(t *testing.T) {
	w := load(t, folderOf(t, map[string]string{"metrics.csv": "step,a,b\n1,1,2\nstep,b,a\n2,3,4\n", "tfevents": event("acc", 2, 0.1) + event("acc", 3, 0.2)}))
	equal(t, recordsOf(t, w.Runs[0].Log), "1{a: 1, b: 2} 2{b: 3, a: 4, acc: 0.1} 3{acc: 0.2}")
}

func TestFoldsAndLaunchesAreFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := folderOf(t, map[string]string{"m.csv": "method,step,loss\na,1,1\na,2,2\n"})
		path := filepath.Join(dir, "m.csv")
		f := start(dir)
		await := func(want string) { f.await(func() string { return difference(startsOf(f.Workspace), want) }) }
		await("loss 1:1 2:2")
		add(t, path, "b,1,3\nb,2,4\n")
		await("loss 1:1 2:2\nloss 1:3 2:4")
		equal(t, f.Runs[0].Log.End().Reason, "its file went on to method=b")
		equal(t, f.Runs[1].Config().String(), `{"method": "b"}`)
		add(t, path, "b,1,5\n")
		await("loss 1:1 2:2\nloss 1:3 2:4 | loss 1:5")
		equal(t, startsOf(load(t, filepath.Join(path, "method=a"))), "loss 1:1 2:2")
		must(t, os.Remove(path))
		await("")
	})
}

func TestEventsBesideATableAreFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := folderOf(t, map[string]string{"tfevents.1": scalars("loss", 1, 2, 1)})
		f := start(dir)
		await := func(want string) { f.await(func() string { return difference(startsOf(f.Workspace), want) }) }
		await("loss 1:1 2:2")
		table := write(t, filepath.Join(dir, "progress.csv"), "time/total_timesteps,loss\n1,5\n2,10\n")
		events := write(t, filepath.Join(dir, "tfevents.2"), scalars("loss", 1, 2, 5))
		await("loss 1:1 2:2 | loss 1:5 2:10")
		add(t, events, event("kl", 2, 3))
		await("loss 1:1 2:2 | kl 2:3, loss 1:5 2:10")
		must(t, os.Remove(filepath.Join(dir, "tfevents.1")))
		await("kl 2:3, loss 1:5 2:10")
		must(t, os.Remove(table))
		f.await(func() string { return difference(runsBelow(dir, f.Workspace), "metrics ") })
		await("kl 2:3, loss 1:5 2:10")
	})
}

func TestRecordedEnds(t *testing.T) {
	ray := func(done bool) string {
		return `{"training_iteration": 1, "loss": 1, "done": false}` + "\n" + fmt.Sprintf(`{"training_iteration": 2, "loss": 2, "done": %v}`, done) + "\n"
	}
	state := func(more string) string {
		return `{"global_step": 3, "max_steps": 9, "log_history": [{"loss": 1, "step": 2}` + more + `}`
	}
	const flat, failure = "step,loss\n1,1\n2,2\n", "Failure # 1 (occurred at noon)\nValueError: bad shape\nSee the manual.\n"
	for want, files := range map[string]map[string]string{
		"":                                          {"result.json": ray(false), "error.txt": "something else"},
		"its last result says that it is done":      {"result.json": ray(true), "error.txt": failure},
		"ValueError: bad shape":                     {"result.json": ray(false), "error.txt": failure},
		"the trainer wrote its closing entry":       {"trainer_state.json": state(`, {"train_runtime": 5, "step": 3}]`)},
		"the trainer saved its last checkpoint":     {"trainer_state.json": state(`], "stateful_callbacks": {"TrainerControl": {"args": {"should_training_stop": true}}}`)},
		"it saved its final checkpoint":             {"metrics.csv": flat, "checkpoints.jsonl": `{"name": "000010"}` + "\n" + `{"name": "final"}` + "\n"},
		"the trainer drew its closing plots":        {"results.csv": flat, "results.png": "", "args.yaml": "epochs: 9\npatience: 1\nimgsz: 64\n"},
		"it ran all the epochs in its settings (2)": {"results.csv": "epoch,loss\n1,1\n2,2\n", "args.yaml": "epochs: 2\n"},
	} {
		equal(t, load(t, folderOf(t, files)).Runs[0].Log.End().Reason, want)
	}

	dir := folderOf(t, map[string]string{"result.json": ray(false), "error.txt": failure})
	hourAgo := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(filepath.Join(dir, "error.txt"), hourAgo, hourAgo))
	equal(t, load(t, dir).Runs[0].Log.End().Kind, lineage.NoEnd) // the trial was tried again
}

func TestTheTrainersOwnBestLeads(t *testing.T) {
	state := `{"global_step": 2, "best_metric": 3, "log_history": [{"eval_zeta": 3, "eval_acc": 1, "step": 1}, {"eval_zeta": 4, "eval_acc": 2, "step": 2}]}`
	log := load(t, folderOf(t, map[string]string{"trainer_state.json": state})).Runs[0].Log
	equal(t, log.Headline().Name, "eval_zeta")
	equal(t, log.Meta("eval_zeta").Direction, metricname.Lower)
}

func TestRunsAreNamedAfterTheirFolders(t *testing.T) {
	const flat = `{"step": 1, "loss": 1}` + "\n" + `{"step": 2, "loss": 2}` + "\n"
	dir := folderOf(t, map[string]string{
		"a/metrics.jsonl": flat, "b/None.log.json": flat, "c/logs/tfevents": event("loss", 1, 1), "d/adam.jsonl": flat,
		"d/machine.csv": "step,gpu_util,memory_mb\n1,2,3\n",
	})
	w := load(t, dir)
	var names []string
	for _, run := range w.Runs {
		names = append(names, run.Name())
	}
	equal(t, strings.Join(names, " "), "a b c adam")
	equal(t, skippedBelow(dir, w), "d/machine.csv")
}

func TestAZeroedFirstBlockIsNamed(t *testing.T) {
	for name, rest := range map[string]string{"metrics.csv": "5\n7,0.5\n", "trainer_state.json": "\"step\": 2\n    }\n  ]\n}\n"} {
		got := warnings(load(t, folderOf(t, map[string]string{name: strings.Repeat("\x00", 4096) + rest})))
		if !strings.HasPrefix(got, name+":1: the file begins with NUL bytes") {
			t.Errorf("%s gives %q", name, got)
		}
	}
}
