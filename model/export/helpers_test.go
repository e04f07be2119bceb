package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"evoscope/ingest"
	"evoscope/model"
	"evoscope/model/export"
)

var formats = []export.Format{export.JSONL, export.CSV, export.Parquet}

func load(t testing.TB, paths ...string) (sources []export.Source) {
	t.Helper()
	session, err := ingest.Open(paths, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	var w model.Workspace
	if err := session.Load(t.Context(), &w, nil); err != nil {
		t.Fatal(err)
	}
	for _, run := range w.Runs {
		sources = append(sources, export.Source{Run: run})
	}
	return sources
}

func writeFile(t *testing.T, path string, lines ...string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// damage changes a file in place, after it was read.
func damage(t *testing.T, path, old, replacement string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, path, strings.Replace(string(content), old, replacement, 1))
}

func write(t *testing.T, sources []export.Source, o export.Options) (string, export.Report) {
	t.Helper()
	if o.Format == "" {
		o.Format = export.JSONL
	}
	var out bytes.Buffer
	report, err := export.Write(t.Context(), &out, sources, o)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), report
}

func decode[T any](t *testing.T, jsonl string) (rows []T) {
	t.Helper()
	for line := range strings.Lines(jsonl) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		rows = append(rows, row)
	}
	return rows
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func leftOut(r export.Report) (total int) {
	for _, n := range r.LeftOut {
		total += n
	}
	return total + r.Unpaired.NoResponse + r.Unpaired.NoScore + r.Unpaired.Alone + r.Unpaired.TooClose
}

type state struct {
	Code   *string  `json:"code" parquet:"code"`
	Source *string  `json:"code_source" parquet:"code_source"`
	Score  *float64 `json:"score" parquet:"score"`
}

type transition struct {
	State  *state `json:"state" parquet:"state"`
	Next   *state `json:"next_state" parquet:"next_state"`
	Action *struct {
		Prompt   *string `json:"prompt" parquet:"prompt"`
		Response *string `json:"response" parquet:"response"`
	} `json:"action" parquet:"action"`
	Reward   *float64 `json:"reward" parquet:"reward"`
	OverBest *float64 `json:"reward_over_best" parquet:"reward_over_best"`
	Metadata *struct {
		Parent  string  `json:"parent_id" parquet:"parent_id,optional"`
		Child   string  `json:"child_id" parquet:"child_id,optional"`
		Verdict *string `json:"verdict" parquet:"verdict"`
	} `json:"metadata" parquet:"metadata"`
}

type trajectory struct {
	Root     string       `json:"root_id"`
	Final    string       `json:"final_id"`
	Complete bool         `json:"complete"`
	Steps    []transition `json:"steps"`
}
