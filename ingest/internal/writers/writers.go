// Package writers finds the process that writes each run, and notices when it ends.
//
// It reads Linux's /proc, so it sees only processes that the user may see, and it signals none.
// A search takes a system call for every open file on the machine, so searches are spaced by
// what they cost. Once a writer is found, one call a look keeps track of it.
package writers

import (
	"maps"
	"time"

	"evoscope/model"
)

// Tracker follows the writers of a session's runs. One goroutine owns it.
type Tracker struct {
	system *system
	crews  map[model.Key]*crew
	// A search is of every process, or only of the newest, among which a writer nearly always is.
	nextFull, nextQuick time.Time
}

// Runs is what a Tracker is told at each look.
type Runs struct {
	// Written has every run. It is true for those whose files changed since the last look.
	Written map[model.Key]bool
	// Files returns the paths of each run's files. It is called only for a search.
	Files func() map[model.Key][]string
}

// New returns a Tracker, or nil if the system shows no processes.
func New() *Tracker { return newTracker("/proc") }

func newTracker(mount string) *Tracker {
	system := openSystem(mount)
	if system == nil {
		return nil
	}
	return &Tracker{system: system, crews: map[model.Key]*crew{}}
}

// Look returns the writers that have changed, and how soon to look again.
func (t *Tracker) Look(runs Runs, now time.Time) (changed map[model.Key]model.Writer, again time.Duration) {
	maps.DeleteFunc(t.crews, func(key model.Key, _ *crew) bool {
		_, exists := runs.Written[key]
		return !exists
	})
	began := time.Now()
	for key, written := range runs.Written {
		if t.crews[key] == nil {
			t.crews[key] = new(crew)
			t.nextQuick = now
		}
		t.crews[key].check(t.system, written, now)
	}
	again = restAfter(began, time.Second, 2*time.Second)
	t.searchIfDue(runs, now)

	changed = map[model.Key]model.Writer{}
	for key, c := range t.crews {
		if writer := c.verdict(now); writer != c.told {
			c.told = writer
			changed[key] = writer
		}
		if c.hasNewcomer() {
			again = confirmAfter
		}
	}
	return changed, again
}

// restAfter returns the pause that keeps some work to a quarter of a percent of a core.
func restAfter(began time.Time, least, most time.Duration) time.Duration {
	return min(max(400*time.Since(began), least), most)
}

func (t *Tracker) searchIfDue(runs Runs, now time.Time) {
	full := !now.Before(t.nextFull)
	quick := !now.Before(t.nextQuick)
	wanted := map[model.Key]*crew{}
	for key, c := range t.crews {
		if !c.isHeld() && (full || quick && c.unexplained || c.isChangingHands(now)) {
			wanted[key] = c
		}
	}
	if len(wanted) == 0 {
		return
	}
	began := time.Now()
	files := runs.Files()
	maps.DeleteFunc(files, func(key model.Key, _ []string) bool { return wanted[key] == nil })
	found := t.system.search(files, full)
	for key, c := range wanted {
		c.enrol(found[key], now)
	}
	if full {
		t.nextFull = now.Add(restAfter(began, 5*time.Second, 10*time.Minute))
	} else {
		t.nextQuick = now.Add(restAfter(began, 0, 4*time.Second))
	}
}
