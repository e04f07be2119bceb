package report

import (
	"cmp"
	"time"

	"evoscope/model"
)

// sighting is what has been seen of a run while it was followed.
type sighting struct {
	// These are the run's own, when it was last looked at.
	written, latest time.Time
	writer          model.Writer
	records         int

	// changedAt is when its files were last seen to change, and advancedAt when its own times were, by our clock.
	changedAt, advancedAt time.Time
	// datedAt is when it last wrote, by its own times and our clock.
	datedAt time.Time
	pace    pace
	running bool // it has been

	// left is how much the run had when its writer was found gone.
	left int
	// outlived is true if it has gone on since.
	outlived bool
}

// note takes in the run as it is now.
func (s *sighting) note(run *model.Run, p pulse, now time.Time) {
	if !s.written.IsZero() && !run.Written.Equal(s.written) {
		if s.changedAt.IsZero() {
			s.changedAt = s.written
		}
		s.pace.add(now.Sub(s.changedAt))
		s.changedAt = now
	}
	s.written = run.Written
	if count := recordCount(run); count != s.records {
		s.records = count
		if s.running { // some records may have no time of their own
			s.datedAt = now
		}
	}
	s.noteWriter(run.Writer, p)
	s.noteOwnTime(p, now)
}

// noteWriter passes over what a dead run's workers still write to its log, which is no progress.
func (s *sighting) noteWriter(writer model.Writer, p pulse) {
	switch {
	case writer != s.writer:
		s.writer = writer
		s.left = s.records
		s.outlived = false
	case s.records != s.left, writer.Workers == 0 && p.latest.After(s.latest):
		s.outlived = true
	}
}

func recordCount(run *model.Run) (count int) {
	if run.Lineage != nil {
		count += len(run.Lineage.All.Programs)
	}
	if run.Log != nil {
		count += run.Log.Writes()
	}
	return count
}

// noteOwnTime believes a run's own times before its files', which a copy renews.
func (s *sighting) noteOwnTime(p pulse, now time.Time) {
	switch {
	case p.latest.Equal(s.latest):
		return
	case s.latest.IsZero():
		s.datedAt = firstDate(p, s.written)
	case s.running || now.Sub(p.latest) < leastSilence || s.keepsTime(p.latest, now):
		s.datedAt = now
		s.advancedAt = now
	default:
		s.datedAt = p.latest
		s.advancedAt = now
	}
	s.latest = p.latest
}

// keepsTime reports whether the run's clock goes at the speed of ours. A wrong clock does, and a copy's does not.
func (s *sighting) keepsTime(latest, now time.Time) bool {
	ours, own := now.Sub(s.advancedAt), latest.Sub(s.latest)
	return !s.advancedAt.IsZero() && (own-ours).Abs() <= ours/2
}

// firstDate returns when a run last wrote, before it has been seen to.
func firstDate(p pulse, written time.Time) time.Time {
	const zoneStep, widestZone, slack = 15 * time.Minute, 26 * time.Hour, 30 * time.Second
	behind := written.Sub(p.latest)
	inAnotherZone := p.zoneGuessed && behind < widestZone && (behind-behind.Round(zoneStep)).Abs() < slack
	if written.IsZero() || behind > leastSilence+p.pace.heldBack && !inAnotherZone {
		return p.latest
	}
	return written
}

// lastWrite returns when the run last showed a sign of life, or zero.
func (s *sighting) lastWrite() time.Time {
	byFiles := cmp.Or(s.changedAt, s.written)
	switch {
	case s.writer.State == model.WriterAlive:
		return later(byFiles, s.writer.Began) // a resumed job is not to blame for the silence before it
	case s.latest.IsZero():
		return byFiles
	}
	return s.datedAt
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// isArriving reports whether files that look old are fresh, so that they may be a copy that goes on growing.
func (s *sighting) isArriving(now time.Time) bool {
	const betweenFiles, betweenWrites = 5 * time.Second, 30 * time.Second
	isFresh := now.Sub(cmp.Or(s.changedAt, s.written)).Abs() < betweenFiles
	return !s.running && (isFresh || now.Sub(s.advancedAt) < betweenWrites)
}
