package edits

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func editBlock(search, replace string) string {
	return searchMarker + search + "\n" + dividerMarker + replace + "\n" + replaceMarker
}

var editPattern = regexp.MustCompile(`(?s)<<<<<<< SEARCH\n(.*?)=======\n(.*?)>>>>>>> REPLACE`)

// checkReplay compares Parse and Apply with the plain reading of their rules.
func checkReplay(t *testing.T, code, response string) {
	t.Helper()
	var blocks []Block
	var applied []bool
	lines := strings.Split(code, "\n")
	for _, m := range editPattern.FindAllStringSubmatchIndex(response, -1) {
		e := Block{strings.TrimRightFunc(response[m[2]:m[3]], isPythonSpace), strings.TrimRightFunc(response[m[4]:m[5]], isPythonSpace), m[0], m[1]}
		search, found := strings.Split(e.Search, "\n"), false
		for i := 0; !found && i+len(search) <= len(lines); i++ {
			if found = slices.Equal(lines[i:i+len(search)], search); found {
				lines = slices.Replace(lines, i, i+len(search), strings.Split(e.Replace, "\n")...)
			}
		}
		blocks, applied = append(blocks, e), append(applied, found)
	}
	if got := Parse(response); !slices.Equal(got, blocks) {
		t.Fatalf("Parse(%q) = %+v, want %+v", response, got, blocks)
	}
	if misses := Misses(code, blocks); !slices.EqualFunc(misses, applied, func(m Miss, ok bool) bool { return ok == (m.Why == "") }) {
		t.Fatalf("Misses(%q, %+v) = %+v", code, blocks, misses)
	}
	want := strings.Join(lines, "\n")
	if got, gotApplied := Apply(code, blocks); got != want || !slices.Equal(gotApplied, applied) {
		t.Fatalf("Apply(%q, %+v) = %q, %v; want %q, %v", code, blocks, got, gotApplied, want, applied)
	}
}

func TestApply(t *testing.T) {
	response := editBlock("x = 1  ", "x = 2") + editBlock("absent", "y") + "\nThen:\n" + editBlock("x = 2", "x = 3\n\n")
	got, applied := Apply("max = 1\nx = 10\nx = 1\nx = 1\n", Parse(response))
	if got != "max = 1\nx = 10\nx = 3\nx = 1\n" || !slices.Equal(applied, []bool{true, false, true}) {
		t.Errorf("got %q, %v", got, applied)
	}
}

func TestReplayMatchesReference(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	pieces := []string{"a", "b", " ", "\n", "\n", "a\n", "\t", "\r\n", "\x1c", searchMarker, dividerMarker, replaceMarker}
	random := func(n, kinds int) (s string) {
		for range r.IntN(n) {
			s += pieces[r.IntN(kinds)]
		}
		return s
	}
	for range 5000 {
		checkReplay(t, random(30, 7), editBlock(random(5, 7), random(4, 9))+random(12, len(pieces)))
	}
}

func FuzzReplay(f *testing.F) {
	f.Add("a\n  b\nb\n", editBlock("  b", "c")+editBlock("", "d"))
	f.Fuzz(checkReplay)
}

func TestRewrite(t *testing.T) {
	for _, c := range []struct{ response, language, want string }{
		{"```text\nnote\n```\n```python\n\nx = 1\n```\n```python\ny\n```", "python", "x = 1"},
		{"So:\n```\nx = 1\n```", "python", "x = 1"},
		{"```py\nx = 1\n```", "python", "py\nx = 1"},
		{"```py\nx = 1\n```\nDone.\n```\ny\n```", "", "x = 1"},
		{" x = 1\n", "python", " x = 1\n"},
		{"```python\nx = ", "python", "```python\nx = "},
	} {
		if got := Rewrite(c.response, c.language); got != c.want {
			t.Errorf("Rewrite(%q, %q) = %q, want %q", c.response, c.language, got, c.want)
		}
	}
}

func promptTail(code string) string {
	return "# Current Program\n```rust\n" + code + "\n```\n\n# Task\nReply like this:\n```rust\nexample\n```\n"
}

func TestPromptCode(t *testing.T) {
	const history = "# Current Program Information\n- Score: 1\n\n# Current Program\n```rust\nolder\n```\n\n"
	for _, code := range []string{"", "\n", "x", "\nx\n\n", "a\n```\nb\n```\nc", "```", "# Task\nx", "# Current Program\nx", "## Current Program\n```\nx"} {
		for _, prompt := range []string{promptTail(code), history + promptTail(code)} {
			if got, language, ok := PromptCode(prompt); got != code || language != "rust" || !ok {
				t.Errorf("PromptCode(%q) = %q, %q, %v", prompt, got, language, ok)
			}
		}
	}
	ownTemplate := "# Current Program\n```rust\nfn f() {}\n```\n\nImprove it, as in:\n```\nexample\n```\n"
	if got, _, _ := PromptCode(ownTemplate); got != "fn f() {}" {
		t.Errorf("found %q under a template without a task", got)
	}
	for _, prompt := range []string{"", "# Current Program\n", "# Current Program\n```rust\ncut short", "```\nx\n```\n\n# Task"} {
		if got, _, ok := PromptCode(prompt); ok {
			t.Errorf("found %q in %q", got, prompt)
		}
	}
}

func BenchmarkLoadRecord(b *testing.B) {
	var lines []string
	for i := range 70 {
		lines = append(lines, fmt.Sprintf("        total_%d = weigh(total_%d, stops)  # step", i+1, i))
	}
	code := strings.Join(lines, "\n")
	response := "Weigh the later stops less.\n\n" + editBlock(lines[40]+"\n"+lines[41], "        pass")
	blocks, prompt := Parse(response), promptTail(code)
	for name, run := range map[string]func(){
		"Parse":      func() { Parse(response) },
		"Apply":      func() { Apply(code, blocks) },
		"PromptCode": func() { PromptCode(prompt) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}
