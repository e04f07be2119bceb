package ui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/model"
	"evoscope/model/lineage"
)

func TestEveryExportKeepsTheSelection(t *testing.T) {
	two := t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := os.CopyFS(filepath.Join(two, name), os.DirFS(evolution)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(t.TempDir())
	for place, keys := range map[string][]string{"the list of runs": nil, "one run": {"enter"}} {
		u := explore(t, two)
		u.env.Selection = model.Selection{Ranking: lineage.Ranking{Metric: "combined_score", Minimize: true}, StepKey: "n"}
		for _, run := range u.workspace.Runs {
			run.Lineage.Rank(u.env.Selection.Ranking)
		}
		ran := make(chan string, 1)
		u.Export = func(_ context.Context, args []string) (string, error) {
			ran <- strings.Join(args, " ")
			return "done", nil
		}
		u.press(keys...).press("x", "enter", "enter")
		if args := <-ran; !strings.Contains(args, " --score combined_score --minimize --step-key n ") {
			t.Errorf("from %s, it ran: %s", place, args)
		}
	}
}
