// Package logview reads back a run's log or console, for a person to look at.
package logview

import (
	"bytes"
	"context"
	"iter"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"evoscope/ingest/internal/pylog"
	"evoscope/ingest/internal/tail"
	"evoscope/model/logbook"
	"evoscope/model/secret"
)

const (
	mostLines   = 4000
	longestLine = 2000
)

// Line is a logbook.Line that has not been masked yet.
type Line struct {
	Text  []byte
	Level logbook.Level
	Time  float64
	// Reached is true if the place asked for is here or earlier.
	Reached bool

	number int
}

// Gather numbers a log's lines, and returns the stretch around the first that has reached the place, or else the last.
func Gather(ctx context.Context, lines iter.Seq[Line], query logbook.Query) (logbook.Stretch, error) {
	var stretch logbook.Stretch
	var kept []Line
	number, beyond := 0, 0
	before := 0.0 // the time of the line before
	for line := range lines {
		number++
		line.number = number
		if number%mostLines == 0 && ctx.Err() != nil {
			return stretch, ctx.Err()
		}
		if stretch.Found == 0 && (line.Reached || number == query.Around.Line) {
			stretch.Found = number
			// A step's line is as often printed just before its numbers are logged as just after.
			if wanted := query.Around.Time; line.Reached && before > 0 && wanted-before < line.Time-wanted {
				stretch.Found--
			}
		}
		before = line.Time
		if line.Level < query.Least {
			continue
		}
		if len(kept) == 2*mostLines {
			kept = append(kept[:0], kept[mostLines:]...)
		}
		kept = append(kept, line)
		if stretch.Found != 0 {
			beyond++
		}
		if beyond == mostLines/2 {
			break
		}
	}
	for _, line := range kept[max(len(kept)-mostLines, 0):] {
		stretch.Lines = append(stretch.Lines, line.export())
	}
	return stretch, nil
}

// export masks before it cuts, since half a key is not recognised.
func (l Line) export() logbook.Line {
	text := secret.MaskText(ansi.Strip(strings.ToValidUTF8(string(l.Text), "\uFFFD")))
	if len(text) > longestLine {
		text = strings.ToValidUTF8(text[:longestLine], "") + "…"
	}
	return logbook.Line{Number: l.number, Time: l.Time, Level: l.Level, Text: text}
}

// File is the path of a log of Python's logging module. It implements logbook.Book.
type File string

// Read implements logbook.Book.
func (f File) Read(ctx context.Context, query logbook.Query) (logbook.Stretch, error) {
	data, err := tail.ReadWhole(string(f), nil)
	if err != nil {
		return logbook.Stretch{}, err
	}
	around := stampOf(query.Around)
	stretch, err := Gather(ctx, func(yield func(Line) bool) {
		var line Line // one that continues a message keeps the level
		for text := range bytes.Lines(data) {
			line.Text = bytes.TrimRight(text, "\r\n")
			if entry := pylog.Split(line.Text); entry.Stamp != nil {
				line.Level = levelOf(entry)
				line.Reached = around != nil && bytes.Compare(entry.Stamp, around) >= 0
			}
			if !yield(line) {
				return
			}
		}
	}, query)
	stretch.Name = filepath.Base(string(f))
	return stretch, err
}

// stampOf returns a place's time as a log would write it, or nil. Stamps sort as text, which spares parsing each.
func stampOf(place logbook.Place) []byte {
	if place.Line != 0 || !(place.Time > 0) {
		return nil
	}
	const roundingError = 0.0005
	at := time.UnixMilli(int64((place.Time - place.Zone + roundingError) * 1e3))
	return bytes.TrimSuffix(at.UTC().AppendFormat(nil, time.DateTime+",000"), []byte(",000"))
}

func levelOf(entry pylog.Entry) logbook.Level {
	switch {
	case entry.IsError():
		return logbook.Error
	case string(entry.Level) == "WARNING":
		return logbook.Warning
	}
	return logbook.Routine
}
