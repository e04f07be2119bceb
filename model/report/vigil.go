package report

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evoscope/model"
	"evoscope/model/format"
)

// nextJobWait is how long a sweep may take between two jobs.
const nextJobWait = 3 * time.Minute

// Vigil is a watch over some runs. It decides what to tell, and when there is nothing more to wait for.
type Vigil struct {
	Limits    Limits
	Selection model.Selection
	Began     time.Time
	// AwaitsNew leaves out the runs that were over before it began, until they go on or it gives up.
	AwaitsNew bool
	// Once is true if the files are read only once, so that nothing is worth waiting for.
	Once bool
	// IsSweep reports whether more runs may come.
	IsSweep func(*model.Workspace) bool

	reporter Reporter
	changes  Changes
	// earlier has the first report on each run that is left out.
	earlier    map[model.Key]Report
	saidSilent map[model.Key]bool
	unreadable map[string]Alert // by the path of what belongs to no run
	removed    bool             // some run's files have gone

	// busyAt is when a run was last running, or zero.
	busyAt        time.Time
	awaitsNextJob bool
}

// News is what one look at the runs brings.
type News struct {
	Events []Event
	// Remarks explain a wait, or a status that is no event.
	Remarks []Remark
	// Done is true if there is no more to wait for, and Failed if a run has stalled, was stopped or has crashed.
	Done, Failed bool
}

// Remark goes on from the name of its run. With the zero Key, it stands alone.
type Remark struct {
	Run  model.Key
	Text string
}

// Look judges a settled workspace, whose first read is done.
func (v *Vigil) Look(w *model.Workspace, now time.Time) News {
	news := News{Events: v.changes.Gone(w)}
	v.removed = v.removed || len(news.Events) > 0
	if !v.reporter.Following {
		news.Remarks = v.begin(w, now)
	}
	outOfTime := now.Sub(v.Began) >= cmp.Or(v.Limits.GiveUp, DefaultGiveUp)
	if outOfTime && v.busyAt.IsZero() {
		clear(v.earlier)
	}
	counted, awaited := 0, false
	var blind []model.Key
	for _, run := range w.Runs {
		r := v.reporter.Of(run, v.Selection, now)
		if r.Has(Unreadable) {
			blind = append(blind, run.Key)
		}
		if v.leavesOut(run.Key, r) {
			continue
		}
		counted++
		awaited = awaited || !r.over || r.arriving
		v.noteActivity(run, r, now)
		news.Failed = news.Failed || r.Status == Stopped || r.Status == Crashed || r.Has(Stalled)
		if r.arriving && !v.Once { // the rest of the copy may show it alive, or finished
			r.Alerts = slices.DeleteFunc(r.Alerts, func(a Alert) bool { return a.ID == Stalled })
		} else {
			news.Remarks = append(news.Remarks, v.remarkOnSilence(run.Key, r)...)
		}
		news.Events = append(news.Events, v.changes.Since(r)...)
	}
	news.Events = append(news.Events, v.unreadableOutsideRuns(w.Warnings(), blind)...)
	switch {
	case awaited:
		v.awaitsNextJob = false
	case counted == 0:
		// A queued job may take days to begin, so only the user's own limit ends the wait for a first run.
		news.Done = v.removed || outOfTime && v.Limits.GiveUp > 0
		news.Failed = news.Done
	default:
		v.awaitNextJob(w, &news, now)
	}
	return news
}

// begin sets aside the runs that are over already, if new ones are awaited.
func (v *Vigil) begin(w *model.Workspace, now time.Time) (remarks []Remark) {
	v.reporter = Reporter{Limits: v.Limits, Following: true}
	v.earlier = map[model.Key]Report{}
	v.saidSilent = map[model.Key]bool{}
	if !v.AwaitsNew || v.Once {
		return nil
	}
	for _, run := range w.Runs {
		r := v.reporter.Of(run, v.Selection, now)
		isLive := r.Status == Running || r.Status == Silent && r.Writer.State == model.WriterAlive
		if !isLive && run.Written.Before(v.Began) {
			v.earlier[run.Key] = r
		}
	}
	if len(v.earlier) == 0 {
		return nil
	}
	text := "leaving out " + format.Plural(len(v.earlier), "earlier run")
	if len(v.earlier) == len(w.Runs) {
		text += "; waiting up to " + format.Duration(cmp.Or(v.Limits.GiveUp, DefaultGiveUp)) + " for a resume or a new run"
	}
	return []Remark{{Text: text}}
}

// leavesOut reports whether a run is an earlier one that has not gone on. A resume may end between two looks.
func (v *Vigil) leavesOut(key model.Key, r Report) bool {
	first, isEarlier := v.earlier[key]
	if !isEarlier {
		return false
	}
	endedAgain := r.Status.HasEnded() && (r.Status != first.Status || r.pulse.latest.After(first.pulse.latest) || r.Progress.Reached > first.Progress.Reached)
	if r.Status != Running && !endedAgain {
		return true
	}
	delete(v.earlier, key)
	return false
}

// noteActivity also counts a job that began and ended between two looks.
func (v *Vigil) noteActivity(run *model.Run, r Report, now time.Time) {
	switch {
	case r.Status == Running:
		v.busyAt = now
	case run.Written.After(v.Began) && r.Quiet < nextJobWait:
		v.busyAt = later(v.busyAt, now.Add(-r.Quiet))
	}
}

func (v *Vigil) remarkOnSilence(key model.Key, r Report) []Remark {
	if r.Status != Silent || r.Has(Stalled) || v.saidSilent[key] {
		return nil
	}
	v.saidSilent[key] = true
	text := "is silent: " + r.Reason
	if !r.over && !v.Once {
		text += "; waiting for it to write again, or for --give-up"
	}
	return []Remark{{key, text}}
}

// awaitNextJob keeps a watch that saw a sweep's job end from exiting before the next begins.
func (v *Vigil) awaitNextJob(w *model.Workspace, news *News, now time.Time) {
	wait := min(nextJobWait, cmp.Or(v.Limits.GiveUp, nextJobWait))
	if v.busyAt.IsZero() || now.Sub(v.busyAt) >= wait || !v.awaitsNextJob && !v.IsSweep(w) {
		news.Done = true
		return
	}
	if !v.awaitsNextJob {
		v.awaitsNextJob = true
		news.Remarks = append(news.Remarks, Remark{Text: "no run is running; waiting " + format.Duration(wait) + " for the next job"})
	}
}

// unreadableOutsideRuns tells of what may hide a run, unless a run inside it has the alert already.
func (v *Vigil) unreadableOutsideRuns(warnings []model.Warning, blind []model.Key) (events []Event) {
	now := map[string]Alert{}
	for _, w := range warnings {
		isInside := func(run model.Key) bool {
			return run.Path == w.File || strings.HasPrefix(run.Path, w.File+string(filepath.Separator))
		}
		_, told := v.unreadable[w.File]
		if !w.Unreadable || !told && slices.ContainsFunc(blind, isInside) {
			continue
		}
		now[w.File] = unreadable([]model.Warning{w})
		if !told {
			events = append(events, Event{Run: model.Key{Path: w.File}, Alert: now[w.File]})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(v.unreadable)) {
		if _, holds := now[path]; !holds {
			events = append(events, Event{Run: model.Key{Path: path}, Alert: v.unreadable[path], Resolved: true})
		}
	}
	v.unreadable = now
	return events
}
