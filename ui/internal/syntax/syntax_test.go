package syntax

import (
	"slices"
	"strings"
	"testing"

	"evoscope/ui/internal/theme"
)

func TestColours(t *testing.T) {
	for _, c := range []struct{ hint, code, keyword, comment string }{
		{"python", "def f(x):\n  '''a # b\n  c'''\n  return 1.5  # why", "def", "# why"},
		{"python", "int a;\n/* x\ny */ f();\ng();", "int", "/* xy */"},
		{"", "fn f() {\n let a = 1; // one\n g();\n}", "let", "// one"},
		{".cu", "__global__ void f() {} // kernel", "void", "// kernel"},
		{".v", "module m; // gate\nendmodule", "endmodule", "// gate"},
		{".R", "f <- function(x) x # same", "function", "# same"},
		{".py", "a = '\xff'\r\nb = 1\rc\nif a: pass # end", "pass", "# end"},
	} {
		lines := strings.Split(c.code, "\n")
		got := map[theme.Style]string{}
		for i, line := range For(c.hint, c.code).Colour(t.Context(), lines) {
			whole := ""
			for _, span := range line {
				got[span.Style] += span.Text
				whole += span.Text
			}
			if line != nil && whole != lines[i] {
				t.Errorf("%q became %q", lines[i], whole)
			}
		}
		if !strings.Contains(got[theme.Keyword], c.keyword) || got[theme.Comment] != c.comment {
			t.Errorf("%q has keywords %q and comments %q", c.code, got[theme.Keyword], got[theme.Comment])
		}
	}
	if !For(".txt", "if 1 # no").Plain() || !For(".no-such-language", "").Plain() {
		t.Error("plain text is coloured")
	}
}

func BenchmarkColour(b *testing.B) {
	lines := slices.Repeat([]string{`    for i in range(n): total += weigh(items[i], 0.25, mode="fast")  # why`}, 1000)
	for b.Loop() {
		For(".py", "").Colour(b.Context(), lines)
	}
}
