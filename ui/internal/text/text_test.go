package text

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"evoscope/ui/internal/theme"
)

func TestCleanSpellsOutWhatATerminalWouldObey(t *testing.T) {
	for raw, want := range map[string]string{
		"plain 训练": "plain 训练", "\x1b[31m\a\r\n\x7f": "^[[31m^G^M^J^?", "a\tb": "a    b", "\u009b\u202e": "<U+009B><U+202E>", "\xff": "\ufffd",
	} {
		if got := Clean(raw); got != want {
			t.Errorf("Clean(%q) = %q, want %q", raw, got, want)
		}
	}
	if got := CleanLines("a\tb\r\nc\x1b\n"); got != "a\tb\nc^[\n" {
		t.Errorf("CleanLines gave %q", got)
	}
}

func plain(lines []Line) []string { return strings.Split(Render(lines, nil), "\n") }

func TestWrapping(t *testing.T) {
	if got := plain(New(theme.Plain, "one two three 训练训练训练").Wrap(9, 9)); !slices.Equal(got, []string{"one two ", "three ", "训练训练", "训练"}) {
		t.Errorf("got %q", got)
	}
	parts := New(theme.Plain, "new best").Then(" · ", New(theme.Plain, "1 of 2 edits")).Then(" · ", New(theme.Plain, "+1"))
	if got := plain(parts.WrapAt(" · ", 18, 3)); !slices.Equal(got, []string{"new best", "1 of 2 edits · +1"}) {
		t.Errorf("got %q", got)
	}
}

func TestPaintCutsAcrossSpans(t *testing.T) {
	got := New(theme.Good, "abc").Add(theme.Bad, "def").Paint([][]int{{2, 4}}, theme.OnMatch)
	want := Line{{"ab", theme.Good}, {"c", theme.Good | theme.OnMatch}, {"d", theme.Bad | theme.OnMatch}, {"ef", theme.Bad}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzFit(f *testing.F) {
	for _, seed := range []string{"", "plain", "训练e\u0301", "👩\u200d🔬🇩🇪", "\x1b[2J\t\xff\u009b", "★\ufe0f", "\u0301", "\xc6\ufe0f"} {
		f.Add(seed, "x", 5)
	}
	f.Fuzz(func(t *testing.T, a, b string, width int) {
		width = max(width%200, 0)
		line := New(theme.Plain, a).Add(theme.Plain, " ").Add(theme.Plain, b)
		got := Render([]Line{line.Fit(width)}, nil)
		if strings.ContainsFunc(got, isHarmful) || ansi.StringWidth(got) > width {
			t.Errorf("%q in %d cells is %q", line, width, got)
		}
		if rows := line.Wrap(width, 1<<20); len(rows) > len(line.String())+1 {
			t.Errorf("wrapping %q made no progress", line)
		}
	})
}

// This is why text is cleaned, measured and cut here before Lip Gloss styles it.
func TestLipGlossPassesControlCharactersOn(t *testing.T) {
	if got := lipgloss.NewStyle().MaxWidth(10).Render("a\x1b[2J\a"); !strings.Contains(got, "\x1b[2J") {
		t.Errorf("Lip Gloss now makes it %q", got)
	}
}

func TestShortenKeepsWhatTellsNamesApart(t *testing.T) {
	for _, c := range []struct{ names, want []string }{
		{[]string{"a", "b"}, []string{"a", "b"}},
		{[]string{"ppo_hopper_long_name_seed1", "ppo_hopper_long_name_seed2"}, []string{"…long_name_seed1", "…long_name_seed2"}},
		{[]string{"sweep/ppo_lr=0.1_hopper_medium_v2", "sweep/ppo_lr=0.2_hopper_medium_v2"}, []string{"…lr=0.1_…v2", "…lr=0.2_…v2"}},
		{[]string{"other", "models/qwen-7b-instruct-chat-v1", "models/qwen-3b-instruct-chat-v1"}, []string{"other", "…7b-…chat-v1", "…3b-…chat-v1"}},
	} {
		if got := Shorten(c.names, 16); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
