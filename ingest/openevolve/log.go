package openevolve

import (
	"bytes"
	"context"
	"slices"

	"evoscope/ingest/internal/logview"
	"evoscope/ingest/internal/pylog"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

// log follows a log file: that of one launch, or a console's copy of several.
type log struct {
	*run
	file *tail.File
	// launches has a source for each launch so far. The reader reads the last.
	launches []*lineage.Source
	reader   *logReader
	hasty    bool  // its last line was read without a newline
	size     int64 // before the last read
}

func (r *run) newLog(file *tail.File) *log {
	l := &log{run: r, file: file}
	l.beginLaunch()
	return l
}

func (l *log) beginLaunch() {
	source := &lineage.Source{Path: l.file.Path, Part: len(l.launches), Origin: lineage.FromLog, Label: "log", Log: logview.File(l.file.Path)}
	l.launches = append(l.launches, source)
	l.reader = &logReader{source: source, table: &l.Fields}
}

func (l *log) Read(ctx context.Context, out tail.Sink) bool {
	// What was added to a line that was taken early may change how all of it reads.
	if info, err := l.file.Stat(); err == nil {
		if l.hasty && info.Size() != l.size {
			l.file.Rewind(out, logFormat{l})
		}
		l.size = info.Size()
	}
	return l.file.Read(ctx, out, logFormat{l})
}

func (l *log) Retract(out tail.Sink) { l.file.Rewind(out, logFormat{l}) }

// send passes on what the reader has gathered.
func (l *log) send(out tail.Sink) {
	from := l.reader.source
	facts, journal, warnings := l.reader.take()
	if journal.Began == 0 {
		return
	}
	out.Apply(func(r *model.Run) {
		r.Lineage.Log(from, journal)
		r.Lineage.Add(facts)
		for _, w := range warnings {
			r.Warn(w)
		}
	})
}

type logFormat struct{ *log }

func (f logFormat) NewChunk() tail.Chunk { return &logChunk{log: f.log} }

// Whole accepts no line early but the run's last: half of "0.3125" is another number.
func (f logFormat) Whole(line []byte) (int, string) {
	last := pylog.Glued(line, loggerMark)
	switch entry := pylog.Split(line[last:]); {
	case last > 0 && line[last-1] == '\r':
		return 0, "the lines end in a carriage return alone, and were not read; convert them to newlines"
	case entry.Stamp == nil || !mayBeOwn(entry) || handlerOf(entry.Message) == nil:
		return 0, ""
	case bytes.HasPrefix(entry.Message, []byte(finished)) && bytes.IndexByte(line, 0) < 0:
		f.hasty = true
		return len(line), ""
	}
	return 0, "the last line has no newline, so it may not be whole, and was not read"
}

func (f logFormat) Retract(out tail.Sink) {
	launches := f.launches
	f.hasty = false
	f.launches = nil
	f.beginLaunch()
	out.Apply(func(r *model.Run) {
		for _, source := range launches {
			r.Lineage.Forget(source)
		}
	})
}

// logChunk only splits lines. What they mean depends on those before, so they are read in Send.
type logChunk struct {
	log     *log
	entries []pylog.Entry
}

func (c *logChunk) Line(line []byte, at tail.Place) error {
	entry, problem := pylog.Read(line, at, loggerMark)
	c.entries = append(c.entries, entry)
	return problem
}

func (c *logChunk) Send(out tail.Sink, firstLine int) {
	for _, entry := range c.entries {
		entry.Line += firstLine
		if c.log.reader.isNextLaunch(entry) {
			c.log.send(out)
			c.log.beginLaunch()
		}
		c.log.reader.read(entry)
	}
	c.log.send(out)
}

const loggerMark = " - openevolve"

// modules end the names of the framework's loggers, also in a fork that has renamed its package.
var modules = []string{".controller", ".process_parallel", ".iteration", ".evaluator", ".database", ".llm.ensemble", ".llm.openai"}

// mayBeOwn reports whether the framework, and not an evaluator or a library, may have written the line.
func mayBeOwn(e pylog.Entry) bool {
	if e.Logger == nil || bytes.HasPrefix(e.Logger, []byte("openevolve")) {
		return true
	}
	return slices.ContainsFunc(modules, func(module string) bool { return bytes.HasSuffix(e.Logger, []byte(module)) })
}
