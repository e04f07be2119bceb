package logview

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/model/logbook"
)

func readConsole(t *testing.T, text string, query logbook.Query) logbook.Stretch {
	t.Helper()
	path := filepath.Join(t.TempDir(), "train.log")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	stretch, err := Console(path).Read(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return stretch
}

func TestAConsoleOpensAtAPlace(t *testing.T) {
	noon := float64(time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC).Unix())
	step := func(name string, n float64) logbook.Place { return logbook.Place{StepName: name, Step: n} }
	const stamped = "[2026-03-01T12:59:00] a\n[INFO] 2026-03-01 13:00:02,123 b\n2026-03-01 13:01:00 c\n"
	for name, c := range map[string]struct {
		text  string
		place logbook.Place
		line  int
	}{
		"the next step that is printed": {"max_steps: 900\nStep 10 a\nStep 20 b\nStep 30 c\n", step("step", 15), 3},
		"a dict":                        {"{'step': 1}\n{'step': 2}\n", step("step", 2), 2},
		"padded epochs":                 {"Epoch [009/100] step 5\nEpoch [010/100] step 5\n", step("epoch", 10), 2},
		"the later of two launches":     {"iter 1\niter 2\niter 1\niter 2\n", step("step", 2), 4},
		"a setting is no step":          {"steps: 1000\nsave_step=10\nhello\n", step("step", 5), 0},
		"a step that was not reached":   {"step 1\nstep 2\n", step("step", 3), 0},
		"a time in another zone":        {stamped, logbook.Place{Time: noon, Zone: -3600}, 2},
		"a time before the log":         {stamped, logbook.Place{Time: noon}, 0},
	} {
		if got := readConsole(t, c.text, logbook.Query{Around: c.place}).Found; got != c.line {
			t.Errorf("%s: opened at line %d, want %d", name, got, c.line)
		}
	}
}

func TestAConsoleIsShownAsATerminalLeftIt(t *testing.T) {
	const text = " 1%\r 50%\r100%\r\n\x1b[32mkey\x1b[0m sk-abcdefghijklmnopqrstuvwxyz012345\nUserWarning: slow\n" +
		"Traceback (most recent call last):\n  File \"a.py\"\nKeyboardInterrupt\nbye"
	var got []string
	for _, line := range readConsole(t, text, logbook.Query{}).Lines {
		got = append(got, fmt.Sprint(line.Level, " ", strings.Fields(line.Text)[0]))
		if strings.Contains(line.Text, "abcdefgh") {
			t.Errorf("a key is shown: %s", line.Text)
		}
	}
	want := []string{"0 100%", "0 key", "1 UserWarning:", "2 Traceback", "2 File", "2 KeyboardInterrupt", "0 bye"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongConsoleIsReadAroundThePlace(t *testing.T) {
	text := strings.Repeat("x\n", 5*mostLines)
	for around, want := range map[int][2]int{0: {4*mostLines + 1, 5 * mostLines}, 1: {1, mostLines / 2}, 10001: {8001, 12000}} {
		lines := readConsole(t, text, logbook.Query{Around: logbook.Place{Line: around}}).Lines
		if got := [2]int{lines[0].Number, lines[len(lines)-1].Number}; got != want {
			t.Errorf("around line %d: got %v, want %v", around, got, want)
		}
	}
}

func TestTheConsoleOfARunAmongOthers(t *testing.T) {
	for _, c := range []struct{ names, run, want string }{
		{"metrics.jsonl slurm-7.out debug.log", "metrics.jsonl", "slurm-7.out"},
		{"a.jsonl a.log b.jsonl b.log", "b.jsonl", "b.log"},
		{"a.jsonl a.log b.jsonl", "b.jsonl", ""},
		{"metrics.log requirements.txt", "metrics.log", ""},
		{"progress.csv log.txt", ".", "log.txt"},
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(c.names) {
			if err := os.WriteFile(filepath.Join(dir, name), nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		run := filepath.Join(dir, c.run)
		got := ConsolesIn(dir).Of(run, func(path string) bool { return path == run })
		if strings.TrimPrefix(string(got), dir+string(filepath.Separator)) != c.want {
			t.Errorf("%s among %s: got %q, want %q", c.run, c.names, got, c.want)
		}
	}
}

func TestOnlyTheEndOfAHugeConsoleIsRead(t *testing.T) {
	defer func(usual int64) { longestConsole = usual }(longestConsole)
	longestConsole = 16
	stretch := readConsole(t, "first\nsecond\nthird\nfourth\nfifth\n", logbook.Query{})
	if got := fmt.Sprint(stretch.Name, ": ", stretch.Lines[0].Text); got != "the end of train.log: fifth" {
		t.Error(got)
	}
}
