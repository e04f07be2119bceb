package wandb

import (
	"context"
	"math"
	"slices"
	"sync"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/machine"
)

// run joins the launches that have one id into one log. What a resume abandons depends on
// their order, so when one goes, or comes or grows out of turn, the log is made again.
type run struct {
	path  string
	shelf *shelf

	mu sync.Mutex
	// leaders are the claimed logs. While there are any, the run's other files need not read it.
	leaders  map[string]bool
	launches []*launch
	store    *store // nil if the log must be made again
	// firstStep and lastStep are those of the current start, once it has rows.
	firstStep, lastStep float64
	hasRows             bool
	// printed are the logs that have console text.
	printed []string

	opening opening
	// joined is true while it adds to the run of a log that it repeats.
	joined bool
}

// read brings the whole run up to date, and reports whether one file's launch had changed.
func (r *run) read(ctx context.Context, out tail.Sink, f *file) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.isLog {
		r.leaders[f.path] = true
	} else if len(r.leaders) > 0 {
		return false
	}
	paths := r.shelf.launchesWith(r.path)
	const tries = 3 // a file that keeps being rewritten waits for the next look
	for range tries {
		r.match(out, paths)
		for _, l := range r.launches {
			if r.store != nil && l.read(ctx, out) && l.path == f.launch && f.isLog {
				changed = true
			}
		}
		if r.store != nil {
			break
		}
	}
	return changed
}

// match adds the launches that are new, after starting afresh if it must.
func (r *run) match(out tail.Sink, paths []string) {
	known := len(r.launches)
	isSame := func(l *launch, path string) bool { return l.path == path }
	if r.store == nil || known > len(paths) || !slices.EqualFunc(r.launches, paths[:known], isSame) {
		r.restart(out)
	}
	for _, path := range paths[len(r.launches):] {
		r.launches = append(r.launches, newLaunch(r, path))
	}
}

func (r *run) restart(out tail.Sink) {
	var files []string
	tables := r.dropTablesFrom(math.Inf(-1))
	for _, l := range r.launches {
		files = append(files, l.paths()...)
	}
	r.launches, r.printed = nil, nil
	r.firstStep, r.lastStep, r.hasRows = 0, 0, false
	r.store = new(store)
	log := &curves.Log{StepKey: "step", Repeats: curves.Resumed, Store: r.store}
	if r.joined { // its steps are then the trainer's, which an event file counts for each key
		log.Repeats = curves.ResumedByKey
	}
	out.Apply(func(run *model.Run) {
		log.Inherit(run.Log)
		run.Log = log
		run.Machine = machine.Stats{}
		if _, isOwn := run.Console.(*console); isOwn {
			run.Console = nil
		}
		for _, path := range tables {
			run.Rollouts.Retract(path)
		}
		for _, path := range files {
			run.ForgetWarnings(path)
		}
	})
}

// opensStart notes a launch's first step, and reports whether that goes back to the beginning.
func (r *run) opensStart(step float64) bool {
	opens := !r.hasRows || step <= max(r.firstStep, 0)
	if opens {
		r.firstStep = step
	}
	return opens && step <= r.lastStep
}

// dropTablesFrom forgets the tables that were logged at a step or later, and returns their paths.
func (r *run) dropTablesFrom(step float64) (paths []string) {
	for _, l := range r.launches {
		l.tables = slices.DeleteFunc(l.tables, func(t *loggedTable) bool {
			if t.step >= step {
				paths = append(paths, t.source.Path)
			}
			return t.step >= step
		})
	}
	return paths
}

// isInTurn reports whether a launch may add to the log. If a later one has, the log is to be made again.
func (r *run) isInTurn(l *launch) bool {
	if l.index+1 < len(r.launches) && r.launches[l.index+1].announced {
		r.store = nil
	}
	return r.store != nil
}

// leave has the run made again by the next of its files to be read. It returns one of the logs that remain, or "".
func (r *run) leave(out tail.Sink, f *file) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.leaders, f.path)
	if r.joined { // that run stays
		r.restart(out)
	}
	r.store = nil
	for path := range r.leaders {
		return path
	}
	return ""
}
