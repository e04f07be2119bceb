package shinka

import (
	"cmp"
	"slices"

	"evoscope/ingest/internal/logview"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

// journalSender tells the model all but the programs, as one journal: a resumed run goes on
// in the same database and the same log, and leaves nothing behind.
type journalSender struct {
	source *lineage.Source
	// told is what the model has, or nil. Its lists are the whole ones, and are not to be changed.
	told     *lineage.Journal
	revision int
}

// journal joins what the database, the log and the prompts say.
func (r *reader) journal() lineage.Journal {
	j := lineage.Journal{
		TrueTimes:  true,
		Began:      r.programs.earliest,
		Latest:     r.programs.latest,
		Failures:   r.attempts.failures,
		Migrations: r.programs.migrations,

		FailuresUnknown: !r.attempts.recorded,
	}
	if n := len(j.Failures); n > 0 {
		j.Began = cmp.Or(j.Began, j.Failures[0].Time)
		j.Latest = max(j.Latest, j.Failures[n-1].Time)
	}
	if r.prompts != nil {
		j.Overhead = r.prompts.dollars
	}
	if log := r.log; log != nil && log.began != 0 {
		zone := log.zone(r.programs)
		j.Began = min(cmp.Or(j.Began, log.began+zone), log.began+zone)
		j.Planned = log.planned
		j.Budget = log.budget
		if log.restarted != 0 {
			j.Restarted = log.restarted + zone
			j.Paused = log.paused
		}
		j.Settings = log.settings
		// Programs that came after the end are a launch that this log did not see.
		const slack = 60
		if log.anchor == "" || j.Latest <= log.latest+zone+slack {
			j.Ending = log.ending
		}
		j.Latest = max(j.Latest, log.latest+zone)
	}
	return j
}

// journalSource is the log, or without one the database.
func (r *reader) journalSource() lineage.Source {
	if r.log == nil || r.log.began == 0 {
		return lineage.Source{Path: r.path, Origin: lineage.FromLog}
	}
	path := r.log.file.Path
	return lineage.Source{Path: path, Origin: lineage.FromLog, Log: logview.File(path)}
}

// tell sends what is new in a journal. revision changes when its failures do, other than by growing.
func (s *journalSender) tell(out tail.Sink, from lineage.Source, whole lineage.Journal, revision int) {
	if s.told != nil && (from != *s.source || revision != s.revision || takesBack(s.told, &whole)) {
		s.retract(out)
	}
	if s.told == nil {
		s.source = &from
	}
	source := s.source
	news := whole
	if s.told != nil {
		news.Failures = whole.Failures[len(s.told.Failures):]
		news.Migrations = whole.Migrations[len(s.told.Migrations):]
	}
	news.Failures = slices.Clone(news.Failures)
	news.Migrations = slices.Clone(news.Migrations)
	s.told = &whole
	s.revision = revision
	out.Apply(func(r *model.Run) { r.Lineage.Log(source, news) })
}

// takesBack reports whether a journal unsays something, which a further stretch cannot do.
func takesBack(old, next *lineage.Journal) bool {
	return old.Planned != 0 && next.Planned == 0 ||
		old.Budget != 0 && next.Budget == 0 ||
		old.Restarted != 0 && next.Restarted == 0 ||
		old.Overhead != 0 && next.Overhead == 0 ||
		len(old.Settings.Items) > 0 && len(next.Settings.Items) == 0
}

func (s *journalSender) retract(out tail.Sink) {
	if s.told == nil {
		return
	}
	s.told = nil
	source := s.source
	out.Apply(func(r *model.Run) { r.Lineage.Forget(source) })
}
