package lineage

import (
	"fmt"
	"strings"
	"testing"
)

const (
	plainCode  = "total = 0\nreturn total"
	cleverCode = "total = 0\ncache = build_cache()\ntotal += cache.sum()\nreturn total"
)

func showing(heading, code string) string {
	return "### " + heading + "\n```python\n" + code + "\n```\nKey features: some\n\n"
}

// borrowers has "clever" write two lines, "heir" inherit them, and "child" copy them from its prompt.
func borrowers(prompt string) *Run {
	return shelf{
		"seed":   {Code: plainCode},
		"clever": {Code: cleverCode},
		"heir":   {Code: "import math\n" + cleverCode},
		"child":  {Code: cleverCode + "\nprint(total)", Exchange: Exchange{Prompt: prompt + quoting(plainCode)}},
	}.run("seed t:1 m:combined_score=1", "clever<seed t:2 m:combined_score=2", "heir<clever t:3 m:combined_score=3,size=5", "child<seed t:4 m:combined_score=4")
}

func TestProgramsInAPromptAreIdentified(t *testing.T) {
	r := borrowers(showing("Program 1 (Score: 2.0000)", cleverCode) +
		showing("Program D1 (Score: 4.0000)", "import math\n# ... (truncated)") + // the mean of its metrics
		showing("Program D2 (Score: 3.0000)", "import os\n# ... (truncated)") +
		showing("Inspiration 1 (Score: nan, Type: Migrant)", "help = '''\n```\nusage\n```\n'''"))
	child := r.Program("child")
	var got []string
	for _, excerpt := range r.rules.Excerpts(r.Texts(child).Prompt) {
		got = append(got, fmt.Sprintf("%s:%s:%d", excerpt.Role, r.Identify(excerpt, child).ID, strings.Count(excerpt.Code, "\n")+1))
	}
	equal(t, "context", strings.Join(got, " "), "top:clever:4 diverse:heir:1 diverse::1 inspiration::5")
}

func TestFilterByModel(t *testing.T) {
	facts := []Fact{fact(saved, "seed t:0 m:s=1")}
	for i, model := range []string{"wren-4", "wren-4-mini", ""} {
		f := fact(saved, fmt.Sprintf("p%d<seed t:%d m:s=2", i, i+1))
		f.Detail = &Detail{Cost: Cost{Model: model}}
		facts = append(facts, f)
	}
	r := NewRun()
	r.Add(facts)
	r.Settle()
	for text, want := range map[string]string{"model=wren-4": "p0", "model=WREN": "p0 p1", "model!=wren-4": "p1 p2", "model=unknown": "p2"} {
		filter, err := r.ParseFilter(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []*Program
		for _, p := range r.All.Programs {
			if filter(p) {
				got = append(got, p)
			}
		}
		equal(t, text, ids(got), want)
	}
}

func FuzzExcerpts(f *testing.F) {
	f.Add(showing("Program D1 (Score: 1)", "a\n```\nb\n# ... (truncated)") + quoting("a"))
	f.Fuzz(func(t *testing.T, prompt string) {
		at := 0
		for _, excerpt := range excerptsIn(prompt) {
			if excerpt.Start < at || !strings.Contains(prompt[excerpt.Start:excerpt.End], excerpt.Code) {
				t.Fatalf("%+v in %q", excerpt, prompt)
			}
			at = excerpt.End
		}
	})
}
