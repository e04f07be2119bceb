package lineage

import (
	"strings"
	"testing"
)

func TestReplayDigestIsThatOfTheReplay(t *testing.T) {
	edit := func(search, replace string) string {
		return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE\n"
	}
	parent := strings.Repeat("x = 0\n", 70) + "a\nb\n" + strings.Repeat("y = 0\n", 70)
	for _, response := range []string{edit("a", "c"), edit("a", "c") + edit("c\nb", ""), edit("a", "c") + edit("absent", "d"), "```python\nnew\n```"} {
		if e := (Exchange{Response: response}); e.ReplayDigest(parent, "") != DigestOf(e.replay(parent, "")) {
			t.Errorf("they differ for %q", response)
		}
	}
}
