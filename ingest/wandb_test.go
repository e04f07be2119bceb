package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evoscope/ingest/internal/eventfile"
	wb "evoscope/ingest/internal/wandbfile"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/logbook"
	"evoscope/model/metricname"
)

// launchFolder returns the folder of a run's nth launch.
func launchFolder(n int, id string) string {
	return fmt.Sprintf("wandb/offline-run-20260101_00000%d-%s/", n, id)
}

func wandbLog(n int, id string) string { return launchFolder(n, id) + "run-" + id + ".wandb" }

func loadLaunch(t *testing.T, records ...[]byte) *model.Run {
	t.Helper()
	w := load(t, folderOf(t, map[string]string{wandbLog(1, "a"): wb.Log(records...)}))
	equal(t, len(w.Runs), 1)
	equal(t, warnings(w), "")
	return w.Runs[0]
}

func TestBothOfWandbsWritersGiveTheSameCurves(t *testing.T) {
	python := wb.Row(3, "train/loss=0.5", `ret={"mean": 2, "n": {"a": 1}}`, "gone=null", `note="hi"`,
		`h={"_type": "histogram", "bins": [0, 1, 2], "values": [0, 4]}`, `img={"_type": "image-file", "size": 9}`)
	core := wb.Row(3, "img|size=9", "ret|n|a=1", "h|values=[0,4]", "train/loss|=0.5", `h|_type="histogram"`, "gone|=null",
		"ret|mean=2", `img|_type="image-file"`, "h|bins=[0,1,2]", `note|="hi"`)
	for _, row := range [][]byte{python, core} {
		log := loadLaunch(t, row).Log
		equal(t, curvesOf(log), "gone 3:NaN, ret/mean 3:2, ret/n/a 3:1, train/loss 3:0.5")
		equal(t, strings.Contains(recordsOf(t, log), "h: [{from: 1, to: 2, count: 4}]"), true)
	}
}

func TestWandbsSettingsAreMaskedAndItsUserIsNotRead(t *testing.T) {
	const key = "sk-abcdefghijklmnopqrstuvwxyz012345"
	environment := eventfile.Field(26, wb.Text(5, "--api-key"), wb.Text(5, "hunter22hunter22"), wb.Text(6, "/home/someone/train.py"),
		eventfile.Field(9, wb.Text(1, "https://x:hunter22hunter22@example.org/r.git")), wb.Text(10, "someone@example.org"), wb.Text(13, "someone"))
	run := loadLaunch(t, wb.Run("p", "first", "lr=0.1", "old=1", "_wandb={}", `llm={"api_key": "`+key+`"}`), environment,
		eventfile.Field(5, wb.Items(1, "lr=0.2", "llm|top=5"), wb.Items(2, "old=")), wb.Run("p", "renamed"))
	equal(t, run.Name(), "renamed")
	equal(t, run.Config().Get("lr").Text+" "+run.Config().Get("llm", "top").Text, "0.2 5")
	equal(t, len(run.Config().Items), 2)
	header := run.Log.Header.String()
	for _, hidden := range []string{key, "hunter22", "someone"} {
		if strings.Contains(header, hidden) || !strings.Contains(header, "train.py") {
			t.Errorf("%q in %s", hidden, header)
		}
	}
}

func TestOnlyTheOwnKeysOfWandbsSummaryAreAdded(t *testing.T) {
	log := loadLaunch(t, wb.Summary("size=7"), wb.Summary("_step=4", `acc={"max": 1}`), wb.Row(4, "acc=1"), wb.Row(5, "acc=0"),
		wb.Summary("best=1", "acc=1")).Log
	equal(t, curvesOf(log), "acc 4:1 5:0, best 5:1, size 4:7")
	equal(t, recordsOf(t, log), "4{acc: 1, size: 7} 5{acc: 0, best: 1}")
}

