package logview

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/tail"
	"evoscope/model/logbook"
)

// Console is the path of a file of whatever a job printed. It implements logbook.Book.
type Console string

// Read implements logbook.Book.
func (c Console) Read(ctx context.Context, query logbook.Query) (logbook.Stretch, error) {
	data, err := tail.ReadWhole(string(c), nil)
	if err != nil {
		return logbook.Stretch{}, err
	}
	query.Around = logbook.Place{Line: locate(data, query.Around)}
	stretch, err := Gather(ctx, func(yield func(Line) bool) {
		var grader Grader
		for text := range bytes.Lines(data) {
			text = Overwritten(text)
			if !yield(Line{Text: text, Level: grader.Level(text)}) {
				return
			}
		}
	}, query)
	stretch.Name = filepath.Base(string(c))
	return stretch, err
}

// Overwritten returns what a terminal would be left with of a line that a progress bar drew many times.
func Overwritten(line []byte) []byte {
	line = bytes.TrimRight(line, "\r\n")
	return line[bytes.LastIndexByte(line, '\r')+1:]
}

// Grader tells how grave the lines of a console are, given them in order.
type Grader struct{ inTraceback bool }

var (
	errorMarks   = []string{"ERROR", "Error:", "error:", "Exception:", "CRITICAL", "FATAL"}
	warningMarks = []string{"WARN", "Warning:", "warning:"}
)

// Level grades the next line.
func (g *Grader) Level(line []byte) logbook.Level {
	has := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
	switch {
	case has("Traceback (most recent call last)"):
		g.inTraceback = true
		return logbook.Error
	case g.inTraceback: // its frames are indented, and the exception ends it
		if _, afterRank, ranked := bytes.Cut(line, []byte("]: ")); ranked && line[0] == '[' {
			line = afterRank
		}
		g.inTraceback = bytes.HasPrefix(line, []byte(" "))
		return logbook.Error
	case slices.ContainsFunc(errorMarks, has):
		return logbook.Error
	case slices.ContainsFunc(warningMarks, has):
		return logbook.Warning
	}
	return logbook.Routine
}
