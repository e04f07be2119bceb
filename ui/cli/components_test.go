package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShowComponents(t *testing.T) {
	run := fileWith(t, "run_log.json", `[{"i": 0, "selected_program_candidate": 0, "new_subsample_scores": [1], "new_program_idx": 1}]`)
	candidates := `[{"plan": "Plan.\n", "write": "Write.\n"}, {"plan": "Plan.\n", "write": "Write briefly.\n"}]`
	if err := os.WriteFile(filepath.Join(filepath.Dir(run), "candidates.json"), []byte(candidates), 0o644); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"--component write": "Write briefly.\n",
		"--part diff":       "--- a/write\n+++ b/write\n@@ -1 +1 @@\n-Write.\n+Write briefly.\n",
	} {
		if got := command("", append([]string{"show", run, "1"}, strings.Fields(flags)...)...); got.stdout != want {
			t.Errorf("%s: got %+v, want %q", flags, got, want)
		}
	}
	if got := command("", "show", run, "1", "--component", "check"); got.status == exitDone || !strings.Contains(got.stderr, "it has plan, write") {
		t.Errorf("got %+v", got)
	}
}