func TestWandbsAxesAndDirections(t *testing.T) {
	log := loadLaunch(t,
		eventfile.Field(12, wb.Text(2, "*"), wb.Text(4, "tick")),
		eventfile.Field(12, wb.Text(2, "val/*"), wb.Text(4, "epoch")),
		wb.Row(0, "val/a=1", "val/b=1", "c|d=1", "epoch=0", "tick=0"),
		eventfile.Field(12, wb.Text(1, "val/b"), eventfile.Field(7, wb.Number(1, 1))),
		eventfile.Field(12, wb.Text(1, "c.d"), wb.Number(8, 2)),
		eventfile.Field(12, wb.Text(1, "c.d"), eventfile.Field(6, wb.Number(2, 1))),
	).Log
	equal(t, log.Meta("val/a"), curves.Meta{Axis: "epoch"})
	equal(t, log.Meta("val/b"), curves.Meta{Direction: metricname.Lower})
	equal(t, log.Meta("c/d"), curves.Meta{Direction: metricname.Higher, Hidden: true})
	equal(t, log.Meta("epoch"), curves.Meta{Axis: "tick"})
}

func TestHowAWandbLaunchEnded(t *testing.T) {
	const frames = "Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n"
	for _, c := range []struct {
		printed string
		code    int
		kind    lineage.EndKind
		reason  string
	}{
		{frames + "ValueError: caught\n", 0, lineage.Completed, "W&B recorded exit status 0"},
		{frames + "KeyError: 1\n\nDuring handling:\n" + frames + "torch.OutOfMemoryError: full\nmore\n", 1, lineage.Aborted, "torch.OutOfMemoryError: full"},
		{"[rank0]: " + strings.ReplaceAll(frames, "\n", "\n[rank0]: ") + "\x1b[31mAssertionError\x1b[0m\n", 1, lineage.Aborted, "AssertionError"},
		{frames + "ValueError: caught\n", -3, lineage.Aborted, "W&B recorded exit status -3"},
		{frames + "KeyboardInterrupt\n", 1, lineage.Signalled, "interrupted by Ctrl-C"},
		{"", 255, lineage.Signalled, "interrupted by Ctrl-C"},
	} {
		run := loadLaunch(t, wb.Output(0, wb.Stderr, c.printed), wb.Exit(c.code))
		equal(t, run.Log.Ending, lineage.Ending{Kind: c.kind, Reason: c.reason})
	}
}

func TestWandbsConsoleAndStatistics(t *testing.T) {
	run := loadLaunch(t,
		wb.Output(1, wb.Stdout, "step"), wb.Output(1, wb.Stderr, "\r 1%"), wb.Output(1, wb.Stdout, " one\n"),
		wb.Stats(0, "gpu.0.gpu=90", "cpu=5"), wb.Row(3, "loss=1"), wb.Stats(60, "gpu.0.gpu=0"),
		wb.Output(4, wb.Stderr, "\r100%"), wb.Output(4, wb.Stderr, "\n"), wb.Output(5, wb.Stdout, "no end"))
	stretch, err := run.Console.Read(t.Context(), logbook.Query{Around: logbook.Place{Time: wb.Began + 3}})
	must(t, err)
	var lines []string
	for _, line := range stretch.Lines {
		lines = append(lines, line.Text)
	}
	equal(t, fmt.Sprint(lines, stretch.Found), "[step one 100% no end] 2")
	gpu := run.Machine.Panels()[0]
	equal(t, fmt.Sprint(gpu.Name, slices.Collect(gpu.Series.From(0))), "GPU 0 use %[{0 90} {1 0}]")
	equal(t, curvesOf(run.Log), "loss 3:1")
	equal(t, run.Log.Active, wb.Began+60)
}

