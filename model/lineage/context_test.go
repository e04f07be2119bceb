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

// borrowers has "clever" write two lines, "heir" inherit them, and "child" copy them from its prompt.
func borrowers() *Run {
	return shelf{
		"seed":   {Code: plainCode},
		"clever": {Code: cleverCode},
		"heir":   {Code: "import math\n" + cleverCode},
		"child":  {Code: cleverCode + "\nprint(total)", Exchange: Exchange{Prompt: quoting(plainCode)}},
	}.run("seed t:1 m:combined_score=1", "clever<seed t:2 m:combined_score=2", "heir<clever t:3 m:combined_score=3,size=5", "child<seed t:4 m:combined_score=4")
}

func TestProgramsInAPromptAreIdentified(t *testing.T) {
	r := borrowers()
	var got []string
	for _, excerpt := range []Excerpt{
		{Score: 2, Code: cleverCode},
		{Score: 4, Code: "import math", Cut: true}, // the mean of its metrics
		{Score: 3, Code: "import os", Cut: true},
	} {
		got = append(got, r.Identify(excerpt, r.Program("child")).ID)
	}
	equal(t, "context", strings.Join(got, ","), "clever,heir,")
}

func TestFilterByModel(t *testing.T) {
	facts := []Fact{fact(saved, "seed t:0 m:s=1")}
	for i, model := range []string{"wren-4", "wren-4-mini", ""} {
		f := fact(saved, fmt.Sprintf("p%d<seed t:%d m:s=2", i, i+1))
		f.Detail = &Detail{Cost: Cost{Model: model}}
		facts = append(facts, f)
	}
	r := newRun()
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
