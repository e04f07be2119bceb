package diff

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func randomLines(r *rand.Rand, n, symbols int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", r.IntN(symbols))
	}
	return lines
}

func numbered(prefix string, n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("%s_%d = f(%d)\n", prefix, i, i)
	}
	return lines
}

func shuffled(lines []string) []string {
	lines = slices.Clone(lines)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return lines
}

// program simulates 3,000 lines that share only their scaffolding with another name's.
func program(name string) string {
	r, lines := rand.New(rand.NewPCG(uint64(name[0]), 0)), numbered(name, 3000)
	for i := range lines {
		if r.IntN(3) == 0 {
			lines[i] = []string{"\n", "}\n", "return nil\n"}[r.IntN(3)]
		}
	}
	return text(lines)
}

func mutated(r *rand.Rand, lines []string, edits, symbols int) []string {
	for range edits {
		at := r.IntN(len(lines) + 1)
		lines = slices.Concat(lines[:at], randomLines(r, r.IntN(3), symbols), lines[min(at+r.IntN(3), len(lines)):])
	}
	return lines
}

func text(lines []string) string { return strings.Join(lines, "") }

func lcsLength(a, b []string) int {
	previous, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for _, x := range a {
		for j, y := range b {
			if row[j+1] = max(row[j], previous[j+1]); x == y {
				row[j+1] = previous[j] + 1
			}
		}
		previous, row = row, previous
	}
	return previous[len(b)]
}

// checkedLines is Lines, with everything that Diff promises checked.
func checkedLines(t *testing.T, before, after string) Diff {
	t.Helper()
	d := Lines(before, after)
	var a, b []string
	for i, line := range d.Lines {
		want := Line{Op: line.Op, Text: line.Text}
		if line.Op != Added {
			a = append(a, line.Text)
			want.Old = len(a)
		}
		if line.Op != Removed {
			b = append(b, line.Text)
			want.New = len(b)
		}
		if line != want || i > 0 && line.Op == Removed && d.Lines[i-1].Op == Added {
			t.Fatalf("line %d is misnumbered or out of order: %+v", i, line)
		}
	}
	if !slices.Equal(a, Split(before)) || !slices.Equal(b, Split(after)) {
		t.Fatalf("the diff does not reconstruct %.200q and %.200q", before, after)
	}
	if d.Added != len(d.Lines)-len(a) || d.Removed != len(d.Lines)-len(b) {
		t.Fatalf("wrong counts: +%d -%d", d.Added, d.Removed)
	}
	return d
}

func checkMinimal(t *testing.T, before, after string) {
	t.Helper()
	d, a := checkedLines(t, before, after), slices.Collect(strings.Lines(before))
	if want := len(a) - lcsLength(a, slices.Collect(strings.Lines(after))); d.Removed != want || d.Approximate {
		t.Fatalf("removed %d, want %d (approximate: %v) for %q and %q", d.Removed, want, d.Approximate, before, after)
	}
}

