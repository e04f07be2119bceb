package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/model/curves"
)

func manyNames(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `"m%d": 1, `, i)
	}
	return "{" + strings.TrimSuffix(b.String(), ", ") + "}"
}

func nested(depth int) string {
	return strings.Repeat(`{"a": `, depth) + "1" + strings.Repeat("}", depth)
}

func TestMetricLogLimits(t *testing.T) {
	const tooMany = "run.jsonl:2: the record would take the log past 100000 distinct names, and was not read"
	for name, c := range map[string]struct{ data, warning string }{
		"deepest":        {nested(511), ""},
		"too deep":       {nested(512), "run.jsonl:2: the record is nested more than 512 deep"},
		"most names":     {manyNames(curves.MaxNames - 1), ""},
		"too many names": {manyNames(curves.MaxNames), tooMany},
		"far too many":   {"{" + strings.Repeat(`"a": 1, `, 2*curves.MaxNames) + `"b": 1}`, tooMany},
		"20 MB":          {`{"text": "` + strings.Repeat("x", 20<<20) + `"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := load(t, write(t, filepath.Join(t.TempDir(), "run.jsonl"), steps(1, 1, 1)+`{"step": 2, "data": `+c.data+"}\n"+steps(3, 3, 1)))
			equal(t, curve(w), "1:1 3:3")
			equal(t, warnings(w), c.warning)
		})
	}
}

func TestLongFirstRecordIsRecognised(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "run.jsonl"), `{"step": 1, "loss": 2, "text": "`+strings.Repeat("x", 5<<20)+`"}`)
	equal(t, curve(load(t, filepath.Dir(path))), "1:2")
}

func TestRefusedNamesLeaveRoom(t *testing.T) {
	w := load(t, write(t, filepath.Join(t.TempDir(), "trace.jsonl"),
		`{"parent_id": "a", "child_id": "b", "child_metrics": `+manyNames(curves.MaxNames+1)+"}\n"+
			`{"parent_id": "a", "child_id": "c", "child_metrics": {"combined_score": 0.5}}`))
	equal(t, warnings(w), "trace.jsonl:1: the record would take the run past 100000 metric names, and was not read")
	equal(t, idOf(w.Runs[0].Lineage.Program("b")), "-")
	equal(t, w.Runs[0].Lineage.Program("c").Score, 0.5)
}

func TestTooLargeFilesAreRefused(t *testing.T) {
	const tooLarge, size = ":1: the record is larger than 256 MiB, and was not read", 256<<20 + 1
	dir := t.TempDir()
	write(t, filepath.Join(dir, "db", "programs", "a.json"), `{"id": "a"}`)
	must(t, os.Truncate(write(t, filepath.Join(dir, "db", "programs", "b.json"), `{"id": "b"`), size))
	must(t, os.Truncate(write(t, filepath.Join(dir, "m", "test_0", "problem0_output.json"), "{"), size))
	w := load(t, dir)
	equal(t, warnings(w), "b.json"+tooLarge+"\nproblem0_output.json"+tooLarge)
	equal(t, idOf(w.Runs[0].Lineage.Program("a")), "a")
}

func TestAMillionBadLinesAreGrouped(t *testing.T) {
	w := load(t, write(t, filepath.Join(t.TempDir(), "run.jsonl"), steps(1, 1, 1)+strings.Repeat("x\n{\n", 500_000)+steps(2, 2, 1)))
	equal(t, curve(w), "1:1 2:2")
	all, count := w.Runs[0].Warnings(), 0
	for _, warning := range all {
		count += 1 + warning.More
	}
	equal(t, count, 1_000_000)
	equal(t, len(all), 100)
	equal(t, all[99].LastLine, 1_000_001)
}
