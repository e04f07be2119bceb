package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evoscope/ingest/internal/eventfile"
	"evoscope/ingest/sim"
	"evoscope/model"
	"evoscope/model/curves"
)

// scalars returns events in which a tag's value is the step times a factor.
func scalars(tag string, from, to, factor int) string {
	var b strings.Builder
	for step := from; step <= to; step++ {
		b.Write(eventfile.Scalar(1.7e9+float64(step), int64(step), tag, float32(step*factor)))
	}
	return b.String()
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	return dir
}

// recordsOf returns the merged record of each step, as export would.
func recordsOf(t *testing.T, log *curves.Log) string {
	t.Helper()
	var records []string
	for i := range log.Steps().Len() {
		entry := log.Entry(i)
		writes, err := log.Store.Load(entry.Spans)
		must(t, err)
		records = append(records, fmt.Sprint(entry.Step, strings.ReplaceAll(entry.Record(writes).String(), `"`, "")))
	}
	return strings.Join(records, " ")
}

// curvesOf returns every metric but the epoch, by name.
func curvesOf(log *curves.Log) string {
	var all []string
	for _, m := range log.Metrics() {
		text := m.Name
		for p := range m.Series.From(0) {
			text += fmt.Sprintf(" %v:%v", p.Step, p.Value)
		}
		if m.Name != "epoch" {
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func skippedBelow(dir string, w *model.Workspace) string {
	var paths []string
	for _, file := range w.Skipped() {
		paths = append(paths, filepath.ToSlash(strings.TrimPrefix(file.Path, dir+string(filepath.Separator))))
	}
	return strings.Join(paths, " ")
}

func TestEventsResumeAcrossFiles(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := t.TempDir()
		first, second := filepath.Join(dir, "events.out.tfevents.1.a"), filepath.Join(dir, "events.out.tfevents.2.a")
		write(t, first, string(eventfile.Opening(1))+scalars("loss", 1, 5, 1)+scalars("once", 4, 4, 1))
		f := start(dir)
		f.awaitCurve("1:1 2:2 3:3 4:4 5:5")

		resumed := scalars("loss", 2, 3, 10)
		write(t, second, resumed[:len(resumed)-7])
		f.awaitWarning("the last record is not whole")
		add(t, second, resumed[len(resumed)-7:])
		f.awaitCurve("1:1 2:20 3:30")
		log := f.Runs[0].Log
		equal(t, log.Abandoned(), 4)
		equal(t, log.Reached(), 3.0)
		equal(t, recordsOf(t, log), "1{loss: 1} 2{loss: 20} 3{loss: 30} 4{once: 4}")

		add(t, first, scalars("loss", 6, 6, 1)) // the old launch lingers, and must not come back
		f.awaitFresh(dir)
		equal(t, curve(f.Workspace), "1:1 2:20 3:30")

		must(t, os.Remove(second))
		f.awaitCurve("1:1 2:2 3:3 4:4 5:5 6:6")
	})
}

func TestDamageCostsOneEvent(t *testing.T) {
	size := len(scalars("loss", 1, 1, 1))
	for offset, want := range map[int]string{size + 20: "bad checksum", size + 1: "length is damaged"} {
		path := write(t, filepath.Join(t.TempDir(), "events.out.tfevents.1"), scalars("loss", 1, 3, 1))
		fill(t, path, offset, "\xff")
		w := load(t, filepath.Dir(path))
		equal(t, curve(w), "1:1 3:3")
		if got := warnings(w); !strings.Contains(got, ".1:2: ") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q of record 2", got, want)
		}
	}
}

