package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"evoscope/model"
	"evoscope/model/failure"
	"evoscope/model/format"
	"evoscope/model/lineage"
)

// Status says whether a run is alive and, if not, why.
type Status string

// The statuses.
const (
	Running Status = "running"
	// Silent is a run with no end on record that is quiet for too long, or whose process has ended.
	Silent   Status = "silent"
	Finished Status = "finished"
	Stopped  Status = "stopped"
	Crashed  Status = "crashed"
)

// HasEnded reports whether the run is known to be over.
func (s Status) HasEnded() bool { return s != Running && s != Silent }

// State returns the coarser word for a status that the JSON also gives.
func (s Status) State() string {
	switch s {
	case Running:
		return "live"
	case Silent:
		return "idle"
	}
	return "finished"
}

// Limits are the user's own thresholds. A zero leaves one unset.
type Limits struct {
	// Stall is the silence that counts as a stall, in place of every other limit.
	Stall time.Duration
	// GiveUp is the silence after which a run counts as over.
	GiveUp time.Duration
	// Budget is in dollars.
	Budget float64
}

// DefaultGiveUp holds unless the run's own pace allows it a longer silence.
const DefaultGiveUp = 6 * time.Hour

// Liveness is the evidence for a status.
type Liveness struct {
	// Quiet is the time since the run last wrote, or 0 if that is not known.
	Quiet  time.Duration
	Writer model.Writer
	// Awaiting is what its process waits for, such as "the model", or "".
	Awaiting string

	// over is true if it has ended on evidence, or is given up.
	over bool
	// arriving is true while the files of a run that looks old are fresh.
	arriving bool
}

// judgeStatus sets the status, and raises the alerts that follow from it.
// It goes by an end on record, then by what the system shows, and only then by silence.
func (r *Report) judgeStatus(run *model.Run, seen *sighting, limits Limits, now time.Time) {
	seen.note(run, r.pulse, now)
	r.Writer = run.Writer
	if run.Writer.State == model.WriterGone && seen.outlived {
		r.Writer = model.Writer{}
	}
	if last := seen.lastWrite(); !last.IsZero() {
		r.Quiet = max(now.Sub(last), time.Nanosecond)
	}
	if alert := unreadable(run.Warnings()); alert.Text != "" {
		r.lead(alert)
	}
	r.over = true
	switch {
	case r.pulse.ending.Kind != lineage.NoEnd:
		r.judgeEnding(r.pulse)
	case r.Writer.State == model.WriterGone:
		r.judgeLostWriter()
	case r.Writer.State == model.WriterHungUp:
		r.judgeClosedPipe(seen)
	default:
		r.judgeSilence(seen, limits, now)
	}
}

func (r *Report) judgeEnding(p pulse) {
	r.Reason = failure.Brief(p.ending.Reason)
	switch p.ending.Kind {
	case lineage.Signalled:
		r.Status = Stopped
		r.lead(WasStopped.raise(Warning, joinWords("stopped", p.short)+": "+r.Reason))
	case lineage.Aborted:
		r.Status = Crashed
		r.lead(HasCrashed.raise(Error, joinWords("crashed", p.short)+": "+r.Reason))
	default:
		r.Status = Finished
	}
}

// lead puts an alert before the others of its severity.
func (r *Report) lead(alert Alert) { r.Alerts = slices.Insert(r.Alerts, 0, alert) }

func joinWords(first, rest string) string {
	if rest == "" {
		return first
	}
	return first + " " + rest
}

func (r *Report) judgeLostWriter() {
	r.Reason = processName(r.Writer) + " ended, with no end on record"
	if r.Writer.Workers > 0 {
		r.Reason += ", and left " + format.Plural(r.Writer.Workers, "worker") + " running"
	}
	// The end may well be on record, in the file that cannot be read.
	if short := r.shortOfBudget(); short != "" && !r.Has(Unreadable) {
		r.Status = Crashed
		r.lead(HasCrashed.raise(Error, "crashed "+short+": "+r.Reason+r.pulse.lastWords()))
		return
	}
	r.Status = Silent
	r.lead(Stalled.raise(Error, "stalled: "+r.Reason+"; it may have finished"+r.pulse.lastWords()))
}

