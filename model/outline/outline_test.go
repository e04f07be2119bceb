package outline

import (
	"strings"
	"testing"
)

func sketch(language, program string) string {
	var lines []string
	for _, line := range SyntaxOf(language, program).Lines(program) {
		lines = append(lines, line.Scope+"|"+line.Code+"|"+line.Comment)
	}
	return strings.Join(lines, "\n")
}

func TestCodeIsToldFromComments(t *testing.T) {
	for _, c := range []struct{ name, language, program, want string }{
		{"a sign in a string", "", `f("a #b")  # why`, `|f("a #b")|why`},
		{"division", "python", "x = a // b", "|x = a // b|"},
		{"C taken for Python", "python", "#include <map>\nx = 1; // one", "|#include <map>|\n|x = 1;|one"},
		{"a docstring", "", "def f():\n    \"\"\"Sort\n    once.\"\"\"\nx = 1", "f()|def f():|\nf()||Sort\nf()||once.\n|x = 1|"},
		{"a long string", "", "p = '''a\n# b\n'''", "|p = '''a|\n|# b|\n|'''|"},
		{"a bullet of Coq", "coq", "Lemma even_sum : True.\n  -- exact H. (* by hand *)", "even_sum|Lemma even_sum : True.|\neven_sum|-- exact H.|by hand"},
		{"a comment of Lean", ".lean", "exact h' -- by hand", "|exact h'|by hand"},
		{"a C function", "cpp", "static int cost(int n) {\n  if (n) {\n  }\n}", "cost()|static int cost(int n) {|\ncost()|if (n) {|\ncost()|}|\ncost()|}|"},
		{"a Go method", "go", "func (q *queue) push() {", "push()|func (q *queue) push() {|"},
		{"a prompt", "", "Answer the question in one line.", "||Answer the question in one line."},
		{"a prompt said to be one", "txt", "Be brief.", "||Be brief."},
	} {
		if got := sketch(c.language, c.program); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestTokens(t *testing.T) {
	const want = `np.dot|(|a|,|-1.5e-3|)|-|2|>=|'it\'s'|**|x1|[|0|]|.|é`
	if got := strings.Join(Tokens(`np.dot(a, -1.5e-3) -2 >= 'it\'s' ** x1[0].é`), "|"); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzLines(f *testing.F) {
	f.Add("c", "fn a() { /* b\n*/ c = -.5e+ 'd\\\n//\n\xff")
	f.Fuzz(func(t *testing.T, language, program string) {
		squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
		for _, line := range SyntaxOf(language, program).Lines(program) {
			if got := strings.Join(Tokens(line.Code), " "); squeezed(got) != squeezed(line.Code) {
				t.Fatalf("the tokens of %q are %q", line.Code, got)
			}
		}
	})
}
