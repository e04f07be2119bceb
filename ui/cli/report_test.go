package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// markup would run, and ask for files beside the page, if it were not kept as text.
const markup = `</code></pre></summary><script>document.title='ran'</script><img src=a.png onerror="document.title='ran'"><link rel=stylesheet href=b.css>`

// traceLine is the record of a step from program i-1 to program i.
func traceLine(t *testing.T, i int, metric, before, after, said string) string {
	t.Helper()
	line, err := json.Marshal(map[string]any{
		"iteration": i, "timestamp": 10 * i, "generation": i, "parent_id": fmt.Sprint("p", i-1), "child_id": fmt.Sprint("p", i),
		"parent_metrics": map[string]int{"combined_score": (i - 1) * (i - 1), metric: 1},
		"child_metrics":  map[string]int{"combined_score": i * i, metric: 2},
		"parent_code":    before, "child_code": after,
		"prompt": map[string]string{"system": said, "user": "Asked: " + said}, "llm_response": said,
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(line) + "\n"
}

func markupRun(t *testing.T) string {
	return fileWith(t, "evolution_trace.jsonl", traceLine(t, 1, markup, "x = 1\n", "x = 2\n# "+markup+"\n", "```\n"+markup))
}

func reportOf(t *testing.T, args ...string) string {
	t.Helper()
	o := command("", append([]string{"report"}, args...)...)
	if o.status != exitDone {
		t.Fatalf("status %d: %s", o.status, o.stderr)
	}
	return o.stdout
}

func TestAReportHasTheSectionsOfItsKind(t *testing.T) {
	for path, sections := range map[string][]string{
		evolutionRun: {"Score", "The way to the best", "What moved", "Yield and cost", "Failures", "Tree near the best path", "Best program"},
		sweepRuns:    {"Ranking", "Curves", "Settings that differ", "Runs"},
		apolloRun:    {"Accuracy by round", "Verifiers against the truth"},
	} {
		page, comment := reportOf(t, path), reportOf(t, path, "--format", "markdown")
		for _, section := range sections {
			if !strings.Contains(page, "<h2>"+section+"</h2>") || !strings.Contains(comment, "\n## "+section+"\n") {
				t.Errorf("a report on %s lacks %q", path, section)
			}
		}
		if !strings.Contains(page, "<path ") || strings.Contains(page, "ZgotmplZ") || strings.Contains(page, "NaN%") {
			t.Errorf("the charts of %s are not drawn", path)
		}
	}
}

func TestAReportFollowsTheSelection(t *testing.T) {
	trace := fileWith(t, "evolution_trace.jsonl", twoStarts)
	for flags, verdict := range map[string]string{
		"":                                  "Best combined_score: 2.0000 at `#1`, +1.0000 from the initial 1.0000",
		"--start 1":                         "Best combined_score: 5.0000 at `#2`, +4.0000 from the initial 1.0000",
		"--start 1 --score cost --minimize": "Best cost, lower is better: 5.0000, which is still the initial program's",
	} {
		got := reportOf(t, append(strings.Fields(flags), trace, "--format", "markdown")...)
		if !strings.Contains(got, "\n- "+verdict+"\n") {
			t.Errorf("with %q, the report lacks %q:\n%s", flags, verdict, got)
		}
	}
}

func TestARunIsNotRankedAgainstOneThatItStarted(t *testing.T) {
	for other, want := range map[string]string{"b": "a ties with b", "a/inner": "not ranked"} {
		root := t.TempDir()
		for _, folder := range []string{"a", other} {
			if err := os.CopyFS(filepath.Join(root, folder), os.DirFS(filepath.Dir(markupRun(t)))); err != nil {
				t.Fatal(err)
			}
		}
		if got := reportOf(t, root, "--format", "markdown"); !strings.Contains(got, want) {
			t.Errorf("beside %s, the report lacks %q:\n%.300s", other, want, got)
		}
	}
}

func TestRunsAtDifferentTasksAreNotRanked(t *testing.T) {
	for metric, alike := range map[string]bool{"radius": true, "latency": false} {
		var traces []string
		for _, name := range []string{"radius", metric} {
			record := `{"iteration": 1, "parent_id": "seed", "child_id": "child", "parent_metrics": {"combined_score": 1}, ` +
				`"child_metrics": {"combined_score": 2, "` + name + `": 3}}` + "\n"
			traces = append(traces, fileWith(t, "evolution_trace.jsonl", record))
		}
		if got := reportOf(t, traces[0], traces[1], "--format", "markdown"); strings.Contains(got, "not ranked") == alike {
			t.Errorf("beside %s, the report says:\n%.300s", metric, got)
		}
		if got := command("", "summary", traces[0], traces[1]).stdout; strings.Contains(got, "ranked by") != alike {
			t.Errorf("beside %s, the summary says:\n%.300s", metric, got)
		}
		if got := command("", "summary", "--json", traces[0], traces[1]).stdout; strings.Contains(got, `"comparable": true`) != alike {
			t.Errorf("beside %s, the JSON says:\n%s", metric, got)
		}
	}
}

func TestPromptsAreInAReportOnlyIfAskedFor(t *testing.T) {
	run := markupRun(t)
	for _, format := range []string{"html", "markdown"} {
		if got := reportOf(t, run, "--format", format); strings.Contains(got, "Asked:") || !strings.Contains(got, "--prompts adds") {
			t.Errorf("without the flag:\n%s", got)
		}
		if got := reportOf(t, run, "--format", format, "--prompts"); !strings.Contains(got, "Asked:") {
			t.Errorf("with the flag:\n%s", got)
		}
	}
}

func TestAReportMasksCodeAndPromptsToo(t *testing.T) {
	run := fileWith(t, "evolution_trace.jsonl", traceLine(t, 1, "size", "api_key = 'Zq1wPx4Tn5bK0vLr7Ye'\n", "api_key = 'Zq2wPx4Tn5bK0vLr7Ye'\nx = 1\n", "Set x, since Authorization: Bearer Zq3wPx4Tn5bK0vLr7Ye failed."))
	for _, format := range []string{"html", "markdown"} {
		if got := reportOf(t, run, "--prompts", "--format", format); strings.Contains(got, "Zq") || !strings.Contains(got, "is masked") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestALargeRunGivesASmallReportThatSaysWhatItLeftOut(t *testing.T) {
	code := func(i int) string { return strings.Repeat(fmt.Sprintf("%s = %d\n", strings.Repeat("x", 200), i), 10) }
	said := strings.Repeat(strings.Repeat("&", 200)+"\n", 100) // five times as long in HTML
	var trace strings.Builder
	for i := 1; i <= 60; i++ {
		trace.WriteString(traceLine(t, i, "size", code(i-1), code(i), said))
	}
	run := fileWith(t, "evolution_trace.jsonl", trace.String())
	for flags, largest := range map[string]int{"--prompts": 2_000_000, "--format markdown": 65_000} {
		got := reportOf(t, append(strings.Fields(flags), run)...)
		if len(got) > largest {
			t.Errorf("with %s it has %d bytes", flags, len(got))
		}
		for _, part := range []string{"of the 60 changes to the best", "to keep the file small", "3600.0000", "3481.0000"} {
			if !strings.Contains(got, part) {
				t.Errorf("with %s it lacks %q", flags, part)
			}
		}
	}
}

func TestAReportReplacesAFileOnlyByForce(t *testing.T) {
	file := fileWith(t, "kept.md", "precious")
	holds := func() string {
		content, _ := os.ReadFile(file)
		return string(content)
	}
	if o := command("", "report", evolutionRun, "-o", file); o.status != exitFailed || holds() != "precious" {
		t.Errorf("status %d, and the file holds %q", o.status, holds())
	}
	reportOf(t, evolutionRun, "-o", file, "--force")
	if !strings.HasPrefix(holds(), "# ") {
		t.Errorf("the file is not Markdown: %.40q", holds())
	}
	trace := markupRun(t)
	if o := command("", "report", trace, "-o", trace, "--force"); !strings.Contains(o.stderr, "one of the files being read") {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
	for _, flags := range [][]string{{"--format", "pdf"}, {"-o", filepath.Join(t.TempDir(), "a.pdf")}, {"-o", ""}} {
		if o := command("", append([]string{"report", evolutionRun}, flags...)...); o.status != exitUsage {
			t.Errorf("%q gives status %d", flags, o.status)
		}
	}
}
