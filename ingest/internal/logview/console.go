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
	data, isWhole, err := c.end()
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
	if !isWhole {
		stretch.Name = "the end of " + stretch.Name
	}
	return stretch, err
}

// longestConsole bounds what is read each second while a console is followed. Tests lower it.
var longestConsole int64 = 64 << 20

// end returns the file or, of a very long one, its last lines. Where they begin moves seldom, so that their numbers stay.
func (c Console) end() (data []byte, isWhole bool, err error) {
	file, err := tail.Open(string(c))
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() <= longestConsole {
		data, err = tail.ReadWhole(string(c), nil)
		return data, true, err
	}
	half := longestConsole / 2
	from := (info.Size()/half - 1) * half
	data = make([]byte, info.Size()-from)
	_, err = file.ReadAt(data, from)
	return data[bytes.IndexAny(data, "\r\n")+1:], false, err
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