func TestALiveWandbLogGrowsInBlocks(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		whole := wb.Log(slices.Concat([][]byte{wb.Run("p", "live")}, wb.Losses(0, 2000, 1), [][]byte{wb.Exit(0)})...)
		dir := folderOf(t, map[string]string{wandbLog(1, "a"): whole[:7]})
		f := start(dir)
		for from := 7; from < len(whole); {
			to := min((from/wb.BlockSize+1)*wb.BlockSize, len(whole))
			add(t, filepath.Join(dir, wandbLog(1, "a")), whole[from:to])
			f.awaitFresh(dir)
			equal(t, len(f.Runs[0].Warnings()), 0)
			from = to
		}
		equal(t, f.Runs[0].Log.Steps().Len(), 2001)
		equal(t, load(t, dir).Runs[0].Log.Ending.Kind, lineage.Completed)
	})
}

func TestABadBlockOfAWandbLogIsNamed(t *testing.T) {
	file := []byte(wb.Log(wb.Losses(0, 2000, 1)...))
	file[wb.BlockSize+3]++
	w := load(t, folderOf(t, map[string]string{wandbLog(1, "a"): string(file)}))
	equal(t, strings.Count(warnings(w), "a block is damaged at byte 32768"), 1)
	equal(t, w.Runs[0].Log.Reached(), 2000)
}

func TestWandbFoldersWithOneIDAreOneRun(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		launch := func(project string, from, to, factor int) string {
			return wb.Log(append([][]byte{wb.Run(project, "", fmt.Sprint("factor=", factor))}, wb.Losses(from, to, factor)...)...)
		}
		dir := folderOf(t, map[string]string{wandbLog(1, "a"): launch("p", 0, 5, 1)})
		f := start(dir)
		write(t, filepath.Join(dir, wandbLog(2, "a")), launch("p", 3, 4, 10))
		f.awaitCurve("0:0 1:1 2:2 3:30 4:40")
		third := launch("p", 0, 1, 100)
		write(t, filepath.Join(dir, wandbLog(3, "a")), third[:7])
		f.awaitFresh(dir)
		add(t, filepath.Join(dir, wandbLog(3, "a")), third[7:])
		f.awaitCurve("0:0 1:100")
		f.awaitFresh(dir)
		first := f.Runs[0].Log.Starts()[0]
		equal(t, curvesOf(first)+" "+first.Header.Get("config", "factor").Text, "loss 0:0 1:1 2:2 3:30 4:40 10")
		equal(t, len(load(t, filepath.Join(dir, launchFolder(2, "a"))).Runs[0].Log.Starts()), 2)

		must(t, os.RemoveAll(filepath.Join(dir, launchFolder(3, "a"))))
		f.awaitCurve("0:0 1:1 2:2 3:30 4:40")
		write(t, filepath.Join(dir, wandbLog(4, "a")), launch("another project", 0, 1, 1))
		equal(t, len(load(t, dir).Runs), 2)
	})
}

func TestWandbsOtherFilesAreNoRuns(t *testing.T) {
	log := wb.Log(wb.Losses(0, 1, 1)...)
	dir := folderOf(t, map[string]string{
		wandbLog(1, "a"):                                    log,
		"wandb/latest-run/run-a.wandb":                      log,
		launchFolder(1, "a") + "files/wandb-summary.json":   `{"_step": 1, "loss": 1}`,
		launchFolder(1, "a") + "files/output.log":           steps(1, 3, 1),
		launchFolder(1, "a") + "files/media/metrics.jsonl":  steps(1, 3, 1),
		launchFolder(1, "a") + "files/the user's own.jsonl": steps(1, 3, 7),
	})
	w := load(t, dir)
	equal(t, len(w.Runs), 2)
	equal(t, w.Runs[0].Name()+", "+w.Runs[1].Name()+skippedBelow(dir, w), "a, the user's own")
}

func TestWandbWithoutAUsableLog(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		files := launchFolder(1, "a") + "files/"
		dir := folderOf(t, map[string]string{
			wandbLog(1, "a"):             "",
			files + "wandb-summary.json": `{"_step": 9, "_wandb": {"runtime": 3}, "loss": 0.5}`,
			files + "config.yaml":        "wandb_version: 1\n_wandb:\n  value: {}\nlr:\n  desc: null\n  value: 0.1\n",
		})
		f := start(dir)
		f.awaitCurve("9:0.5")
		equal(t, f.Runs[0].Config().String(), `{"lr": 0.1}`)
		add(t, filepath.Join(dir, wandbLog(1, "a")), wb.Log(wb.Losses(0, 1, 1)...))
		f.awaitCurve("0:0 1:1")
	})
}