func TestEventsHoldSettingsTextAndHistograms(t *testing.T) {
	text := func(tag, content string) string {
		return string(eventfile.Value(1, 0, tag, eventfile.Field(8, eventfile.Integer(1, 7), eventfile.Field(8, []byte(content)))))
	}
	setting := eventfile.Field(1, eventfile.Field(1, []byte("lr")), eventfile.Field(2, eventfile.Double(2, 0.01)))
	hparams := eventfile.Value(1, 0, "_hparams_/session_start_info", eventfile.Field(9, eventfile.Field(1, eventfile.Field(2, eventfile.Field(3, setting)))))
	histogram := eventfile.Value(1, 1, "w", eventfile.Field(5, eventfile.Double(1, 1), eventfile.Double(2, 3), eventfile.Double(6, 1e308), eventfile.Double(7, 9)))
	w := load(t, folderOf(t, map[string]string{
		"events.out.tfevents.1":    text("hyperparameters/text_summary", "|param|value|\n|-|-|\n|seed|3|") + string(histogram) + string(eventfile.Scalar(1, 1, "loss", 0.1)),
		"hp/events.out.tfevents.2": string(hparams),
	}))
	equal(t, len(w.Runs), 1)
	equal(t, w.Runs[0].Config().String(), `{"seed": 3, "lr": 0.01}`)
	equal(t, recordsOf(t, w.Runs[0].Log), `0{hyperparameters: |param|value|\n|-|-|\n|seed|3|} 1{w: [{from: 1, to: 3, count: 9}], loss: 0.1}`)
}

func TestTablesAsTheyAreSaved(t *testing.T) {
	const plain = "step,loss,note\n1,0.5,a\n2,,b\n3,nan,c\n4,1.25,d\n"
	tables := map[string]string{
		"spreadsheet":   "Results;;\n;;\nStep;loss;note\n1;0,5;a\n2;;b\n3;nan;c\n4;1,25;d\n;;\n",
		"tabs":          strings.ReplaceAll(plain, ",", "\t"),
		"CR CR LF":      strings.ReplaceAll(strings.ReplaceAll(plain, "d", `"d"`), "\n", "\r\r\n"),
		"cell of lines": strings.Replace(plain, "b", "\"x\n9,9,\"\"y\"\"\n\"", 1),
		"spare cell":    strings.Replace(plain, "b", "b,", 1),
		"second header": strings.Replace(plain, "3,", "step,loss,note\n3,", 1),
	}
	for name, encode := range encodings {
		tables[name] = encode(plain)
	}
	for name, text := range tables {
		t.Run(name, func(t *testing.T) {
			w := load(t, folderOf(t, map[string]string{"run.csv": text}))
			equal(t, curve(w), "1:0.5 3:NaN 4:1.25")
			equal(t, warnings(w), "")
		})
	}
}

func TestBadRowsAreNamed(t *testing.T) {
	w := load(t, folderOf(t, map[string]string{"run.csv": "step,loss\n1,1\n2,oops\n,3\n4,4,4\n5,5\n"}))
	equal(t, curve(w), "1:1 5:5")
	equal(t, warnings(w), `run.csv:3: "oops" under "loss" is not a number, and was left out
run.csv:4: the row has no "step"; if the step is another column, name it with --step-key
run.csv:5: the row has 3 cells where the header has 2, and was left out`)
}

func TestTableGainsAColumnWhileFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		path := write(t, filepath.Join(t.TempDir(), "progress.csv"), "time/total_timesteps,loss\n10,1\n")
		f := start(filepath.Dir(path))
		f.awaitCurve("10:1")
		add(t, path, "20,0.2")
		f.awaitWarning("the last row is not whole")
		add(t, path, "5\n")
		f.awaitCurve("10:1 20:0.25")
		fill(t, path, 0, "time/total_timesteps,loss,reward\n10,1,\n20,0.25,\n30,3,7\n")
		f.awaitCurve("10:1 20:0.25 30:3")
		equal(t, len(f.Runs[0].Warnings()), 0)
	})
}

func TestMonitorsJoinInOrderOfTime(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"0.monitor.csv": "#{\"t_start\": 100, \"env_id\": \"E\"}\nr,l,t\n1,10,1\n3,10,6\n",
		"1.monitor.csv": "#{\"t_start\": 102, \"env_id\": \"E\"}\nr,l,t\n2,5,1\n",
	})
	w := load(t, dir)
	equal(t, len(w.Runs), 1)
	equal(t, recordsOf(t, w.Runs[0].Log), "10{r: 1, l: 10, t: 1} 15{r: 2, l: 5, t: 1} 25{r: 3, l: 10, t: 6}")
}

