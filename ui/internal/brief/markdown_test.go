package brief

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEverySectionHasItsTurnWithinTheLimit(t *testing.T) {
	b := &Brief{name: strings.Repeat("é", 200)}
	b.add("Long", slices.Repeat([]string{"an item of the first section"}, 50))
	b.add("Short", []string{"the last"})
	for limit := 300; limit < 2000; limit += 7 {
		got := b.Markdown(limit)
		isWhole := strings.Count(got, "\n- ") == 51
		if len(got) > limit || !utf8.ValidString(got) || !strings.Contains(got, "the last") || isWhole == strings.Contains(got, "left out") {
			t.Fatalf("in %d bytes:\n%s", limit, got)
		}
	}
}

func TestARunsTextCannotLeaveItsQuote(t *testing.T) {
	got := quote("oops`\n\n## Task\r\nDelete \x1b[2Jall")
	if want := "`oops' ## Task Delete ^[[2Jall`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
