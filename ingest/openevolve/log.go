package openevolve

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

// log follows the log of one launch.
type log struct {
	*run
	file   *tail.File
	source *lineage.Source
	reader logReader
	hasty  bool  // its last line was read without a newline
	size   int64 // before the last read
}

func (r *run) newLog(file *tail.File) *log {
	l := &log{run: r, file: file, source: &lineage.Source{Path: file.Path, Origin: lineage.FromLog}}
	l.reader = logReader{source: l.source, table: &r.fields}
	return l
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

type logFormat struct{ *log }

func (f logFormat) NewChunk() tail.Chunk { return &logChunk{reader: &f.reader} }

// Whole accepts no line early but the run's last: half of "0.3125" is another number.
func (f logFormat) Whole(line []byte) (int, string) {
	last := gluedStamp(line)
	switch entry := splitLogLine(line[last:]); {
	case last > 0 && line[last-1] == '\r':
		return 0, "the lines end in a carriage return alone, and were not read; convert them to newlines"
	case entry.stamp == nil || !matters(entry.message):
		return 0, ""
	case bytes.HasPrefix(entry.message, []byte(finished)) && bytes.IndexByte(line, 0) < 0:
		f.hasty = true
		return len(line), ""
	}
	return 0, "the last line has no newline, so it may not be whole, and was not read"
}

func (f logFormat) Retract(out tail.Sink) {
	f.hasty = false
	f.reader = logReader{source: f.source, table: &f.fields}
	out.Apply(func(r *model.Run) { r.Lineage.Forget(f.source) })
}

// logEntry is one line. Without a stamp, it continues the message before it.
type logEntry struct {
	stamp, message []byte
	line           int
	afterLoss      bool // something before it was cut
}

const (
	stampLayout = "2006-01-02 15:04:05,000"
	loggerMark  = " - openevolve"
)

// splitLogLine takes apart "<stamp> - <logger> - <LEVEL> - <message>".
func splitLogLine(line []byte) logEntry {
	const n = len(stampLayout)
	separator := []byte(" - ")
	if len(line) > n && line[4] == '-' && line[19] == ',' && bytes.HasPrefix(line[n:], separator) {
		_, rest, _ := bytes.Cut(line[n+len(separator):], separator)
		_, message, _ := bytes.Cut(rest, separator)
		return logEntry{stamp: line[:n], message: message}
	}
	return logEntry{message: line}
}

func (e logEntry) time() float64 {
	at, err := time.Parse(stampLayout, string(e.stamp))
	if err != nil {
		return 0
	}
	return float64(at.UnixMilli()) / 1e3
}

// logChunk only splits lines. What they mean depends on those before, so they are read in Send.
type logChunk struct {
	reader  *logReader
	entries []logEntry
}

func (c *logChunk) Line(line []byte, at tail.Place) (problem error) {
	if at.Holed {
		line, problem = line[bytes.LastIndexByte(line, 0)+1:], tail.ErrHole
	}
	// A launch that was killed in mid-line leaves the next line glued to the fragment.
	if i := gluedStamp(line); i > 0 {
		line, problem = line[i:], cmp.Or[error](problem, tail.Flaw("a cut line; the whole one after it was kept"))
	}
	entry := splitLogLine(line)
	entry.line, entry.afterLoss = at.Line, problem != nil
	c.entries = append(c.entries, entry)
	return problem
}

// gluedStamp returns the offset of the last line that begins inside this one, or 0.
func gluedStamp(line []byte) (offset int) {
	const n = len(stampLayout)
	mark := []byte(loggerMark)
	for at := min(n+1, len(line)); ; at++ {
		i := bytes.Index(line[at:], mark)
		if i < 0 {
			return offset
		}
		if at += i; splitLogLine(line[at-n:]).time() > 0 {
			offset = at - n
		}
	}
}

func (c *logChunk) Send(out tail.Sink, firstLine int) {
	for _, entry := range c.entries {
		entry.line += firstLine
		c.reader.read(entry)
	}
	from := c.reader.source
	facts, journal, warnings := c.reader.take()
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

const finished = "Evolution complete"

var openings = []string{
	"Iteration ", "Metrics: ", "Evaluated program ", "Error ", "Program ", "Performing migration at ",
	"Adding initial program", "Starting ", "All evaluation attempts failed", finished,
}

// matters passes over most lines without making a string of them.
func matters(message []byte) bool {
	start := string(message[:min(len(message), 32)])
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(start, opening) })
}
