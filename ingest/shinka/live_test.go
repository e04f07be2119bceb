package shinka_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
	"evoscope/model"
	"evoscope/model/lineage"
)

// never is a poll that does not come, so that only events can bring a change.
const never = time.Hour

func TestReadingChangesNothing(t *testing.T) {
	w := newRun(t)
	w.add("child", "seed", 1, -1)
	check := func() {
		before := snapshot(t, w.dir)
		r := loadRun(t, w.dir).Lineage
		equal(t, r.Code(r.Program("child")).Text, "pass")
		equal(t, maps.Equal(snapshot(t, w.dir), before), true)
	}
	check()
	w.close()
	check()
}

func TestFollowsRowsThatChange(t *testing.T) {
	w := newRun(t)
	await := follow(t, w.dir, never)
	await(hasBest("seed"))
	w.add("child", "seed", 1, -1)
	await(hasBest("child"))

	w.set("child", "metadata", `{"meta_cost": 2}`)
	await(func(r *model.Run) bool { return r.Lineage.Program("child").Detail().Cost.Dollars == 2 })
	w.set("child", "migration_history", fmt.Sprintf(`[{"generation": 1, "from": 1, "to": 0, "timestamp": %d}]`, began+2))
	await(func(r *model.Run) bool {
		return r.Lineage.Program("child").Island == 1 && r.Lineage.Current().Islands(nil)[0].Arrivals == 1
	})

	w.file("evolution_run.log", logOf("ASYNC EVOLUTION COMPLETED"))
	await(func(r *model.Run) bool { return r.Lineage.Finished() })
	w.file("evolution_run.log", logOf("ASYNC EVOLUTION COMPLETED", "ASYNC EVOLUTION RUN STARTED"))
	await(func(r *model.Run) bool { return !r.Lineage.Finished() && len(r.Lineage.All.Journals()) == 1 })

	w.exec("DELETE FROM programs WHERE id = 'child'")
	await(hasBest("seed"))
}

func TestAnOldRowOfALargeDatabaseChanges(t *testing.T) {
	w := newRun(t)
	w.grow(600, 8000)
	await := follow(t, w.dir, 10*time.Millisecond)
	await(hasBest("p600"))
	w.add("new", "seed", 601, 601)
	await(hasBest("new"))
	w.set("p1", "combined_score", "1000")
	await(hasBest("p1"))
}

// The writer adds 500 children, and goes on rewriting them at other lengths, which moves them among the pages.
func TestAgainstAWriterThatNeverRests(t *testing.T) {
	w := newRun(t)
	w.exec("PRAGMA wal_autocheckpoint = 200") // and no busy timeout: any lock of ours would fail its commit
	var committed atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		var err error
		for i := int64(1); err == nil && ctx.Err() == nil; i++ {
			err = w.conn.Exec(fmt.Sprintf(`BEGIN;
				INSERT INTO programs (id, parent_id, generation, timestamp, combined_score, code)
				SELECT 'p%d', 'seed', %[1]d, %[2]d + %[1]d, %[1]d, printf('%%.*c', 5000, 'x') || %[1]d WHERE %[1]d <= 500;
				UPDATE programs SET combined_score = %[1]d, code = printf('%%.*c', 5000 + %[1]d %% 4000, 'x') || %[1]d WHERE id = 'p' || (1 + %[1]d %% 500);
				COMMIT`, i, began))
			committed.Store(i)
		}
		ended <- err
	}()
	for reads := 0; (reads < 15 || committed.Load() < 1500) && !t.Failed(); reads++ {
		before := min(committed.Load(), 500)
		run := loadRun(t, w.dir)
		equal(t, warnings(run), "")
		if found := len(run.Lineage.All.Programs); int64(found) <= before {
			t.Errorf("found %d programs after %d children were committed", found, before)
		}
		for _, p := range run.Lineage.All.Programs[1:] {
			equal(t, p.ID, fmt.Sprint("p", p.Iteration))
			equal(t, p.Iteration, run.Lineage.All.Index(p))
		}
		best := run.Lineage.All.Best()
		equal(t, run.Lineage.Code(best).From, lineage.Recorded)
	}
	stop()
	must(t, <-ended)
}

func TestFollowsASimulatedRunFromAnEmptyFolder(t *testing.T) {
	dir := t.TempDir()
	await := follow(t, dir, 10*time.Millisecond)
	run, err := simtest.Shinka(filepath.Join(dir, "run"), sim.Options{Seed: 1, Steps: 21})
	must(t, err)
	for !run.Done() {
		must(t, run.Step())
	}
	must(t, run.Finish())
	await(func(r *model.Run) bool {
		all := r.Lineage.All
		return r.Lineage.Finished() && len(all.Programs) == 20 && all.Failed() == 3 && all.Causes()[0].Text == "division by zero"
	})
}

func largeRun(b *testing.B) (dir string, facts sim.Facts) {
	dir = b.TempDir()
	facts, err := simtest.ShinkaWorkload(dir, 10_000)
	must(b, err)
	long := time.Now().Add(-time.Hour)
	must(b, os.Chtimes(filepath.Join(dir, "programs.sqlite"), long, long))
	return dir, facts
}

func BenchmarkOpen(b *testing.B) {
	dir, facts := largeRun(b)
	for b.Loop() {
		equal(b, loadRun(b, dir).Lineage.All.Best().ID, facts.BestID)
	}
}

// BenchmarkNewRow measures from a commit to a settled model, among 10,000 programs.
func BenchmarkNewRow(b *testing.B) {
	dir, facts := largeRun(b)
	w := openWriter(b, dir, "programs.sqlite")
	w.exec("PRAGMA synchronous = OFF")
	await := follow(b, dir, 0)
	await(func(r *model.Run) bool {
		return len(r.Lineage.All.Programs) == facts.Programs && len(r.Lineage.All.Journals()) > 0
	})
	var slowest time.Duration
	for i := 0; b.Loop(); i++ {
		id := fmt.Sprint("new", i)
		committed := time.Now()
		w.add(id, facts.BestID, 20_000+i, float64(1+i))
		await(hasBest(id))
		slowest = max(slowest, time.Since(committed))
	}
	b.ReportMetric(float64(slowest.Milliseconds()), "slowest-ms")
}
