package openevolve

import (
	"bytes"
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
}

func (r *run) newLog(file *tail.File) *log {
	l := &log{run: r, file: file, source: &lineage.Source{Path: file.Path, Origin: lineage.FromLog}}
	l.reader = logReader{source: l.source, table: &r.fields}
	return l
}

func (l *log) Read(ctx context.Context, out tail.Sink) bool {
	return l.file.Read(ctx, out, logFormat{l})
}

func (l *log) Retract(out tail.Sink) { l.file.Rewind(out, logFormat{l}) }

type logFormat struct{ *log }

func (f logFormat) NewChunk() tail.Chunk { return &logChunk{reader: &f.reader} }

// Whole never accepts a line early: half of "0.3125" is another number.
func (logFormat) Whole(line []byte) (bool, string) {
	if entry := splitLogLine(line); entry.stamp == nil || !matters(entry.message) || bytes.HasPrefix(entry.message, []byte(finished)) {
		return false, ""
	}
	return false, "the last line has no newline, so it may not be whole, and was not read"
}

func (f logFormat) Retract(out tail.Sink) {
	f.reader = logReader{source: f.source, table: &f.fields}
	out.Apply(func(r *model.Run) { r.Lineage.Forget(f.source) })
}

// logEntry is one line. Without a stamp, it continues the message before it.
type logEntry struct {
	stamp, message []byte
	line           int
}

const stampLayout = "2006-01-02 15:04:05,000"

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

func (c *logChunk) Line(line []byte, at tail.Place) error {
	entry := splitLogLine(line)
	// A launch that was killed in mid-line leaves the next line glued to the fragment.
	if i := gluedStamp(line); i > 0 {
		entry = splitLogLine(line[i:])
		entry.line = at.Line
		c.entries = append(c.entries, entry)
		return tail.Flaw("a cut line; the whole one after it was kept")
	}
	entry.line = at.Line
	c.entries = append(c.entries, entry)
	return nil
}

// gluedStamp returns the offset of the last line that begins inside this one, or 0.
func gluedStamp(line []byte) (offset int) {
	const n = len(stampLayout)
	mark := []byte(" - openevolve.")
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
	source := c.reader.source
	facts, journal, warnings := c.reader.take()
	if journal.Began == 0 {
		return
	}
	out.Apply(func(r *model.Run) {
		r.Lineage.Log(source, journal)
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
