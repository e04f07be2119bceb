package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/muesli/termenv"

	"evoscope/ui/internal/theme"
)

var screens = []struct{ name, path, keys string }{
	{"explore", evolution, ""},
	{"explore-prompt", evolution, "P"},
	{"explore-list", evolution, "t R"},
	{"explore-blame", evolution, "B enter"},
	{"explore-side-by-side", evolution, "M v enter +"},
	{"explore-metrics", evolution, "[ ["},
	{"story", evolution, "2 i"},
	{"islands", evolution, "3 v"},
	{"population", evolution, "4"},
	{"events", evolution, "5"},
	{"payoff", evolution, "6"},
	{"rank", evolution, "r"},
	{"help", evolution, "?"},
	{"curves", oneLog, ", ,"},
	{"curve", oneLog, "enter s s"},
	{"records", oneLog, "2 n"},
	{"config", oneLog, "3"},
	{"runs", sweep, ""},
	{"runs-curves", sweep, "2"},
	{"runs-table", sweep, "3 enter"},
	{"runs-diff", sweep, "3 space j space"},
	{"problems", apollo, "n"},
	{"attempts", apollo, "n 2 ]"},
	{"rounds", apollo, "3"},
	{"apollo-config", apollo, "4"},
}

func TestGoldenScreens(t *testing.T) {
	for _, s := range screens {
		t.Run(s.name, func(t *testing.T) {
			var got strings.Builder
			for _, size := range [][2]int{{80, 24}, {120, 36}} {
				u := explore(t, s.path).resize(size[0], size[1]).press(strings.Fields(s.keys)...)
				fmt.Fprintf(&got, "%dx%d after keys: %s\n%s", size[0], size[1], s.keys, filepath.ToSlash(u.text()))
			}
			path := filepath.Join("..", "testdata", "screens", s.name+".txt")
			if *update {
				if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(path); err != nil || string(want) != got.String() {
				t.Errorf("differs from %s (%v); if that is meant, run: go test ./ui -update\n%s", path, err, got.String())
			}
		})
	}
}

func TestPlainTerminalsGetNoColourAndOnlyASCII(t *testing.T) {
	for _, s := range screens {
		u := explore(t, s.path)
		u.env.Theme = theme.New(termenv.Ascii, true)
		u.resize(100, 30).press(strings.Fields(s.keys)...)
		for _, code := range styleCode.FindAllString(u.frame, -1) {
			if strings.Trim(code, "\x1b[m;01247") != "" || strings.Contains(code, "44") {
				t.Fatalf("%s: %q is more than bold, faint, underline or reverse", s.name, code)
			}
		}
		if i := strings.IndexFunc(u.text(), func(r rune) bool { return r > unicode.MaxASCII }); i >= 0 {
			t.Errorf("%s: %q is not ASCII:\n%s", s.name, []rune(u.text()[i:])[0], u.text())
		}
	}
}
