package syntax

import (
	"slices"
	"strings"
	"testing"

	"evoscope/ui/internal/theme"
)

func TestColours(t *testing.T) {
	for _, c := range []struct {
		hint, code string
		want       map[theme.Style][]string
	}{
		{"python", "def f(x1):\n  '''a # b\n  c'''\n  return \"\\\"#\" + 1.5  # why", map[theme.Style][]string{
			theme.Keyword: {"def", "return"}, theme.Literal: {"'''a # b", "  c'''", `"\"#"`}, theme.Number: {"1.5"}, theme.Comment: {"# why"},
		}},
		{"python", "int a;\n/* x\ny */ f();\ng();\n#include", map[theme.Style][]string{theme.Keyword: {"int"}, theme.Comment: {"/* x", "y */"}}},
		{".txt", "if 1 # no", map[theme.Style][]string{}},
	} {
		h, got := Highlighter{Language: For(c.hint, c.code)}, map[theme.Style][]string{}
		for line := range strings.SplitSeq(c.code, "\n") {
			coloured := h.Line(line)
			for _, span := range coloured {
				got[span.Style] = append(got[span.Style], span.Text)
			}
			if coloured.String() != line {
				t.Errorf("%q became %q", line, coloured)
			}
		}
		for _, style := range []theme.Style{theme.Keyword, theme.Literal, theme.Number, theme.Comment} {
			if !slices.Equal(got[style], c.want[style]) {
				t.Errorf("%q: style %d is on %q, want %q", c.code, style, got[style], c.want[style])
			}
		}
	}
}

func BenchmarkHighlight(b *testing.B) {
	const line = `    for i in range(n): total += weigh(items[i], 0.25, mode="fast")  # why`
	for b.Loop() {
		h := Highlighter{Language: python}
		for range 360 << 10 / len(line) {
			h.Line(line)
		}
	}
}
