package saved

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/model/lineage"
)

func TestReplayDigestIsThatOfTheReplay(t *testing.T) {
	edit := func(search, replace string) string {
		return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE\n"
	}
	parent := strings.Repeat("x = 0\n", 70) + "a\nb\n" + strings.Repeat("y = 0\n", 70)
	for _, response := range []string{edit("a", "c"), edit("a", "c") + edit("c\nb", ""), edit("a", "c") + edit("absent", "d"), "```python\nnew\n```"} {
		if e := (lineage.Exchange{Response: response}); replayDigest(e, parent, "") != lineage.DigestOf(replay(e, parent, "")) {
			t.Errorf("they differ for %q", response)
		}
	}
}

func showing(heading, code string) string {
	return "### " + heading + "\n```python\n" + code + "\n```\nKey features: some\n\n"
}

func TestExcerpts(t *testing.T) {
	prompt := showing("Program 1 (Score: 2.0000)", "a\nb") +
		showing("Program D1 (Score: 4.0000)", "import math\n# ... (truncated)") +
		showing("Inspiration 1 (Score: nan, Type: Migrant)", "help = '''\n```\nusage\n```\n'''")
	var got []string
	for _, excerpt := range excerptsIn(prompt) {
		got = append(got, fmt.Sprint(excerpt.Role, " ", excerpt.Score, " ", excerpt.Cut, " ", strings.Count(excerpt.Code, "\n")+1))
	}
	if want := []string{"top 2 false 2", "diverse 4 true 1", "inspiration NaN false 5"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzExcerpts(f *testing.F) {
	f.Add(showing("Program D1 (Score: 1)", "a\n```\nb\n# ... (truncated)") + "# Current Program\n```python\na\n```")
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

func TestJudgeMetrics(t *testing.T) {
	for text, want := range map[string]lineage.Judgement{
		"combined_score=1.0000, error=None":           {},
		"error=0.2500":                                {},
		"error=0.0000":                                {Failure: "evaluation crashed", NoResult: true},
		"error=0.0000, timeout=True":                  {Failure: "timeout", NoResult: true},
		"combined_score=0.0000, error=no such file":   {Failure: "no such file", Explained: true},
		"combined_score=0.5000, stage2_passed=0.0000": {Failure: "failed at stage 2"},
	} {
		metrics, _ := pylog.Metrics(text, new(fields.Table))
		if got := judgeMetrics(metrics, ""); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}
