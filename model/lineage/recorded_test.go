package lineage_test

import (
	"testing"

	"evoscope/ingest"
	"evoscope/model"
	"evoscope/model/lineage"
)

func load(t *testing.T, path string) *model.Workspace {
	t.Helper()
	session, err := ingest.Open([]string{path}, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	w := new(model.Workspace)
	if err := session.Load(t.Context(), w, nil); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestRebuiltCodeEqualsRecordedCode(t *testing.T) {
	run := load(t, "../../testdata/openevolve").Runs[0].Lineage
	for _, quoted := range []bool{true, false} {
		hidden, counts := run.Hidden(quoted), map[lineage.Provenance]int{}
		for _, p := range run.All.Programs {
			want, got := run.Code(p), hidden.Code(hidden.Program(p.ID))
			if want.From != lineage.Recorded {
				continue
			}
			if counts[got.From]++; got.From == lineage.Recorded || got.Text != want.Text {
				t.Errorf("%s, %v:\n%s\nwant\n%s", p.Label(), got.From, got.Text, want.Text)
			}
		}
		if counts[lineage.Quoted] == 0 || counts[lineage.Replayed] < 10 {
			t.Errorf("too little was rebuilt to tell: %d quoted, %d replayed", counts[lineage.Quoted], counts[lineage.Replayed])
		}
	}
}

func TestEveryIterationIsCountedOnce(t *testing.T) {
	start := load(t, "../../testdata/openevolve").Runs[0].Lineage.Current()
	total := 0
	for _, share := range start.Breakdown() {
		total += share.Count
	}
	if total != 60 || start.Iterations() != 60 || start.Iteration() != 60 {
		t.Errorf("breakdown of %d, %d iterations, at %d; want 60 each", total, start.Iterations(), start.Iteration())
	}
}
