package diff

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestReason(t *testing.T) {
	const why = "Sorting once avoids the quadratic scan."
	edit := "\n" + editBlock("x = 1", "x = 2") + "\n"
	for _, c := range []struct{ name, response, want string }{
		{"empty", "", ""},
		{"before an edit", why + edit, why},
		{"after an edit", "```python" + edit + "```\n### Explanation\n1. " + why, why},
		{"after code", "Here's the improved code:\n```python\nSome words in a block.\n```\n" + why, why},
		{"filler", "Sure! I'll improve the program. " + why + " Here are the changes:" + edit, why},
		{"only filler", "## Plan\n**Key changes:**\nHere is my improved solution." + edit, ""},
		{"thinking", "<think>Try a heap of buckets." + edit + "</think>" + why, why},
		{"thinking without its opening tag", "Try a heap of buckets.\n</think>\n" + why, why},
		{"unfinished thinking", "<think>Try a heap of buckets.", ""},
		{"unfinished edit", searchMarker + "some words of code", ""},
		{"markdown", "- **Cache** `__len__` in *one* [table](http://example.com), as a*b*c\r\n  is slow.", "Cache __len__ in one table, as a*b*c is slow."},
		{"short", "Use a heap." + edit, "Use a heap."},
		{"cause and change", "Ties break badly, e.g. On grids. Add jitter of 0.01.", "Ties break badly, e.g. On grids. Add jitter of 0.01."},
		{"recap", "The parent has a fitness score of 0.41 after 9 rounds. " + why, why},
		{"review first", "The loop walks each bucket twice.\n\nLet's merge the two walks.", "Let's merge the two walks."},
		{"Chinese", "减小步长以避免震荡。" + edit, "减小步长以避免震荡。"},
		{"bare code", "# Helpers for queues\nimport heapq\nfor job in waiting jobs", ""},
		{"bare docstring", "\"\"\"\nSchedules jobs on machines.\n\"\"\"\n", ""},
		{"prose before bare code", why + "\ndef f(x):\n    Remove stale entries early.", why},
		{"comment", editBlock("# old remark on queues\nx = 1", "# old remark on queues\n# y = g(x)\n# visit short jobs\n# before long ones\nx = 2"), "visit short jobs before long ones"},
		{"trailing comment", editBlock("x = 1;", "x = 2; // halve the stride"), "halve the stride"},
		{"division", editBlock("x = 1", "x = width // stride + margin"), ""},
		{"docstring", editBlock("def f():", "def f():\n    \"\"\"\n    "+why+"\n    \"\"\"\n    return heap"), why},
	} {
		if got := Reason(c.response); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLongReasonEndsAtAWord(t *testing.T) {
	got := Reason(strings.Repeat("naïve bucket ", 100))
	if n := utf8.RuneCountInString(got); n > maxReasonRunes || n < 180 || !strings.HasSuffix(got, "bucket…") {
		t.Errorf("got %d characters: %q", n, got)
	}
}

func FuzzReason(f *testing.F) {
	f.Add("<think>a</think>**Use** a heap. 好。\n```\nx\n```" + editBlock("a", "# sort the jobs"))
	f.Fuzz(func(t *testing.T, response string) {
		got := Reason(response)
		if utf8.RuneCountInString(got) > maxReasonRunes || strings.ContainsAny(got, "\r\n") ||
			utf8.ValidString(response) && !utf8.ValidString(got) {
			t.Fatalf("Reason(%q) = %q", response, got)
		}
	})
}
