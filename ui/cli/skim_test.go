package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestSkimmingLosesNoHit(t *testing.T) {
	edit := func(from, to string) string {
		return fmt.Sprintf(`"llm_response": "<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE"`, from, to)
	}
	var trace strings.Builder
	for i, step := range [][3]string{
		{"seed", "a", `"parent_code": "x = 1\nneedle()", ` + edit("x = 1", "x = 2")},
		{"a", "inherits", edit("x = 2", "x = 3")},
		{"inherits", "again", edit("x = 3", "x = 4")},
		{"again", "drops", `"child_code": "x = 5"`},
		{"drops", "clean", edit("x = 5", "x = 6")},
		{"clean", "quoted", `"llm_response": ""`},
		{"quoted", "encoded", `"parent_code": "NEEDLE = 1", "child_code": "x", "artifacts": {"out": {"__bytes__": "YSBuZWVkbGU="}}`},
		{"clean", "hidden", `"child_code": "x", "artifacts": {"out": {"__bytes__": "YSBuZWVkbGU="}}`},
	} {
		fmt.Fprintf(&trace, `{"iteration": %d, "timestamp": %[1]d, "generation": %[1]d, "parent_id": %q, "child_id": %q, %s}`+"\n", i+1, step[0], step[1], step[2])
	}
	found := decode[struct{ Hits []struct{ ID, Part string } }](t, command("", "search", "--json", fileWith(t, "evolution_trace.jsonl", trace.String()), "needle"))
	const want = "[{seed code} {a code} {inherits code} {again code} {quoted code} {encoded artifacts} {hidden artifacts}]"
	if got := fmt.Sprint(found.Hits); got != want {
		t.Errorf("got %s", got)
	}
}