func trainerState(steps int) string {
	var history []string
	for step := 1; step <= steps; step++ {
		history = append(history, fmt.Sprintf(`{"loss": %d, "step": %d}`, step, step))
	}
	return indented(fmt.Sprintf(`{"global_step": %d, "log_history": [%s], "max_steps": 10}`, steps, strings.Join(history, ",")))
}

func TestTrainerStateFollowsTheFurthestCheckpoint(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := folderOf(t, map[string]string{"checkpoint-2/trainer_state.json": trainerState(2)})
		f := start(dir)
		f.awaitCurve("1:1 2:2")
		run := f.Runs[0]
		write(t, filepath.Join(dir, "checkpoint-10", "trainer_state.json"), trainerState(3))
		f.awaitCurve("1:1 2:2 3:3")
		equal(t, skippedBelow(dir, f.Workspace), "checkpoint-2/trainer_state.json")
		must(t, os.RemoveAll(filepath.Join(dir, "checkpoint-10")))
		f.awaitCurve("1:1 2:2")
		equal(t, f.Runs[0], run)
		equal(t, run.Log.PlannedStep, 10.0)
	})
}

func TestOneJobIsOneRun(t *testing.T) {
	const flat = `{"step": 1, "loss": 1}` + "\n" + `{"step": 2, "loss": 2}` + "\n"
	repeated := func(line string) string { return strings.Repeat(line+"\n", 3) }
	dir := folderOf(t, map[string]string{
		"ray/result.json":           repeated(`{"training_iteration": 1, "loss": 1, "config": {"lr": 2}}`),
		"ray/progress.csv":          "training_iteration,time_total_s,loss\n1,1,1\n",
		"ray/events.out.tfevents.1": scalars("loss", 1, 2, 1),
		"keras/train/tfevents":      scalars("epoch_loss", 1, 1, 1),
		"keras/validation/tfevents": scalars("epoch_loss", 1, 1, 2),
		"loose/a.jsonl":             flat,
		"loose/b.jsonl":             flat,
		"other/checkpoints.jsonl":   repeated(`{"epoch": 1, "batch": 5, "state_path": "s/5"}`),
		"other/data.jsonl":          repeated(`{"text": "hello", "label": 1, "idx": 0}`),
		"other/server.log":          repeated(`{"level": "info", "msg": "ok", "status": 200, "ms": 3, "bytes": 9}`),
		"other/lfs.csv":             "version https://git-lfs.example/spec/v1\noid sha256:0\nsize 9\n",
	})
	w := load(t, dir)
	equal(t, filepath.ToSlash(runsBelow(dir, w)), "metrics /keras, metrics /loose/a.jsonl, metrics /loose/b.jsonl, metrics /ray/result.json")
	equal(t, skippedBelow(dir, w), "other/checkpoints.jsonl other/data.jsonl other/lfs.csv other/server.log "+
		"ray/events.out.tfevents.1 ray/progress.csv")
	equal(t, curvesOf(w.Runs[0].Log), "train/epoch_loss 1:1, validation/epoch_loss 1:2")
	equal(t, w.Runs[3].Config().String(), `{"lr": 2}`)
	equal(t, len(load(t, dir, filepath.Join(dir, "ray", "progress.csv"), filepath.Join(dir, "other", "server.log")).Runs), 6)
}

func TestSettingsBesideALogAreFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		dir := folderOf(t, map[string]string{"log.jsonl": steps(1, 2, 1)})
		f := start(dir)
		awaitConfig := func(want string) { f.await(func() string { return difference(f.Runs[0].Config().String(), want) }) }
		path := write(t, filepath.Join(dir, "hparams.yaml"), "lr: 1.0e-3\nnet: !!python/name:nets.Small ''\nsizes: [1, 2]\n")
		awaitConfig(`{"lr": 1.0e-3, "net": "nets.Small", "sizes": [1, 2]}`)
		must(t, os.Remove(path))
		awaitConfig("null")
	})
}