// shortOfBudget allows for a log that is written only every so many steps, or counts them from 0.
func (r *Report) shortOfBudget() string {
	if r.Log == nil || !r.isLatest {
		return r.pulse.short
	}
	reached, planned := r.Progress.Reached, r.Progress.Planned
	between := max(reached/float64(max(r.Log.Steps-1, 1)), 1)
	if planned-reached > between {
		return fmt.Sprintf("at %s %s of %s", r.Log.StepName, format.Step(reached), format.Step(planned))
	}
	return ""
}

// judgeClosedPipe calls nothing a crash: the other end may have been a copier, such as cat or ssh.
func (r *Report) judgeClosedPipe(seen *sighting) {
	r.Status = Silent
	r.Reason = "the pipe was closed, with no end on record"
	if r.pulse.short != "" || seen.pace.total > arrivalOfPipe {
		r.lead(r.stalled(r.Reason))
	}
}

// arrivalOfPipe is how long a pipe may take to deliver a file that was whole already.
const arrivalOfPipe = 5 * time.Second

func (r *Report) judgeSilence(seen *sighting, limits Limits, now time.Time) {
	known := r.pulse.pace.join(seen.pace)
	isAlive := r.Writer.State == model.WriterAlive
	silentAfter, stalledAfter := known.guessedLimits()
	if isAlive {
		r.Awaiting = r.pulse.awaiting
		silentAfter = max(known.limitWhileAlive(), r.pulse.timeout)
		if r.Quiet > silentAfter { // only now is it worth a pass over the settings
			silentAfter = max(silentAfter, timeoutIn(r.Config))
		}
		stalledAfter = silentAfter
	}
	if limits.Stall > 0 {
		silentAfter, stalledAfter = limits.Stall, limits.Stall
	}
	giveUp := cmp.Or(limits.GiveUp, max(DefaultGiveUp, stalledAfter))
	r.over = r.Quiet == 0 || r.Quiet > giveUp
	if !r.over && r.Quiet <= silentAfter {
		r.Status = Running
		r.Reason = whyRunning(r.Writer)
		seen.running = true
		return
	}
	r.Status = Silent
	r.arriving = !isAlive && seen.isArriving(now)
	r.Reason = silence(r.Quiet, known)
	expected := isAlive || seen.running || r.pulse.short != ""
	if expected && (r.over || r.Quiet > stalledAfter) {
		r.lead(r.stalled("nothing written for " + format.Duration(r.Quiet) + r.stallEvidence()))
	}
}

func processName(w model.Writer) string { return fmt.Sprintf("process %d (%s)", w.PID, w.Name) }

func whyRunning(w model.Writer) string {
	if w.State == model.WriterAlive {
		return processName(w) + " has its files open"
	}
	return "a guess: it wrote lately, but no process of it can be seen"
}

func silence(quiet time.Duration, known pace) string {
	switch {
	case quiet == 0:
		return "no end is on record"
	case known.count == 0:
		return fmt.Sprintf("no end is on record, and nothing was written for %s; its pace is not known", format.Duration(quiet))
	}
	return fmt.Sprintf("no end is on record, and nothing was written for %s; its longest pause was %s",
		format.Duration(quiet), format.Duration(known.longest))
}

func (r *Report) stallEvidence() string {
	switch {
	case r.Writer.State != model.WriterAlive:
		return " (a guess: no process of it can be seen)"
	case r.Writer.Suspended:
		return "; " + processName(r.Writer) + " is suspended"
	case r.Awaiting != "":
		return "; " + processName(r.Writer) + " is alive, waiting for " + r.Awaiting
	}
	return "; " + processName(r.Writer) + " is alive"
}

func (r *Report) stalled(why string) Alert {
	text := joinWords("stalled", r.pulse.short) + ": " + why
	if r.pulse.short == "" && r.Writer.State != model.WriterAlive {
		text += "; it may have finished"
	}
	return Stalled.raise(Error, text+r.pulse.lastWords())
}

func timeOf(epochSeconds float64) time.Time {
	if !(epochSeconds > 0) {
		return time.Time{}
	}
	return time.UnixMilli(int64(epochSeconds * 1e3))
}