func TestWandbBeforeItHadALog(t *testing.T) {
	const folder = "wandb/dryrun-20190101_000000-old/"
	w := load(t, folderOf(t, map[string]string{
		folder + "wandb-history.jsonl": `{"loss": 2, "_step": 0, "_runtime": 1}` + "\n" + `{"loss": 1, "_step": 1, "_runtime": 2}` + "\n",
		folder + "wandb-events.jsonl":  `{"system.cpu": 5, "_wandb": true, "_timestamp": 1546300800}` + "\n",
		folder + "wandb-summary.json":  `{"loss": 1, "_step": 1}`,
		folder + "wandb-metadata.json": `{"state": "failed", "exitcode": 2, "name": "early"}`,
	}))
	equal(t, curve(w), "0:2 1:1")
	run := w.Runs[0]
	equal(t, recordsOf(t, run.Log), "0{loss: 2} 1{loss: 1}")
	equal(t, run.Name()+", "+run.Log.Ending.Reason+", "+run.Machine.Panels()[0].Name, "early, W&B recorded exit status 2, CPU use %")
}

func TestWandbsTablesAreRollouts(t *testing.T) {
	table := func(step int, key, path string) []byte {
		return wb.Row(step, key+`|_type="table-file"`, key+`|path="`+path+`"`)
	}
	const (
		usual = `{"columns": ["prompt", "response", "reward"], "data": [["2+2?", "4", 1.0], ["2+2?", "5", 0.0]]}`
		wide  = `{"columns": ["step", "input_1", "output_1", "score_1", "input_2", "output_2", "score_2"], "data": [[2, "a", "b", 1, "c", "d", 0]`
	)
	files := launchFolder(1, "a") + "files/"
	dir := folderOf(t, map[string]string{
		wandbLog(1, "a"): wb.Log(table(1, "samples", "media/1.json"), table(2, "val/generations", "media/2.json"),
			table(3, "val/generations", "media/3.json"), table(4, "roc", "media/4.json"), table(5, "samples", "media/absent.json"),
			table(6, "samples", "../../../.outside"), table(7, "samples", "media/link.json")),
		files + "media/1.json": usual,
		files + "media/2.json": wide + "]}",
		files + "media/3.json": wide + `, [3, "a", "e", 1, "c", "f", 1]]}`,
		files + "media/4.json": `{"columns": ["x", "y"], "data": [[0, 1]]}`,
		".outside":             usual,
	})
	must(t, os.Symlink(filepath.Join(dir, ".outside"), filepath.Join(dir, files, "media/link.json")))
	w := load(t, dir)
	equal(t, strings.Count(warnings(w), "leads out of the run's files"), 2)
	equal(t, completionsOf(t, w.Runs[0]), "train 1 4, train 1 5, val 2 b, val 2 d, val 3 e, val 3 f")

	write(t, filepath.Join(dir, wandbLog(2, "a")), wb.Log(table(3, "samples", "media/1.json")))
	write(t, filepath.Join(dir, launchFolder(2, "a"), "files/media/1.json"), usual)
	equal(t, completionsOf(t, load(t, dir).Runs[0]), "train 1 4, train 1 5, val 2 b, val 2 d, train 3 4, train 3 5")
}

func completionsOf(t *testing.T, run *model.Run) string {
	var all []string
	for _, step := range run.Rollouts.Steps() {
		for _, rollout := range step.Rollouts {
			text, err := rollout.Text()
			must(t, err)
			all = append(all, fmt.Sprint(step.Split, " ", step.Number, " ", text.Completion))
		}
	}
	return strings.Join(all, ", ")
}