func TestRepeatedStepsOfFlatLogs(t *testing.T) {
	for name, c := range map[string]struct{ rows, curves, records string }{
		"a counter that restarts": {
			rows:   "epoch:1 iter:5 loss:1|epoch:1 iter:10 loss:2|epoch:2 iter:5 loss:3|epoch:2 iter:10 loss:4",
			curves: "loss 5:1 10:2 15:3 20:4",
		},
		"one that counts from zero": {
			rows:   "epoch:0 step:0 loss:1|epoch:0 step:1 loss:2|epoch:1 step:0 loss:3|epoch:1 step:1 loss:4",
			curves: "loss 0:1 1:2 2:3 3:4",
		},
		"splits": {
			rows:    `step:1 split:"train" loss:1|step:1 split:"val" loss:2`,
			curves:  "train/loss 1:1, val/loss 1:2",
			records: "1{train/loss: 1, val/loss: 2}",
		},
		"validation that counts its own batches": {
			rows:   `mode:"train" epoch:1 iter:50 loss:1|mode:"val" epoch:1 iter:625 acc:2|mode:"train" epoch:2 iter:10 loss:3`,
			curves: "train/loss 50:1 60:3, val/acc 50:2",
		},
		"validation in epochs": {
			rows:    "loss:1 time:7 epoch:1 step:8|acc:2 time:3 step:1|loss:4 time:7 epoch:2 step:9",
			curves:  "acc 8:2, loss 8:1 9:4, time 8:7 9:7, val/time 8:3",
			records: "8{loss: 1, time: 7, epoch: 1, acc: 2, val/time: 3} 9{loss: 4, time: 7, epoch: 2}",
		},
		"a resume": {
			rows:   "step:1 loss:1|step:2 loss:2|step:3 loss:3|step:4 loss:4|step:4 acc:4|step:2 loss:20|step:3 loss:30",
			curves: "acc, loss 1:1 2:20 3:30",
		},
		"a resume between two steps": {
			rows:   "step:10 loss:1|step:20 loss:2|step:30 loss:3|step:40 loss:4|step:15 loss:5|step:25 loss:6|step:35 loss:7",
			curves: "loss 10:1 15:5 25:6 35:7",
		},
		"one correction": {
			rows:   "step:1 loss:1|step:2 loss:2|step:3 loss:3|step:1 loss:9|step:4 loss:4",
			curves: "loss 1:9 2:2 3:3 4:4",
		},
		"late writes": {
			rows:   "step:1 loss:1|step:2 loss:2|step:5 loss:5|step:3 loss:3|step:4 loss:4|step:6 loss:6",
			curves: "loss 1:1 2:2 3:3 4:4 5:5 6:6",
		},
		"calls": {
			rows:   "iter:1 cost:1|iter:1 cost:2|iter:2 cost:3|iter:2 cost:4",
			curves: "cost 1:1 2:2 3:3 4:4, iter 1:1 2:1 3:2 4:2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := `{"` + strings.NewReplacer(":", `": `, " ", `, "`, "|", "}\n{\"").Replace(c.rows) + "}\n"
			log := load(t, folderOf(t, map[string]string{"run.jsonl": text})).Runs[0].Log
			equal(t, curvesOf(log), c.curves)
			if c.records != "" {
				equal(t, recordsOf(t, log), c.records)
			}
		})
	}
}

func TestResumeOfAMergedLogIsOnlyMarked(t *testing.T) {
	w := load(t, folderOf(t, map[string]string{"run.jsonl": steps(1, 5, 1) + steps(2, 3, 10)}))
	log := w.Runs[0].Log
	equal(t, curve(w), "1:1 2:20 3:30 4:4 5:5")
	equal(t, log.Reached(), 3.0)
	equal(t, log.Current(log.Metric("loss").Series).Stats().Last.Value, 30.0)
}

func TestLogWorkloadsAreReadAsWritten(t *testing.T) {
	// The first two span several blocks, which are parsed side by side.
	for kind, n := range map[string]int{"events": 30_000, "table": 8000, "metrics-repeats": 30, "metrics-huge": 30, "sweep": 2, "links": 3, "unrelated": 3} {
		t.Run(kind, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "runs")
			want, err := sim.Workload(kind, dir, n)
			must(t, err)
			w := load(t, dir)
			equal(t, factsOf(w), want)
			equal(t, warnings(w), "")
		})
	}
}
