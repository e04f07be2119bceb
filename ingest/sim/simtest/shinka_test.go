package simtest

import (
	"path/filepath"
	"testing"

	"evoscope/ingest/sim"
)

func TestTheShinkaWorkloadHoldsItsFacts(t *testing.T) {
	dir := t.TempDir()
	want, err := ShinkaWorkload(dir, 300)
	if err != nil {
		t.Fatal(err)
	}
	var found sim.Facts
	err = withDatabase(filepath.Join(dir, shinkaDatabase), func(db *database) {
		query, _, err := db.conn.Prepare("SELECT id, (SELECT count(*) FROM programs) FROM programs WHERE correct ORDER BY combined_score DESC")
		if err != nil {
			t.Fatal(err)
		}
		defer query.Close()
		if query.Step() {
			found = sim.Facts{BestID: query.ColumnText(0), Programs: query.ColumnInt(1)}
		}
	})
	if err != nil || found != want || want.Programs == 0 {
		t.Errorf("found %+v, want %+v: %v", found, want, err)
	}
}
