package ui

import (
	"context"
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"evoscope/ingest"
	"evoscope/keymap"
	"evoscope/ui/internal/theme"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

const (
	evolution = "../testdata/openevolve"
	sweep     = "../testdata/sweep"
	oneLog    = sweep + "/optimizer.lr=0.003,seed=0"
	apollo    = "../testdata/alphaapollo"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

// user drives the real program, doing by hand what Bubble Tea's loop would.
type user struct {
	testing.TB
	*app
	terminal strings.Builder // what the program wrote other than frames
}

// explore opens paths as they are, an hour and a half after their last write.
func explore(t testing.TB, paths ...string) *user {
	u := start(t, ingest.Options{}, paths...)
	u.env.Now = func() (latest time.Time) {
		for _, run := range u.workspace.Runs {
			if run.Written.After(latest) {
				latest = run.Written
			}
		}
		return latest.Add(90 * time.Minute)
	}
	return u.loaded()
}

// follow opens paths and keeps reading.
func follow(t testing.TB, paths ...string) *user {
	return start(t, ingest.Options{Follow: true, Poll: 20 * time.Millisecond}, paths...).loaded()
}

func start(t testing.TB, o ingest.Options, paths ...string) *user {
	t.Helper()
	session, err := ingest.Open(paths, o)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	u := &user{TB: t}
	u.app = newApp(ctx, Options{Session: session, Paths: paths, Stdout: io.Writer(&u.terminal)}, theme.New(termenv.TrueColor, false), keymap.Default())
	t.Cleanup(func() {
		u.cleanUp(cancel)
		session.Close()
	})
	u.env.Tasks.Patience = 10 * time.Second
	u.Update(tea.WindowSizeMsg{Width: 120, Height: 36})
	return u
}

func (u *user) loaded() *user {
	u.Helper()
	u.until("the first read ends", func() bool { return !u.env.Loading })
	return u.settle()
}

// until lets batches and background work in until a condition holds.
func (u *user) until(what string, holds func() bool) {
	u.Helper()
	timeout := time.NewTimer(time.Minute)
	defer timeout.Stop()
	for u.draw(); !holds(); u.draw() {
		select {
		case batch, open := <-u.batches:
			if open {
				u.apply(batch)
			} else {
				u.batches = nil
			}
		case <-u.env.Tasks.Woken():
		case <-timeout.C:
			u.Fatalf("gave up waiting until %s:\n%s", what, u.text())
		}
	}
}

func (u *user) settle() *user {
	u.Helper()
	u.until("background work ends", func() bool { return !u.env.Tasks.Busy() })
	return u
}

func (u *user) resize(width, height int) *user {
	u.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return u.settle()
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "space": tea.KeySpace, "tab": tea.KeyTab, "shift+tab": tea.KeyShiftTab,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "end": tea.KeyEnd,
	"pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "backspace": tea.KeyBackspace,
	"ctrl+x": tea.KeyCtrlX, "ctrl+d": tea.KeyCtrlD, "ctrl+u": tea.KeyCtrlU, "ctrl+f": tea.KeyCtrlF, "ctrl+b": tea.KeyCtrlB, "ctrl+c": tea.KeyCtrlC, "ctrl+z": tea.KeyCtrlZ,
}

// keyOf returns a named key, or else text as if typed at once.
func keyOf(name string) tea.KeyMsg {
	if kind, named := namedKeys[name]; named {
		return tea.KeyMsg{Type: kind, Runes: []rune(map[string]string{"space": " "}[name])}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func (u *user) press(keys ...string) *user {
	u.Helper()
	for _, key := range keys {
		u.Update(keyOf(key))
		u.settle()
	}
	return u
}

// click presses the mouse on the first place where a text is shown.
func (u *user) click(label string) *user {
	u.Helper()
	for y, line := range u.lines() {
		if before, _, found := strings.Cut(line, label); found {
			u.Update(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
			return u.settle()
		}
	}
	u.Fatalf("no %q to click on:\n%s", label, u.text())
	return u
}

func (u *user) lines() []string {
	lines := strings.Split(ansi.Strip(u.frame), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

func (u *user) text() string { return strings.Join(u.lines(), "\n") + "\n" }

func (u *user) sees(texts ...string) *user {
	u.Helper()
	for _, want := range texts {
		if !strings.Contains(u.text(), want) {
			u.Fatalf("the screen lacks %q:\n%s", want, u.text())
		}
	}
	return u
}

func (u *user) seesNo(text string) *user {
	u.Helper()
	if strings.Contains(u.text(), text) {
		u.Fatalf("the screen has %q:\n%s", text, u.text())
	}
	return u
}

func (u *user) waitFor(text string) *user {
	u.Helper()
	u.until("the screen has "+text, func() bool { return strings.Contains(u.text(), text) })
	return u.settle()
}

// cursor returns the first pane's selected row, and how far below the header it is.
func (u *user) cursor() (row string, y int) {
	u.Helper()
	for y, line := range u.lines() {
		if rest, found := strings.CutPrefix(line, "│▶"); found {
			row, _, _ = strings.Cut(rest, " ││")
			return strings.Join(strings.Fields(row), " "), y - u.chrome.bodyTop
		}
	}
	u.Fatalf("no row is selected:\n%s", u.text())
	return "", 0
}

func (u *user) isOn(want string) *user {
	u.Helper()
	if row, _ := u.cursor(); !strings.Contains(row, want) {
		u.Fatalf("the cursor is on %q, not %q:\n%s", row, want, u.text())
	}
	return u
}
