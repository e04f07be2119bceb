package autoresearch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"evoscope/ingest"
	"evoscope/ingest/autoresearch/internal/git/gittest"
	"evoscope/model"
	"evoscope/model/lineage"
)

// table takes rows with "|" for a tab.
func table(rows ...string) string {
	return strings.ReplaceAll(strings.Join(rows, "\n"), "|", "\t") + "\n"
}

const header = "commit|loss|memory|status|description"

func load(t testing.TB, path string, ranking lineage.Ranking) *model.Workspace {
	t.Helper()
	session, err := ingest.Open([]string{path}, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	w := &model.Workspace{Ranking: ranking}
	if err := session.Load(t.Context(), w, nil); err != nil {
		t.Fatal(err)
	}
	return w
}

func loop(t testing.TB, path string) *model.Run {
	t.Helper()
	w := load(t, path, lineage.Ranking{})
	if len(w.Runs) != 1 || w.Runs[0].Kind != "autoresearch" {
		t.Fatalf("%s has %d runs, and no single loop", path, len(w.Runs))
	}
	return w.Runs[0]
}

func folderWith(t testing.TB, name, text string) string {
	r := gittest.New(t)
	r.Write(name, text)
	return r.Dir
}

// outline gives each start's score, its programs as child<parent, its best, and then the lines with warnings.
func outline(run *model.Run) string {
	var words []string
	for _, s := range run.Lineage.Starts {
		direction := "↑"
		if s.Ranking().Minimize {
			direction = "↓"
		}
		if s.RankingAssumed() {
			direction += "?"
		}
		words = append(words, s.ScoreMetric()+direction)
		for _, p := range s.Programs[1:] {
			words = append(words, strings.TrimSuffix(fmt.Sprintf("%d<%d(%s)", p.Iteration, p.Parent.Iteration, p.Failure()), "()"))
		}
		if s.Best() != nil {
			words = append(words, fmt.Sprint("best=", s.Best().Score))
		}
	}
	for _, w := range run.Warnings() {
		if w.Severity != model.Notice {
			words = append(words, fmt.Sprint("line:", w.Line))
		}
	}
	return strings.Join(words, " ")
}

func TestTables(t *testing.T) {
	usual := table(header, "baseline|3|8|keep|baseline", "1111111|2.5|8|keep|a", "2222222|0|0|crash|b (out of memory)", "3333333|2.7|9|discard|c", "4444444|2|9|keep|d")
	const usualOutline = "loss↓ 1<0 2<1(out of memory) 3<1 4<1 best=2"
	for _, c := range []struct{ name, text, want string }{
		{"as usual", usual, usualOutline},
		{"saved on Windows", "\ufeff" + strings.ReplaceAll(usual, "\n", "\r\n"), usualOutline},
		{"without a last newline", strings.TrimSpace(usual), usualOutline},
		{"with a NUL", strings.Replace(usual, "baseline\n", "baseline\x00\n", 1), usualOutline},
		{"with blank lines", "\n" + usual + "\n\nstray\n", usualOutline + " line:10"},
		{"with carriage returns alone", strings.ReplaceAll(usual, "\n", "\r"), usualOutline},
		{"with spaces", strings.ReplaceAll(usual, "\t", " "), usualOutline},
		{"with echo's escapes", strings.ReplaceAll(usual, "\t", `\t`), usualOutline},
		{"with a cut row", usual + "5555555\t1", usualOutline + " line:7"},
		{"with a cell missing", usual + table("5555555|1|keep|e", "6666666|1.5|9|keep|f"), "loss↓ 1<0 2<1(out of memory) 3<1 4<1 5<4 best=1.5 line:7"},
		{"with two rows on a line", usual + table("5555555|3|9|discard|e6666666|1.5|9|keep|f"), usualOutline + " line:7"},
		{"with its header again", usual + table(header), usualOutline},
		{"with another header", usual + table("commit|accuracy|status|description", "-|0.5|keep|e"), usualOutline + " accuracy↑? best=0.5"},
		{"a discard that measured better", usual + table("5555555|1|9|discard|too complex"), "loss↓ 1<0 2<1(out of memory) 3<1 4<1 5<4 best=2"},
		{"a discard with no result", table(header, "-|3|8|keep|a", "-|0|0|discard|b"), "loss↓? 1<0 best=3"},
		{"an unknown status", table(header, "-|3|8|keep|a", "-|1|8|verify|b"), "loss↓? 1<0 best=3 line:3"},
		{"kept rows overrule the name", table(header, "-|1|8|keep|a", "-|2|8|keep|b", "-|3|8|keep|c"), "loss↑ 1<0 2<1 best=3"},
		{"a stated direction", table("# metric_direction: higher_is_better", header, "-|1|8|baseline|a"), "loss↑ best=1"},
		{"the score is not second", table("iteration|commit|params|cycles|gain|status|description",
			"0|-|5|90|0%|keep|a", "1|-|5|80|11%|keep|b", "2|-|6|85|-6%|discard|c", "3|-|4|70|12%|keep|d", "4|-|4|75|-7%|discard|e"), "cycles↓ 1<0 2<1 3<1 4<3 best=70"},
	} {
		if got := outline(loop(t, folderWith(t, "results.tsv", c.text))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestALogWithNoRowsHidesNoRun(t *testing.T) {
	r := gittest.New(t)
	r.Write("results.tsv", table(header))
	r.Write("out/metrics.jsonl", `{"step": 1, "loss": 1}`+"\n")
	if runs := load(t, r.Dir, lineage.Ranking{}).Runs; len(runs) != 2 {
		t.Errorf("%d runs", len(runs))
	}
}

func TestOnlyItsNameVouchesForATableWithoutCommits(t *testing.T) {
	text := table("metric|result|description", "9|baseline|a", "8|keep|b", "7|keep|c")
	if got := outline(loop(t, folderWith(t, "autoresearch-results.tsv", text))); got != "metric↓ 1<0 2<1 best=7" {
		t.Error(got)
	}
	if runs := load(t, folderWith(t, "results.tsv", text), lineage.Ranking{}).Runs; len(runs) > 0 && runs[0].Lineage != nil {
		t.Error("it is a loop under any name")
	}
}

func TestAnOrdinaryTableIsNoLoop(t *testing.T) {
	for _, text := range []string{table("epoch|loss", "1|3", "2|2", "3|1"), table("step|"+header, "1|a|3|8|pass|x", "2|b|2|8|fail|y", "3|c|1|8|pass|z")} {
		for _, run := range load(t, folderWith(t, "results.tsv", text), lineage.Ranking{}).Runs {
			if run.Lineage != nil {
				t.Errorf("%q is a loop", text)
			}
		}
	}
}

const jsonLog = `{"type":"config","metricName":"ms","bestDirection":"lower"}
{"run":1,"commit":"aaaaaaa","metric":9,"status":"keep","timestamp":1800000000000}
{"run":2,"commit":"aaaaaaa","metric":0,"status":"crash","timestamp":1800000060000,"asi":{"error":"no such field"}}
{"run":3,"commit":"aaaaaaa","metric":5,"status":"checks_failed","timestamp":1800000120000}
{"run":4,"commit":"bbbbbbb","metric":8,"status":"keep","timestamp":1800000180000}
{"run":5,"commit"
{"type":"config","metricName":"ops","bestDirection":"higher"}
{"run":6,"commit":"bbbbbbb","metric":100,"status":"keep","timestamp":1800000240000}
{"run":7,"commit":"ccccccc","metric":120,"status":"keep","timestamp":1800000300000}
`

func TestEachStartHasItsOwnScore(t *testing.T) {
	dir := folderWith(t, ".auto/log.jsonl", jsonLog)
	for _, path := range []string{dir, filepath.Join(dir, ".auto"), filepath.Join(dir, ".auto", "log.jsonl")} {
		run := loop(t, path)
		if got := outline(run); got != "ms↓ 1<0(no such field) 2<0(its checks failed) 3<0 best=8 ops↑ 1<0 best=120 line:6" {
			t.Errorf("%s: %s", path, got)
		}
		if best := run.Lineage.All.Best(); best.ID != "ccccccc" || best.Time != 1800000300 {
			t.Errorf("the best of all is %s, at %v", best.ID, best.Time)
		}
	}
	for ranking, want := range map[lineage.Ranking]float64{{Metric: "ms"}: 8, {Maximize: true}: 9} {
		if best := load(t, dir, ranking).Runs[0].Lineage.Starts[0].Best(); best.Score != want {
			t.Errorf("by %+v the best is %v", ranking, best.Score)
		}
	}
}

func TestCodeComesFromGit(t *testing.T) {
	r := gittest.New(t)
	files := gittest.Files{"train.py": "LR = 1\n", "src/net.py": "DEPTH = 4\n", "data.py": "never edited\n", "program.md": "Be brief."}
	r.Commit(files)
	files["train.py"], files["results.tsv"], files["plot.png"], files["huge.txt"] = "LR = 2\n", "rows", "\x00", strings.Repeat("x\n", 1<<19)
	first := r.Commit(files)
	trunk := r.Head
	files["train.py"] = "LR = 9\n"
	resetAway := r.Commit(files)
	r.Head = trunk
	files["train.py"], files["src/net.py"] = "LR = 2\nWARM = 1\n", "DEPTH = 8\n"
	second := r.Commit(files)
	r.Write("program.md", "Be bold.")
	r.Write("data/metrics.jsonl", `{"step": 1, "loss": 1}`+"\n")
	r.Write("results.tsv", table(header, "baseline|3|8|keep|baseline", first+"|2|8|keep|double it", resetAway+"|4|8|discard|more",
		"0123456|4|8|discard|pruned", first+"|4|8|discard|never committed", second+"|1|8|keep|deeper"))

	run := loop(t, r.Dir).Lineage
	programs := run.Current().Programs
	for i, want := range map[int]string{
		1: "--- a/train.py +++ b/train.py @@ -1 +1 @@ -LR = 1 +LR = 2",
		2: "--- a/train.py +++ b/train.py @@ -1 +1 @@ -LR = 2 +LR = 9",
		5: "--- a/src/net.py +++ b/src/net.py @@ -1 +1 @@ -DEPTH = 4 +DEPTH = 8 --- a/train.py +++ b/train.py @@ -1 +1,2 @@ LR = 2 +WARM = 1",
	} {
		patch := lineage.ComponentPatch(run.Texts(programs[i].Parent).Components, run.Texts(programs[i]).Components)
		if got := strings.Join(strings.Fields(patch), " "); got != want {
			t.Errorf("row %d: %s", i, got)
		}
	}
	for _, p := range programs[3:5] {
		if code := run.Code(p); code.From != lineage.NotRecorded || code.Err != nil || run.Texts(p).Prompt != "Be bold." {
			t.Errorf("%s has %+v", p.Label(), code)
		}
	}
	texts := run.Texts(programs[1])
	if texts.Title != "double it" || texts.Prompt != "Be brief." || !strings.Contains(texts.Template, "standing instructions") {
		t.Errorf("%+v", texts.Exchange)
	}
	if len(texts.Artifacts) != 1 || texts.Artifacts[0].Text != "huge.txt\nplot.png\n" {
		t.Errorf("left out: %+v", texts.Artifacts)
	}
	blamed, err := run.Blame(t.Context(), programs[5].Ancestry())
	if last := len(blamed) - 1; err != nil || blamed[last-1].ID != second || blamed[last-2].ID != first {
		t.Errorf("blame: %v, %v", blamed, err)
	}
	if latest := run.Current().Activity().Latest; latest != float64(r.Time) {
		t.Errorf("it last worked at %v", latest)
	}
}

func TestALoopIsFollowed(t *testing.T) {
	r := gittest.New(t)
	session, err := ingest.Open([]string{r.Dir}, ingest.Options{Follow: true, Poll: 5 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	w, batches := new(model.Workspace), session.Start(t.Context())
	await := func(want string) {
		t.Helper()
		for got, patience := "nothing yet", time.After(20*time.Second); got != want; {
			select {
			case batch := <-batches:
				w.Apply(batch)
				w.Settle()
			case <-patience:
				t.Fatalf("got %q, want %q", got, want)
			}
			if got = fmt.Sprint(len(w.Runs), " runs"); len(w.Runs) == 1 && w.Runs[0].Lineage != nil {
				got = outline(w.Runs[0])
			}
		}
	}
	await("0 runs")
	r.Write("results.tsv", table(header))
	await("")
	rows := table(header, r.Commit(gittest.Files{"a.py": "1"})+"|3|8|keep|baseline")
	r.Write("results.tsv", rows)
	await("loss↓? best=3")
	rows += table(r.Commit(gittest.Files{"a.py": "2"})+"|4|8|keep|up", r.Commit(gittest.Files{"a.py": "3"})+"|5|8|keep|up")
	log := r.Write("results.tsv", rows)
	await("loss↑ 1<0 2<1 best=5")
	if run := w.Runs[0].Lineage; run.Code(run.Current().Best()).Text != "3" {
		t.Error("a commit made since opening has no code")
	}
	if err := os.Remove(log); err != nil {
		t.Fatal(err)
	}
	await("0 runs")
}

// BenchmarkOpen opens 1,000 rows in a repository of 50,000 commits.
func BenchmarkOpen(b *testing.B) {
	r := gittest.New(b)
	r.OnlyPacked()
	rows := []string{header}
	for i := range 50_000 {
		if hash := r.Commit(gittest.Files{"src/train.py": fmt.Sprintln("LR =", i)}); i >= 49_000 {
			rows = append(rows, fmt.Sprintf("%s|%d|8|keep|try %d", hash, 60_000-i, i))
		}
	}
	r.Pack()
	r.Write("results.tsv", table(rows...))
	for b.Loop() {
		if best := loop(b, r.Dir).Lineage.Current().Best(); best.Time != float64(r.Time) {
			b.Fatal("the commits were not found")
		}
	}
}
