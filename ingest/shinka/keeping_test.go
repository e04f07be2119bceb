package shinka_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAStaleLogIsIgnored(t *testing.T) {
	w := newRun(t)
	stale, err := os.ReadFile(w.path + "-wal")
	must(t, err)
	w.grow(50, 2000)
	w.close()
	w.file("programs.sqlite-wal", string(stale))
	run := loadRun(t, w.dir)
	equal(t, run.Lineage.All.Best().ID, "p50")
	contains(t, warnings(run), "its -wal file is older than the database")
}

func TestALogThatShrinksTheDatabaseIsNotStale(t *testing.T) {
	w := newRun(t)
	w.grow(50, 2000)
	w.exec("PRAGMA wal_checkpoint(TRUNCATE); DELETE FROM programs WHERE generation > 1; VACUUM")
	run := loadRun(t, w.dir)
	equal(t, run.Lineage.All.Best().ID, "p1")
	equal(t, warnings(run), "")
}

func TestAFolderThatIsAheadOfItsDatabase(t *testing.T) {
	w := newRun(t)
	w.grow(2, 10)
	verdict := func(generation int) string { return fmt.Sprintf("gen_%d/results/correct.json", generation) }
	for _, generation := range []int{1, 2, 3, 6} {
		w.file(verdict(generation), `{"correct": true}`)
	}
	equal(t, warnings(loadRun(t, w.dir)), "") // a live run is about to store them

	must(t, os.Chtimes(filepath.Join(w.dir, verdict(3)), time.Time{}, time.Now().Add(-time.Hour)))
	contains(t, warnings(loadRun(t, w.dir)), "results of 2 later iterations that the database lacks, up to gen_6")
}

func TestUncommittedRowsOfARollbackJournalAreLeftOut(t *testing.T) {
	for _, mode := range []string{"journal_mode = DELETE", "journal_mode = PERSIST; PRAGMA synchronous = FULL"} {
		w := newRun(t)
		w.exec("PRAGMA " + mode)
		w.grow(30, 2000)
		w.exec("PRAGMA cache_size = 1; BEGIN; UPDATE programs SET combined_score = 100 - generation") // spills into the main file
		w.add("unsure", "seed", 31, 999)
		w.set("unsure", "code", fmt.Sprintf("%0*d", 50_000, 1))
		run := loadRun(t, w.dir)
		equal(t, len(run.Lineage.All.Programs), 31)
		equal(t, run.Lineage.All.Best().ID, "p30")
		contains(t, warnings(run), "what it has not committed is left out")

		w.exec("COMMIT")
		run = loadRun(t, w.dir)
		equal(t, run.Lineage.All.Best().ID, "unsure")
		equal(t, warnings(run), "")
	}
}
