package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evoscope/ingest/internal/eventfile"
	wb "evoscope/ingest/internal/wandbfile"
	"evoscope/model/lineage"
)

// mirroredJob returns a job's losses as a log, as events, and as W&B has them, with a metric of its own.
func mirroredJob(seed float32, opening ...[]byte) (lines, events, tracked string) {
	records := opening
	events = string(eventfile.Opening(1))
	for i := range 5 {
		step, loss := 10*(i+1), seed/float32(7+10*i)
		lines += fmt.Sprintf(`{"step": %d, "loss": %v}`+"\n", step, loss)
		events += string(eventfile.Scalar(1.7e9, int64(step), "loss", loss))
		records = append(records, wb.Row(i, fmt.Sprint("loss=", float64(loss)), fmt.Sprint("global_step=", step), "extra=1"))
	}
	return lines, events, wb.Log(append(records, wb.Output(0, wb.Stdout, "hi\n"), wb.Exit(3))...)
}

func TestWandbJoinsTheLogThatItRepeats(t *testing.T) {
	synced := eventfile.Field(9, wb.Text(1, "/on/another/machine/tb/deep/er/one"))
	lines, events, tracked := mirroredJob(1, wb.Run("p", "n", "lr=2", `output_dir="/elsewhere/a/b/c/out"`), synced)
	otherLines, _, otherTracked := mirroredJob(2)
	for name, c := range map[string]struct {
		files map[string]string
		runs  int
	}{
		"beside it":            {map[string]string{"metrics.jsonl": lines}, 1},
		"in its output_dir":    {map[string]string{"a/b/c/out/metrics.jsonl": lines}, 1},
		"events that it syncs": {map[string]string{"tb/deep/er/one/events.out.tfevents.1": events}, 1},
		"events that it has copied": {map[string]string{
			"tb/deep/er/one/events.out.tfevents.1": events, launchFolder(1, "a") + "files/events.out.tfevents.1": events,
		}, 1},
		"among other runs": {map[string]string{"a.jsonl": lines, "b.jsonl": otherLines, wandbLog(2, "b"): otherTracked}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			c.files[wandbLog(1, "a")] = tracked
			w := load(t, folderOf(t, c.files))
			equal(t, len(w.Runs), c.runs)
			run := w.Runs[0]
			equal(t, fmt.Sprint(run.Log.Steps().Len(), len(run.Log.Starts()), run.Log.Curve("extra").Series.LastStep()), "5 1 50")
			equal(t, run.Log.End().Kind, lineage.Aborted)
			equal(t, run.Config().Get("lr").Text, "2")
			equal(t, run.Console != nil, true)
		})
	}
}

func TestWandbStaysAloneWithoutEvidence(t *testing.T) {
	lines, _, tracked := mirroredJob(1)
	otherLines, _, _ := mirroredJob(2)
	equal(t, len(load(t, folderOf(t, map[string]string{wandbLog(1, "a"): tracked, "metrics.jsonl": otherLines})).Runs), 2)
	equal(t, len(load(t, folderOf(t, map[string]string{wandbLog(1, "a"): tracked, "a.jsonl": lines, "b.jsonl": lines})).Runs), 3)
}

func TestWandbJoinsAndLeavesWhileFollowed(t *testing.T) {
	eachWay(t, func(t *testing.T, start func(string) *follower) {
		lines, _, tracked := mirroredJob(1)
		dir := folderOf(t, map[string]string{wandbLog(1, "a"): tracked[:7], "metrics.jsonl": lines})
		f := start(dir)
		equal(t, len(f.Runs), 2)
		add(t, filepath.Join(dir, wandbLog(1, "a")), tracked[7:])
		f.awaitFresh(dir)
		equal(t, len(f.Runs), 1)
		must(t, os.Remove(filepath.Join(dir, "metrics.jsonl")))
		f.awaitFresh(dir)
		equal(t, f.Runs[0].Name(), "a")
	})
}
