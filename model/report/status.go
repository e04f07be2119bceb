package report

import (
	"fmt"
	"slices"
	"time"

	"evoscope/model/failure"
	"evoscope/model/format"
	"evoscope/model/lineage"
)

// Status says whether a run is alive and, if not, why.
type Status string

// The statuses.
const (
	Running Status = "running"
	// Silent is a run with no end on record, quiet for much longer than its own pace.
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
	// Stall is the silence that counts as a stall, in place of the run's pace.
	Stall time.Duration
	// Budget is in dollars.
	Budget float64
}

// sighting is what has been seen of a run while it was followed.
type sighting struct {
	written time.Time // the run's, when last looked at
	wroteAt time.Time // by our own clock, when that last changed
	pace    pace
	running bool // it has been
}

// note takes in the run's time of last writing.
func (s *sighting) note(written, now time.Time) {
	if !s.written.IsZero() && !written.Equal(s.written) {
		if s.wroteAt.IsZero() {
			s.wroteAt = s.written
		}
		s.pace.add(now.Sub(s.wroteAt))
		s.wroteAt = now
	}
	s.written = written
}

// lastWrite believes what was seen, then the run's own timestamps, and then its files' times, which a copy renews.
func lastWrite(p pulse, seen sighting, limit time.Duration) time.Time {
	const zoneStep, widestZone, slack = 15 * time.Minute, 26 * time.Hour, 30 * time.Second
	if !seen.wroteAt.IsZero() {
		return seen.wroteAt
	}
	if p.latest.IsZero() {
		return seen.written
	}
	behind := seen.written.Sub(p.latest)
	inAnotherZone := p.zoneGuessed && behind < widestZone && (behind-behind.Round(zoneStep)).Abs() < slack
	if seen.written.IsZero() || behind > limit && !inAnotherZone {
		return p.latest
	}
	return seen.written
}

const arrivalTime = 5 * time.Second

// judgeStatus sets the status, and raises the alerts that follow from it.
func (r *Report) judgeStatus(seen *sighting, limits Limits, now time.Time) {
	p := r.pulse
	known := p.pace.join(seen.pace)
	limit := known.limit()
	patience := limit
	switch {
	case limits.Stall > 0:
		limit, patience = limits.Stall, limits.Stall
	case known.count == 0:
		patience = unknownPacePatience
	}
	if last := lastWrite(p, *seen, known.limit()); !last.IsZero() {
		r.Quiet = max(now.Sub(last), time.Nanosecond)
	}
	switch {
	case p.ending.Kind != lineage.NoEnd:
		r.judgeEnding(p)
	case r.Quiet > 0 && r.Quiet <= limit:
		r.Status = Running
		r.Awaited = true
		seen.running = true
	default:
		r.Status = Silent
		r.Reason = silence(r.Quiet, known)
		r.Arriving = seen.wroteAt.IsZero() && now.Sub(seen.written).Abs() < arrivalTime
		expected := seen.running || p.short != ""
		r.Awaited = expected && r.Quiet > 0 && r.Quiet <= patience
		if expected && !r.Awaited {
			r.lead(stalled(p, r.Quiet))
		}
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

func stalled(p pulse, quiet time.Duration) Alert {
	text := joinWords("stalled", p.short) + ": nothing written for " + format.Duration(quiet)
	if p.short == "" {
		text += "; it may have finished"
	}
	if p.lastError != "" {
		text += "; last error: " + p.lastError
	}
	return Stalled.raise(Error, text)
}

func timeOf(epochSeconds float64) time.Time {
	if !(epochSeconds > 0) {
		return time.Time{}
	}
	return time.UnixMilli(int64(epochSeconds * 1e3))
}
