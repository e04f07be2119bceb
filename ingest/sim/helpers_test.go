package sim

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type starter func(string, Options) (Experiment, error)

func clock() func() time.Time {
	now := time.Date(2026, 1, 5, 12, 0, 0, 0, time.FixedZone("east", 2*3600))
	return func() time.Time {
		now = now.Add(time.Second)
		return now
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files maps slash-separated relative paths to contents.
type files map[string][]byte

func simulate(t *testing.T, start starter, seed uint64, steps int) files {
	t.Helper()
	dir := t.TempDir()
	e, err := start(dir, Options{Seed: seed, Steps: steps, Now: clock()})
	must(t, err)
	for !e.Done() {
		must(t, e.Step())
	}
	must(t, e.Finish())
	return readTree(t, dir)
}

func readTree(t *testing.T, dir string) files {
	t.Helper()
	all, root := files{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all[path], err = fs.ReadFile(root, path)
		}
		return err
	}))
	return all
}

func committed(t *testing.T, name string) files {
	return readTree(t, filepath.Join("..", "..", "testdata", name))
}

func decode[T any](t *testing.T, data []byte) (v T) {
	t.Helper()
	must(t, json.Unmarshal(bytes.ReplaceAll(data, []byte(": NaN"), []byte(": null")), &v))
	return v
}

func decodeLines[T any](t *testing.T, data []byte) (all []T) {
	t.Helper()
	for line := range bytes.Lines(data) {
		all = append(all, decode[T](t, line))
	}
	return all
}

// features records which of a run's features were seen.
type features map[string]bool

func (f features) note(name string, seen bool) { f[name] = f[name] || seen }

func (f features) requireAll(t *testing.T) {
	t.Helper()
	if len(f) == 0 {
		t.Error("the run is empty")
	}
	for name, seen := range f {
		if !seen {
			t.Errorf("the run has no %s", name)
		}
	}
}

// replay applies a response as OpenEvolve does.
func replay(code, response string) (child string, applied, blocks int) {
	for _, block := range strings.Split(response, "<<<<<<< SEARCH\n")[1:] {
		block, _, _ = strings.Cut(block, ">>>>>>> REPLACE")
		search, replace, _ := strings.Cut(block, "=======\n")
		search, replace = strings.TrimRight(search, " \n"), strings.TrimRight(replace, " \n")
		blocks++
		if before, after, ok := strings.Cut("\n"+code+"\n", "\n"+search+"\n"); ok {
			code = before + "\n" + replace + "\n" + after
			code = code[1 : len(code)-1]
			applied++
		}
	}
	return code, applied, blocks
}

func codeInPrompt(user string) string {
	_, code, _ := strings.Cut(user, "# Current Program\n```python\n")
	code, _, _ = strings.Cut(code, "\n```\n\n# Task")
	return code
}

type (
	recordedMetrics struct {
		Score   *float64 `json:"combined_score"`
		Error   *float64
		Timeout bool
	}
	traced struct {
		Iteration, Generation int
		ParentID              string          `json:"parent_id"`
		ChildID               string          `json:"child_id"`
		Parent                recordedMetrics `json:"parent_metrics"`
		Child                 recordedMetrics `json:"child_metrics"`
		Prompt                struct{ System, User string }
		Response              string `json:"llm_response"`
		Artifacts             map[string]any
	}
	saved struct {
		ID, Code  string
		ParentID  string `json:"parent_id"`
		Iteration int    `json:"iteration_found"`
		Metrics   recordedMetrics
		Metadata  struct{ Migrant bool }
	}
)

func savedPrograms(t *testing.T, run files) map[string]saved {
	programs := map[string]saved{}
	for path, data := range run {
		if strings.Contains(path, "/programs/") {
			p := decode[saved](t, data)
			programs[p.ID] = p
		}
	}
	return programs
}
