package ingest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"evoscope/model"
)

func TestAFilesWriterIsThatOfEachRunInIt(t *testing.T) {
	dir := t.TempDir()
	folds := write(t, filepath.Join(dir, "folds", "metrics.csv"), "fold,step,loss\n0,1,3\n0,2,2\n0,3,1\n1,1,4\n1,2,3\n1,3,2\n")
	other := write(t, filepath.Join(dir, "other", "log.jsonl"), steps(1, 3, 1))
	file, err := os.OpenFile(folds, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer file.Close()
	writer := exec.Command("sh", "-c", "read line")
	writer.Stdout = file
	input, err := writer.StdinPipe()
	must(t, err)
	must(t, writer.Start())
	defer func() {
		input.Close()
		_ = writer.Wait() // it fails for want of a line
	}()
	w := load(t, dir)
	equal(t, len(w.Runs), 3)
	for _, run := range w.Runs {
		isHeld := run.Writer.State == model.WriterAlive && run.Writer.PID == writer.Process.Pid
		equal(t, isHeld, run.Path != other)
	}
}
