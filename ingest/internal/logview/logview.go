// Package logview reads back a log of Python's logging module, for a person to look at.
package logview

import (
	"bytes"
	"context"
	"strings"
	"time"

	"evoscope/ingest/internal/pylog"
	"evoscope/ingest/internal/tail"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// File is the path of a log. It implements lineage.LogFile.
type File string

const (
	mostLines   = 4000
	longestLine = 2000
)

// line is a lineage.LogLine whose text is still in the file's buffer.
type line struct {
	number      int
	stamp, text []byte
	level       lineage.Level
}

// Lines implements lineage.LogFile.
func (f File) Lines(ctx context.Context, query lineage.LogQuery) ([]lineage.LogLine, error) {
	data, err := tail.ReadWhole(string(f), nil)
	if err != nil {
		return nil, err
	}
	// Stamps sort as text, which spares parsing each.
	around := time.Unix(int64(query.Around), 0).UTC().AppendFormat(nil, time.DateTime)
	var kept []line
	var current line
	beyond := 0
	for text := range bytes.Lines(data) {
		current.advance(bytes.TrimRight(text, "\r\n"))
		if current.level < query.Least {
			continue
		}
		if len(kept) == 2*mostLines {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			kept = append(kept[:0], kept[mostLines:]...)
		}
		kept = append(kept, current)
		if query.Around > 0 && bytes.Compare(current.stamp, around) >= 0 {
			beyond++
		}
		if beyond == mostLines/2 {
			break
		}
	}
	kept = kept[max(len(kept)-mostLines, 0):]
	lines := make([]lineage.LogLine, len(kept))
	for i, l := range kept {
		lines[i] = l.export()
	}
	return lines, nil
}

// advance moves on to the next line, which keeps the stamp and the level unless it has its own.
func (l *line) advance(text []byte) {
	l.number++
	l.text = text
	entry := pylog.Split(text)
	if entry.Stamp == nil {
		return
	}
	l.stamp = entry.Stamp
	switch {
	case entry.IsError():
		l.level = lineage.Error
	case string(entry.Level) == "WARNING":
		l.level = lineage.Warning
	default:
		l.level = lineage.Routine
	}
}

func (l line) export() lineage.LogLine {
	text := secret.MaskText(string(l.text))
	if len(text) > longestLine {
		text = text[:longestLine] + "…"
	}
	at := pylog.Entry{Stamp: l.stamp}.Time()
	return lineage.LogLine{Number: l.number, Time: at, Level: l.level, Text: strings.ToValidUTF8(text, "\uFFFD")}
}
