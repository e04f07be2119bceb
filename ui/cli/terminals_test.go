//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

func withEnv(variables ...string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, variables...) }
}

func (w *window) signal(sent syscall.Signal) {
	w.Helper()
	if err := w.cmd.Process.Signal(sent); err != nil {
		w.Fatal(err)
	}
}

func (w *window) isCooked() bool {
	state, err := term.GetState(w.keys.Fd())
	return err == nil && *state == *w.cooked
}

func TestCopyIsWrappedForScreenAndTmux(t *testing.T) {
	for variable, want := range map[string]string{"TERM=screen": "\x1bP\x1b]52;c;", "TMUX=1": "\x1bPtmux;\x1b\x1b]52;c;"} {
		w := launch(t, 100, 30, withEnv(variable), evolutionRun).waitFor("edits applied").press("y").waitFor("sent ")
		w.until("the wrapped copy", func() bool { return bytes.Contains(w.raw, []byte(want)) })
	}
}

func TestALargeCopyIsOfferedAsAFile(t *testing.T) {
	dir, code := t.TempDir(), strings.Repeat("x = 1\n", 20_000)
	trace := fileWith(t, "t.jsonl", fmt.Sprintf(`{"iteration": 1, "parent_id": "s", "child_id": "a", "child_metrics": {"m": 1}, "child_code": %q}`+"\n", code))
	w := launch(t, 120, 30, func(cmd *exec.Cmd) { cmd.Dir = dir }, trace).waitFor("x = 1")
	w.press("y").waitFor("too much for the clipboard").press("\r").waitFor("saved to copied.txt")
	if got, err := os.ReadFile(filepath.Join(dir, "copied.txt")); err != nil || string(got) != code {
		t.Errorf("saved %d of %d bytes (%v)", len(got), len(code), err)
	}
}

func TestLesserTerminals(t *testing.T) {
	launch(t, 100, 40, withEnv("TERM=dumb"), evolutionRun).waitFor("iterations")
	launch(t, 100, 30, withEnv("LANG=en_GB.ISO-8859-1"), evolutionRun).waitFor("+ Lineage")
	launch(t, 200, 30, withEnv("EVOSCOPE_CONFIG="+filepath.Join(t.TempDir(), "none.toml")), evolutionRun).waitFor("none.toml, which does not exist")
}

func TestAQuotedEditor(t *testing.T) {
	editor := filepath.Join(t.TempDir(), "my editor")
	if err := os.WriteFile(editor, []byte("#!/bin/sh\necho \"given $1\"\nread -r line\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	w := launch(t, 100, 30, withEnv(`EDITOR="`+editor+`" 'two words'`), evolutionRun).waitFor("edits applied")
	w.press("e").waitFor("given two words").press("\r").waitFor("Lineage").press("q").ends(exitDone)
}

func TestStoppingGivesTheTerminalBack(t *testing.T) {
	w := launch(t, 100, 30, nil, evolutionRun).waitFor("Lineage")
	for i, stop := range []func(){func() { w.signal(syscall.SIGTSTP) }, func() { w.press("\x1a") }} {
		stop()
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(w.cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || !status.Stopped() {
			t.Fatalf("it did not stop: %v, %v", status, err)
		}
		if !w.isCooked() {
			t.Error("it stopped with the terminal raw")
		}
		w.until("the shell's screen", func() bool { return !w.screen.IsAltScreen() })
		w.signal(syscall.SIGCONT)
		w.waitFor("? help").press(fmt.Sprint(i + 2)).waitFor([]string{"initial →", "metrics"}[i])
	}
	w.press("q").ends(exitDone)
}

func TestASignalEndsItOnAFrozenTerminal(t *testing.T) {
	w := launch(t, 100, 30, nil, "demo").waitFor("Lineage")
	if err := unix.IoctlSetInt(int(w.tty.Fd()), unix.TCXONC, unix.TCOOFF); err != nil {
		t.Fatal(err)
	}
	w.signal(syscall.SIGTERM)
	_ = w.cmd.Wait() // the status is checked below
	left, _ := os.ReadDir(w.temporary)
	if status := w.cmd.ProcessState.ExitCode(); status != exitFailed || !w.isCooked() || len(left) > 0 {
		t.Errorf("status %d, cooked %v, and %d temporary files", status, w.isCooked(), len(left))
	}
}
