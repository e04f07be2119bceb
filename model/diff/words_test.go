package diff

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func pick(s string, ranges []Range) (words []string) {
	for _, r := range ranges {
		words = append(words, s[r.Start:r.End])
	}
	return words
}

func TestWords(t *testing.T) {
	long := strings.Repeat("10, ", 100000)
	for _, c := range []struct {
		before, after  string
		removed, added []string
	}{
		{"same", "same", nil, nil},
		{"RATE = 0.25", "RATE = 0.35", []string{"0.25"}, []string{"0.35"}},
		{"K = 100000", "K = 250000", []string{"100000"}, []string{"250000"}},
		{"f(old_name, 1)", "f(new_name, 1)", []string{"old_name"}, []string{"new_name"}},
		{"total = a + b", "total = c + d", []string{"a", "b"}, []string{"c", "d"}},
		{"# keep the old way here", "# keep the new path here", []string{"old way"}, []string{"new path"}},
		{"x = 1", "x = 1  # a long remark", nil, []string{"  # a long remark"}},
		{"  go()", "    go()", nil, []string{"  "}},
		{"naïve = 增加步长", "naïve = 减少步长", []string{"增加"}, []string{"减少"}},
		{"        return best", "        while queue:", nil, nil},
		{"", "new", nil, nil},
		{long + "1, " + long, long + "2, " + long, []string{"1"}, []string{"2"}},
		{"a " + long + "a", "b " + long + "b", nil, nil},
	} {
		removed, added := Words(c.before, c.after)
		if r, a := pick(c.before, removed), pick(c.after, added); !slices.Equal(r, c.removed) || !slices.Equal(a, c.added) {
			t.Errorf("%.40q to %.40q: got %q, %q; want %q, %q", c.before, c.after, r, a, c.removed, c.added)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("x = f(é, 1.5)", "x = g(è, 1.5) + 2")
	f.Fuzz(func(t *testing.T, before, after string) {
		unchanged := func(s string, ranges []Range) string {
			rest, at := "", 0
			for _, r := range ranges {
				if r.Start < at || r.End <= r.Start || utf8.ValidString(s) && !utf8.ValidString(s[r.Start:r.End]) {
					t.Fatalf("bad ranges %v in %q", ranges, s)
				}
				rest, at = rest+s[at:r.Start], r.End
			}
			return strings.Join(strings.Fields(strings.ToValidUTF8(rest+s[at:], "")), "")
		}
		removed, added := Words(before, after)
		a, b := unchanged(before, removed), unchanged(after, added)
		if a != b && len(removed)+len(added) > 0 && utf8.ValidString(before) && utf8.ValidString(after) {
			t.Fatalf("the unchanged parts differ: %q and %q", a, b)
		}
	})
}

func BenchmarkWords(b *testing.B) {
	for b.Loop() {
		Words("    cost = dist(here, stops[i]) + 0.6 * pull(i)", "    cost = dist(last, stops[i]) - 0.3 * pull(i)")
	}
}
