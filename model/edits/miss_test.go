package edits

import (
	"strings"
	"testing"
)

func TestMisses(t *testing.T) {
	const code = "LIMIT = 8\n\ndef plan(jobs):\n    order = list(jobs)\n    for job in order:\n        place(job, tries=3)\n"
	for search, want := range map[string]Miss{
		"LIMIT = 8":                        {},
		"order = list(jobs)":               {"only the indentation differs", true, "    order = list(jobs)", 4},
		"LIMIT=8":                          {"only the spacing differs", true, "LIMIT = 8", 1},
		"LIMIT = 8\ndef plan(jobs):":       {"only blank lines or spacing differ", true, "LIMIT = 8\n\ndef plan(jobs):", 1},
		"tries=3":                          {"it is only part of a line, and whole lines must match", false, "        place(job, tries=3)", 6},
		"LIMIT = 9":                        {"the line differs", false, "LIMIT = 8", 1},
		"def plan(jobs):\n    order = [0]": {"it differs in 1 of 2 lines", false, "def plan(jobs):\n    order = list(jobs)", 3},
		"import heapq":                     {Why: "the parent has nothing like it"},
	} {
		if got := Misses(code, []Block{{Search: search, Replace: "x"}})[0]; got != want {
			t.Errorf("%q: got %+v, want %+v", search, got, want)
		}
	}
	twice := Block{Search: "LIMIT = 8", Replace: "LIMIT = 9"}
	if got := Misses(code, []Block{twice, twice})[1].Why; !strings.Contains(got, "earlier edit") {
		t.Errorf("an edit made twice: %q", got)
	}
}
