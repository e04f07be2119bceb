package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestUnified(t *testing.T) {
	const header, bare = "--- a\n+++ b\n", "\\ No newline at end of file\n"
	for _, c := range []struct{ before, after, want string }{
		{"x\n", "x\n", ""},
		{"", "x\n", header + "@@ -0,0 +1 @@\n+x\n"},
		{"x\r\ny", "", header + "@@ -1,2 +0,0 @@\n-x\r\n-y\n" + bare},
		{"x", "x\n", header + "@@ -1 +1 @@\n-x\n" + bare + "+x\n"},
		{"x\n1\n2\n3\n4\n5\n6\ny\n", "1\n2\n3\n4\n5\n6\n", header + "@@ -1,8 +1,6 @@\n-x\n 1\n 2\n 3\n 4\n 5\n 6\n-y\n"},
		{"x\n1\n2\n3\n4\n5\n6\n7\ny\n", "1\n2\n3\n4\n5\n6\n7\n", header + "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-y\n"},
	} {
		if got := Unified("a", "b", c.before, c.after); got != c.want {
			t.Errorf("%q to %q:\ngot  %q\nwant %q", c.before, c.after, got, c.want)
		}
	}
	if got := Unified("a\nb", "c", "", "x"); !strings.HasPrefix(got, "--- \"a\\012b\"\n+++ c\n") {
		t.Errorf("a name broke the header: %q", got)
	}
}

// patched applies a patch strictly: every position, count and old line must be right.
func patched(t *testing.T, before, patch string) string {
	t.Helper()
	old, at := slices.Collect(strings.Lines(before)), 0
	var out []string
	for _, hunk := range strings.Split(strings.ReplaceAll(patch, "\n@@ -", "\n\x00"), "\x00")[1:] {
		lines := slices.Collect(strings.Lines(hunk))
		var from, to []string
		for i, line := range lines[1:] {
			if i+2 < len(lines) && lines[i+2][0] == '\\' {
				line = strings.TrimSuffix(line, "\n")
			}
			if line[0] == ' ' || line[0] == '-' {
				from = append(from, line[1:])
			}
			if line[0] == ' ' || line[0] == '+' {
				to = append(to, line[1:])
			}
		}
		var start int
		if _, err := fmt.Sscanf(hunk, "%d", &start); err != nil {
			t.Fatal(err)
		}
		start = max(start-1, 0)
		out = append(out, old[at:start]...)
		header := fmt.Sprintf("%d,%d +%d,%d @@\n", start+min(len(from), 1), len(from), len(out)+min(len(to), 1), len(to))
		at = start + len(from)
		if lines[0] != strings.ReplaceAll(header, ",1 ", " ") || !slices.Equal(old[start:at], from) {
			t.Fatalf("hunk %q does not fit %q", hunk, before)
		}
		out = append(out, to...)
	}
	return text(out) + text(old[at:])
}

func randomPair(r *rand.Rand) (before, after string) {
	finish := func(lines []string) string {
		s := strings.NewReplacer("line 0", "", "1\n", "1\r\n", "line 2", "-- x").Replace(text(lines))
		return s[:max(len(s)-r.IntN(2), 0)]
	}
	a := randomLines(r, r.IntN(1<<r.IntN(7)), 8)
	return finish(a), finish(mutated(r, a, r.IntN(5), 8))
}

func TestUnifiedReproducesAfter(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 3000 {
		before, after := randomPair(r)
		if got := patched(t, before, Unified("a", "b", before, after)); got != after {
			t.Fatalf("patching %q gave %q, want %q", before, got, after)
		}
	}
}
