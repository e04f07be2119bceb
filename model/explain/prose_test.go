package explain

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"evoscope/model/edits"
	"evoscope/model/outline"
)

func TestProseOfAResponse(t *testing.T) {
	const why = "Sorting once avoids the quadratic scan."
	edit := "\n" + editBlock("x = 1", "x = 2") + "\n"
	for _, c := range []struct{ name, response, want string }{
		{"after an edit", "```python" + edit + "```\n### Explanation\n1. " + why, why},
		{"after code", "Here's the improved code:\n```python\nSome words in a block.\n```\n" + why, why},
		{"filler", "Sure! I'll improve the program. " + why + " Here are the changes:" + edit, why},
		{"thinking without its opening tag", "Try a heap of buckets.\n</think>\n" + why, why},
		{"unfinished thinking", "<think>Try a heap of buckets.", ""},
		{"unfinished edit", "<<<<<<< SEARCH\nsome words of code", ""},
		{"markdown", "- **Cache** `__len__` in *one* [table](http://example.com), as a*b*c\n  is slow.", "Cache __len__ in one table, as a*b*c is slow."},
		{"an abbreviation", "Ties break badly, e.g. On grids. Add jitter of 0.01.", "Ties break badly, e.g. On grids.|Add jitter of 0.01."},
		{"recap", "The parent has a fitness score of 0.41 after 9 rounds. " + why, why},
		{"Chinese", "减小步长以避免震荡。" + edit, "减小步长以避免震荡。"},
		{"bare code", "# Helpers for queues\nimport heapq\nfor job in waiting jobs", ""},
		{"prose before bare code", why + "\ndef f(x):\n    Remove stale entries early.", why},
	} {
		response := withoutThinking(c.response)
		if got := strings.Join(slices.Concat(passagesOf(response, edits.Parse(response), nil)...), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAddedComments(t *testing.T) {
	for _, c := range []struct{ search, replace, want string }{
		{"# old remark\nx = 1", "# old remark\n# y = g(x)\n# visit short jobs\n# before long ones\nx = 2", "visit short jobs before long ones"},
		{"x = 1;", "x = 2; // halve the stride", "halve the stride"},
		{"x = 1", "x = width // stride + margin", ""},
		{"def f():", "def f():\n    \"\"\"\n    Sort once.\n    \"\"\"\n    return heap", "Sort once."},
	} {
		got := ""
		for _, comment := range addedComments(outline.SyntaxOf("", ""), []edits.Block{{Search: c.search, Replace: c.replace}}) {
			got += comment.text
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.replace, got, c.want)
		}
	}
}

func TestLongReasonEndsAtAWord(t *testing.T) {
	got := oneLine(strings.Repeat("naïve bucket ", 100))
	if n := utf8.RuneCountInString(got); n > maxReasonRunes || n < 180 || !strings.HasSuffix(got, "bucket…") {
		t.Errorf("got %d characters: %q", n, got)
	}
}
