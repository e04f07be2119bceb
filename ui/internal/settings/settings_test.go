package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/keymap"
)

func load(t *testing.T, content string) (Settings, error) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

// This is every setting of the first release. It must load for ever.
func TestEverySetting(t *testing.T) {
	s, err := load(t, "\xef\xbb\xbftheme = \"light\"\r\nascii = true\nmouse = false\n[keys]\nbest = [\"p\", \"f2\"]\nparent = [\"b\"]\n")
	if action, _ := s.Keys.Lookup(keymap.Programs, "p"); err != nil || s.Theme != "light" || !s.ASCII || s.Mouse || action != keymap.Best {
		t.Errorf("got %+v, p does %q, error %v", s, action, err)
	}
}

func TestNoFileIsTheDefault(t *testing.T) {
	if s, err := Load(filepath.Join(t.TempDir(), "absent")); err != nil || s.Theme != "auto" || !s.Mouse {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"# theme = 1\ntheme = \"pink\"":           ":2: the theme is one of",
		"\n\ncolour = \"dark\"":                   `:3: there is no setting "colour"`,
		"ascii = true\ntheme = dark":              ":2: ",
		"[keys]\nbest = \"B\"":                    ":2: a value of the wrong type",
		"[keys]\nnext-tab = [\"f1\"]\nfly = []":   `:3: there is no action "fly"`,
		"[keys]\n\nnext = [\"control n\"]":        `:3: "control n" is not a key`,
		"[keys]\nmark = [\"f3\"]\nbest = [\"q\"]": `:3: "q" is also the key for quit`,
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), "config.toml"+want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
