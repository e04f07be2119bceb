package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSweepsAreRanked(t *testing.T) {
	dir := t.TempDir()
	for lr, values := range map[string]string{"1": "9 1 5", "2": "9 4 3 8", "3": "9 0 NaN"} {
		for seed := range 2 {
			job := filepath.Join(dir, fmt.Sprint("job", lr, seed))
			var log bytes.Buffer
			for step, value := range strings.Fields(values) {
				fmt.Fprintf(&log, `{"step": %d, "eval_wer": %s}`+"\n", step, value)
			}
			config := fmt.Appendf(nil, `{"lr": %s, "seed": %d, "log_dir": %q}`, lr, seed, job)
			for _, err := range []error{
				os.Mkdir(job, 0o755),
				os.WriteFile(filepath.Join(job, "log.jsonl"), log.Bytes(), 0o644),
				os.WriteFile(filepath.Join(job, "config.json"), config, 0o644),
			} {
				if err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	for flags, want := range map[string]string{
		"":              "[{lr=1 2 5 false} {lr=2 2 8 false} {lr=3 2 0 true}]",
		"--maximize":    "[{lr=2 2 8 false} {lr=1 2 5 false} {lr=3 2 0 true}]",
		"--rank best":   "[{lr=1 2 1 false} {lr=2 2 3 false} {lr=3 2 0 true}]",
		"--rank common": "[{lr=2 2 3 false} {lr=1 2 5 false} {lr=3 2 0 true}]",
	} {
		var out, problems bytes.Buffer
		Main("", append([]string{"summary", "--json", dir}, strings.Fields(flags)...), nil, &out, &problems)
		var summary struct {
			Groups []struct {
				Label    string
				Runs     int
				Value    float64
				Diverged bool
			}
		}
		if err := json.Unmarshal(out.Bytes(), &summary); err != nil || fmt.Sprint(summary.Groups) != want {
			t.Errorf("with %q: got %v, want %s (%v %s)", flags, summary.Groups, want, err, &problems)
		}
	}
}