func TestSplit(t *testing.T) {
	for in, want := range map[string][]string{"": nil, "\n": {""}, "a": {"a"}, "a\n": {"a"}, "a\r\n\n": {"a\r", ""}} {
		if got := Split(in); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestLinesPlacesBlocks(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"empty", "", "", ""},
		{"final newline", "a\nb", "a\nb\n", " -+"},
		{"whole function", "@jit\ndef a():\n  x\n\n@jit\ndef c():\n", "@jit\ndef a():\n  x\n\n@jit\ndef b():\n  y\n\n@jit\ndef c():\n", "    ++++  "},
		{"first function", "@jit\ndef b():\n", "@jit\ndef a():\n\n@jit\ndef b():\n", "+++  "},
		{"beside its replacement", "a\nx\nx\nb\n", "a\ny\nx\nb\n", " -+  "},
	} {
		got := ""
		for _, line := range checkedLines(t, c.before, c.after).Lines {
			got += string(" -+"[line.Op])
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLinesIsMinimal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 3000 {
		size, symbols := []int{6, 30, 200}[i%3], 1+r.IntN(1<<r.IntN(9))
		if i%50 == 0 {
			size = 1000
		}
		a := randomLines(r, r.IntN(size), symbols)
		checkMinimal(t, text(a), text(randomLines(r, r.IntN(size), symbols)))
		checkMinimal(t, text(a), text(mutated(r, a, r.IntN(12), symbols)))
	}
}

func TestMyersCutsOnAShortestScript(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	ids := func(lines []string) (out []int32) {
		for _, line := range lines {
			out = append(out, int32(line[len(line)-2]))
		}
		return out
	}
	var m myers
	for range 20000 {
		a, b := randomLines(r, 2+r.IntN(20), 3), randomLines(r, 2+r.IntN(6), 3)
		if head, tail := commonEnds(a, b); head+tail > 0 {
			continue
		}
		x, y, ok := m.cut(ids(a), ids(b), exactWork)
		if !ok || x+y == 0 || x+y == len(a)+len(b) || lcsLength(a[:x], b[:y])+lcsLength(a[x:], b[y:]) != lcsLength(a, b) {
			t.Fatalf("cut %q and %q at %d, %d (%v)", a, b, x, y, ok)
		}
	}
}

func TestScatteredChangesAreCountedExactly(t *testing.T) {
	a := numbered("x", 3000)
	b := slices.Clone(a)
	for i := range 100 {
		b[i*30] = "changed\n"
	}
	if d := checkedLines(t, text(a), text(b)); d.Added != 100 || d.Removed != 100 {
		t.Errorf("got +%d -%d, want 100 of each", d.Added, d.Removed)
	}
}

func TestUnlikeTextsAreExactInLittleMemory(t *testing.T) {
	for name, c := range map[string][2]string{
		"rewrite": {program("a"), program("b")},
		"shuffle": {text(numbered("x", 10000)), text(shuffled(numbered("x", 10000)))},
	} {
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		d := Lines(c[0], c[1])
		runtime.ReadMemStats(&end)
		if used := end.TotalAlloc - start.TotalAlloc; used > 5<<20 || d.Approximate {
			t.Errorf("%s: allocated %d bytes, approximate: %v", name, used, d.Approximate)
		}
	}
}

func TestPastTheWorkBoundMovedBlocksAreStillFound(t *testing.T) {
	a := numbered("x", 50000)
	d := checkedLines(t, text(a), text(slices.Concat(a[8000:], a[:8000])))
	if !d.Approximate || d.Removed != 8000 {
		t.Errorf("removed %d, approximate: %v; want 8000, true", d.Removed, d.Approximate)
	}
}

func TestAnyWorkBoundGivesACommonSubsequence(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	kept := func(lines []string, changed []bool) (out []string) {
		for i, line := range lines {
			if !changed[i] {
				out = append(out, line)
			}
		}
		return out
	}
	for range 2000 {
		symbols := 1 + r.IntN(60)
		a, b := randomLines(r, r.IntN(80), symbols), randomLines(r, r.IntN(80), symbols)
		removed, added, approximate := compareWithin(a, b, r.IntN(100))
		common := kept(a, removed)
		if !slices.Equal(common, kept(b, added)) || !approximate && len(common) != lcsLength(a, b) {
			t.Fatalf("kept %q of %q and %q", common, a, b)
		}
	}
}

func TestBlame(t *testing.T) {
	var b Blame
	if len(b.Origins()) != 0 {
		t.Fatal("the zero value has origins")
	}
	for _, step := range []struct {
		text string
		want []int
	}{
		{"a\nb\nc", []int{0, 0, 0}},
		{"a\nB\nc\nd", []int{0, 1, 0, 1}},
		{"a\nB\nc\nd\n", []int{0, 1, 0, 1}},
		{"b\nc\nd\n", []int{3, 0, 1}},
		{"", nil},
		{"c\n", []int{5}},
	} {
		if b.Add(step.text); !slices.Equal(b.Origins(), step.want) {
			t.Errorf("after %q: got %v, want %v", step.text, b.Origins(), step.want)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\nb\n\nc", "b\n\na\nc\n")
	f.Add("", "\r\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if len(before)+len(after) > 4000 {
			t.Skip("too long for the quadratic reference")
		}
		checkMinimal(t, before, after)
		// With a line for each character, short inputs make hard problems.
		checkMinimal(t, strings.ReplaceAll(before, "", "\n"), strings.ReplaceAll(after, "", "\n"))
	})
}

func BenchmarkLines(b *testing.B) {
	r := rand.New(rand.NewPCG(4, 4))
	small, large, huge := numbered("x", 150), numbered("x", 10000), numbered("x", 200000)
	for _, c := range []struct{ name, before, after string }{
		{"edit150", text(small), text(mutated(r, small, 5, 100))},
		{"rewrite3000", program("a"), program("b")},
		{"shuffle10000", text(large), text(shuffled(large))},
		{"twoSymbols30000", text(randomLines(r, 30000, 2)), text(randomLines(r, 30000, 2))},
		{"shuffle200000", text(huge), text(shuffled(huge))},
		{"twoSymbols200000", text(randomLines(r, 200000, 2)), text(randomLines(r, 200000, 2))},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Lines(c.before, c.after)
			}
		})
	}
}
