package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestWatchOutlastsAStallAndTellsOfAKill(t *testing.T) {
	t.Parallel()
	log := fileWith(t, "run.log", launchLines())
	writer := exec.Command("sh", "-c", `exec 3>>"$0"; echo ready; while read -r line; do echo "$line" >&3; done`, log)
	lines, _ := writer.StdinPipe()
	ready, _ := writer.StdoutPipe()
	if err := writer.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		lines.Close()
		_ = writer.Wait() // it was killed
	}()
	_, _ = bufio.NewReader(ready).ReadString('\n')

	printed, out := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- run(t.Context(), "", []string{"watch", "--stall", "1500ms", log}, nil, out, os.Stderr)
		out.Close()
	}()
	events := bufio.NewScanner(printed)
	await := func(words string) {
		t.Helper()
		for events.Scan() {
			if strings.Contains(events.Text(), words) {
				return
			}
		}
		t.Fatalf("it ended without saying %q", words)
	}
	await("(sh) is alive")
	_, _ = io.WriteString(lines, logLines("Sampled model: m"))
	await("resolved [stalled]")
	_ = writer.Process.Kill()
	await("crashed at iteration 0 of 9: process")
	if got := <-status; got != exitFailed {
		t.Errorf("status %d", got)
	}
}

func TestWatchEndsWithItsPipe(t *testing.T) {
	t.Parallel()
	got := command(`{"step": 1, "loss": 0.5}`+"\n", "watch", "-")
	if got.status != exitDone || !strings.Contains(got.stderr, "the pipe was closed") {
		t.Errorf("%+v", got)
	}
	if got := command("", "watch", "-"); got.status != exitFailed || !strings.Contains(got.stderr, "no run found") {
		t.Errorf("with an empty pipe: %+v", got)
	}
}
