// Package pylog reads what Python's logging module writes, in the format that OpenEvolve and its relatives share.
package pylog

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"evoscope/ingest/internal/tail"
)

// Entry is one line. Without a stamp, it continues the message before it.
type Entry struct {
	Stamp, Message []byte
	// Logger is nil in the console's copy of a log, which leaves it out.
	Logger, Level []byte
	Line          int
	AfterLoss     bool // something before it was cut
}

const stampLayout = "2006-01-02 15:04:05,000"

var levels = []string{"INFO", "WARNING", "ERROR", "DEBUG", "CRITICAL"}

// Split takes apart "<stamp> - <logger> - <LEVEL> - <message>", with or without the logger and the milliseconds.
func Split(line []byte) Entry {
	separator := []byte(" - ")
	n := len(time.DateTime)
	if len(line) > n && line[n] == ',' {
		n = len(stampLayout)
	}
	if len(line) <= n || line[4] != '-' || line[13] != ':' || !bytes.HasPrefix(line[n:], separator) {
		return Entry{Message: line}
	}
	first, rest, _ := bytes.Cut(line[n+len(separator):], separator)
	if slices.Contains(levels, string(first)) {
		return Entry{Stamp: line[:n], Level: first, Message: rest}
	}
	level, message, _ := bytes.Cut(rest, separator)
	return Entry{Stamp: line[:n], Logger: first, Level: level, Message: message}
}

// Time is the wall clock read as UTC, in seconds, or 0.
func (e Entry) Time() float64 {
	at, err := time.Parse(time.DateTime, string(e.Stamp)) // which takes a fraction too
	if err != nil {
		return 0
	}
	return float64(at.UnixMilli()) / 1e3
}

// IsRoutine reports whether the line's level is below that of a warning.
func (e Entry) IsRoutine() bool {
	return string(e.Level) == "INFO" || string(e.Level) == "DEBUG"
}

// IsError reports whether the line's level is above that of a warning.
func (e Entry) IsError() bool {
	return string(e.Level) == "ERROR" || string(e.Level) == "CRITICAL"
}

// Glued returns the offset of the last line that begins inside this one, or 0. loggerMark is " - " and how its logger's name begins.
func Glued(line []byte, loggerMark string) (offset int) {
	const n = len(stampLayout)
	mark := []byte(loggerMark)
	for at := min(n+1, len(line)); ; at++ {
		i := bytes.Index(line[at:], mark)
		if i < 0 {
			return offset
		}
		at += i
		if entry := Split(line[at-n:]); len(entry.Stamp) == n && entry.Time() > 0 {
			offset = at - n
		}
	}
}

// Read splits a line, of which it keeps what follows any damage. loggerMark is as for Glued.
func Read(line []byte, at tail.Place, loggerMark string) (entry Entry, problem error) {
	if at.Holed {
		line = line[bytes.LastIndexByte(line, 0)+1:]
		problem = tail.ErrHole
	}
	// A launch that was killed in mid-line leaves the next line glued to the fragment.
	if i := Glued(line, loggerMark); i > 0 {
		line = line[i:]
		problem = cmp.Or[error](problem, tail.Flaw("a cut line; the whole one after it was kept"))
	}
	entry = Split(line)
	entry.Line = at.Line
	entry.AfterLoss = problem != nil
	return entry, problem
}
