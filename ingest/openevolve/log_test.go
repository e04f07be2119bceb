package openevolve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/ingest/internal/saved"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

const stamp = "2026-01-31 14:37:15,212 - openevolve.controller - INFO - "

func logOf(messages ...string) string { return stamp + strings.Join(messages, "\n"+stamp) + "\n" }

// readLog parses the whole lines of a log, so many to a chunk.
func readLog(text string, perChunk int) *model.Run {
	r := &model.Run{Lineage: lineage.NewRunWith(saved.Rules())}
	out := tail.Sink{Apply: func(change func(*model.Run)) { change(r) }}
	format := logFormat{newRun("").newLog(tail.NewFile("log"))}
	lines := strings.Split(text, "\n")
	first := 1
	for some := range slices.Chunk(lines[:len(lines)-1], perChunk) {
		chunk := format.NewChunk()
		for i, line := range some {
			_ = chunk.Line([]byte(line), tail.Place{Line: i, Holed: strings.Contains(line, "\x00")}) // package tail reports these
		}
		chunk.Send(out, first)
		first += len(some)
	}
	r.Lineage.Settle()
	return r
}

func outline(r *lineage.Run) string {
	var lines []string
	for _, p := range r.All.Programs {
		if p.Parent != nil {
			lines = append(lines, fmt.Sprintf("%d %s<%s %s", p.Iteration, p.ID, p.Parent.ID, compact(p.Metrics)))
		} else if !p.Stub() {
			lines = append(lines, fmt.Sprintf("seed %s %s", p.ID, compact(p.Metrics)))
		}
	}
	for _, e := range r.All.Events() {
		if e.Kind == lineage.Failed {
			lines = append(lines, fmt.Sprintf("%d failed: %s", e.First, e.Text))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func compact(metrics lineage.Metrics) string {
	parts := make([]string, len(metrics))
	for i, m := range metrics {
		if parts[i] = fmt.Sprint(m.Name, "=", m.Number); m.Other != nil {
			parts[i] = fmt.Sprintf("%s=%q", m.Name, strings.ReplaceAll(m.Other.String(), " ", ""))
		}
	}
	return strings.Join(parts, " ")
}

var logs = map[string]struct{ text, want string }{
	"current": {logOf(
		"Adding initial program to database", "Evaluated program s in 0.01s: a=0.1000", "Starting evolution",
		"Evaluated program c in 0.01s: a=0.2000", "Iteration 1: Program c (parent: s) completed in 0.12s",
		"Evaluated program d in 0.01s: a=0.9000", "Metrics: a=0.2000", "Iteration 2 error: No valid diffs",
		"Error processing result from iteration 3: boom",
	), "1 c<s a=0.2\n2 failed: No valid diffs\n3 failed: boom\nseed s a=0.1"},
	"older": {logOf(
		"Iteration 1: Child c from parent s in 2.56s. Metrics: a=0.5000, b=-2.0000 (Δ: a=+0.1000, b=-1.0000)",
		"Iteration 2: Child d from parent c in 2.56s. Metrics: a=0.6000 (\xa6\xa4: a=+0.1000)",
		"Iteration 3: Child e from parent c in 2.56s. Metrics: a=0.7000 (Δ: )",
		"Iteration 4: No valid code found in response", "Iteration 5: Generated code exceeds maximum length (9 > 8)",
		"Error in iteration 6: timed out\nTraceback (most recent call last):",
	), "1 c<s a=0.5 b=-2\n2 d<c a=0.6\n3 e<c a=0.7\n4 failed: No valid code found in response\n" +
		"5 failed: Generated code exceeds maximum length (9 > 8)\n6 failed: timed out"},
	"several lines": {logOf("Iteration 1: Program c (parent: s) completed in 1s", "Metrics: error=one\ntwo, a=0.5000"), `1 c<s error="one\ntwo" a=0.5`},
	"metrics of a lost line": {logOf(
		"Iteration 1: Program c (parent: s) completed in 1s", "Metr\x00\x00ted in 1s", "Metrics: a=0.5000",
	), "1 c<s "},
}

func TestLogMessages(t *testing.T) {
	for name, c := range logs {
		for _, perChunk := range []int{1, 100} {
			if got := outline(readLog(c.text, perChunk).Lineage); got != c.want {
				t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
			}
		}
	}
}

func TestCutLineGivesNoWrongNumber(t *testing.T) {
	const metrics = "a=1234.5678, b=-inf, c=-0.3125"
	before := logOf("Iteration 1: Program first (parent: s) completed in 1s", "Metrics: "+metrics)
	for _, rest := range []string{
		logOf("Iteration 23: Program child (parent: first) completed in 1s", "Metrics: "+metrics),
		logOf("Iteration 23: Child child from parent first in 1s. Metrics: " + metrics + " (Δ: a=+1.0000, c=+2.0000)"),
	} {
		for n := range len(rest) {
			for _, then := range []string{"", "\n", "\x00\x001\n", logOf("Resuming"), "2026-01-31 14:37:15,212 - httpx - INFO - ok\n"} {
				text := before + rest[:n] + then
				for _, p := range readLog(text, 100).Lineage.All.Programs {
					for _, m := range p.Metrics {
						if want, ok := map[string]float64{"a": 1234.5678, "b": math.Inf(-1), "c": -0.3125}[m.Name]; m.Other == nil && (!ok || m.Number != want) {
							t.Errorf("%q gives %s=%v", rest[:n]+then, m.Name, m.Number)
						}
					}
					if !p.Stub() && p.ID != "first" && (p.ID != "child" || p.Iteration != 23 || p.Parent.ID != "first") {
						t.Errorf("%q gives %s at %d", rest[:n]+then, p.ID, p.Iteration)
					}
				}
			}
		}
	}
	r := readLog(before+logOf("Iteration 2: Program child (parent: s) completed in 1s", "Metrics: a=1.0000, b=2.0000, c=-0.3"), 1)
	if got := fmt.Sprint(r.Warnings()); r.Lineage.Program("child").Scored() || !strings.Contains(got, "log:3: this program's metrics are cut short") {
		t.Errorf("a mean of the metrics before the cut was taken; warnings: %s", got)
	}
}

func TestLastLineOfALog(t *testing.T) {
	for line, want := range map[string]string{
		stamp + "Metrics: a=0.3":              "may not be whole",
		stamp + "one\r" + stamp + "another\r": "carriage return",
		stamp + "Using 3 islands":             "",
	} {
		if n, pending := (logFormat{new(log)}).Whole([]byte(line)); n != 0 || !strings.Contains(pending, want) || want == "" && pending != "" {
			t.Errorf("%q: got %d, %q", line, n, pending)
		}
	}
}

var metricLists = map[string]string{
	"a=0.3000, b=nan, c=-inf":                        "a=0.3 b=NaN c=-Inf",
	"error=bad shape (3,), n=5, of all, a=1.0000":    `error="badshape(3,),n=5,ofall" a=1`,
	"d={'k': [1, None], 'q': \"it's\"}, a=2.0000":    `d="{\"k\":[1,null],\"q\":\"it's\"}" a=2`,
	"n=12, a=1.0000, e=":                             `n=12 a=1 e=""`,
	"a=1.0000\nanother writer's line, with b=2.0000": "a=1",
	"": "",
}

func TestLogMetrics(t *testing.T) {
	for text, want := range metricLists {
		if got, _ := pylog.Metrics(text, new(fields.Table)); compact(got) != want {
			t.Errorf("%s: got %s, want %s", text, compact(got), want)
		}
	}
}

// FuzzLogMetrics checks that no text after a number can spoil that number.
func FuzzLogMetrics(f *testing.F) {
	for text := range metricLists {
		f.Add(0.25, text)
	}
	f.Fuzz(func(t *testing.T, number float64, text string) {
		printed := strconv.FormatFloat(number, 'f', 4, 64)
		want, _ := strconv.ParseFloat(printed, 64) // it was just printed
		got, ok := pylog.Metrics("first="+printed+", text="+fields.ValidText([]byte(text)), new(fields.Table))
		if !ok || len(got) < 2 || got[0].Name != "first" || got[0].Other != nil || cmp.Compare(got[0].Number, want) != 0 {
			t.Fatalf("got %s", compact(got))
		}
	})
}

// FuzzLog checks that a log means the same whether it is read at once or line by line.
func FuzzLog(f *testing.F) {
	for _, c := range logs {
		f.Add(strings.ReplaceAll(c.text, stamp, "@"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = logOf("Hello") + strings.ReplaceAll(text, "@", stamp)
		if got, want := outline(readLog(text, 1).Lineage), outline(readLog(text, 1<<20).Lineage); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
