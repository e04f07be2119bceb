package tables

import (
	"bytes"
	"context"
	"slices"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
)

// rowReceiver is what a table's rows are sent to.
type rowReceiver interface {
	receive(out tail.Sink, b *block, firstLine int)
	forget(out tail.Sink)
}

// tableFile follows one table, as package tail sees it.
type tableFile struct {
	*tail.File
	options
	layout     *layout
	sections   *sections
	receiver   rowReceiver
	lastPlaces places
	headed     bool // a header stands after the last row
	// streaks follow the columns of text, and turned names those that have turned to numbers.
	streaks map[string]streak
	turned  []string
	// unendedAt is where a row with no newline ended that was taken as whole, or 0.
	unendedAt int64
	// misread says that the file must be read again: that row has since gone on, or a column has turned to numbers.
	misread bool
}

func (f *tableFile) read(ctx context.Context, out tail.Sink) bool {
	changed := f.ReadFramed(ctx, out, f)
	if f.misread {
		f.Rewind(out, f)
		f.ReadFramed(ctx, out, f)
	}
	return changed
}

func (*tableFile) IsRewritten() {}

func (f *tableFile) Adapt(head *tail.Head) bool {
	l := layoutOf(head, f.stepKey)
	if l.writer == anyWriter && isLightnings(f.Path, l) {
		l.writer = lightning
		if f.stepKey == "" {
			l.step = l.index("step")
		}
	}
	for i, c := range l.columns {
		if slices.Contains(f.turned, c.name) {
			l.columns[i].kind = blankColumn
		}
	}
	f.lastPlaces = l.lastPlaces
	if f.layout != nil && f.layout.equal(l) {
		return false
	}
	f.layout = l
	return true
}

func (f *tableFile) Retract(out tail.Sink) {
	f.unendedAt, f.misread, f.headed = 0, false, false
	f.sections, f.streaks = &sections{first: f.layout}, map[string]streak{}
	f.receiver.forget(out)
}

func (f *tableFile) Cut(data []byte, offset int64, atEnd bool) (length int, pending string) {
	if f.unendedAt > 0 && offset == f.unendedAt && data[0] != '\r' && data[0] != '\n' {
		f.misread = true
		return len(data), ""
	}
	switch {
	case f.layout.zeroed:
		return 0, training.Zeroed
	case f.layout.headerLine > 0:
		length = f.layout.wholeLength(data)
		if atEnd && f.isAtRest(data[length:]) { // no quote will now be closed
			length += bytes.LastIndexByte(data[length:], f.layout.newline) + 1
		}
		f.sections.find(data[:length], offset)
	}
	rest := data[length:]
	switch {
	case !atEnd || len(bytes.TrimSpace(rest)) == 0:
		return length, ""
	case f.layout.headerLine > 0 && f.isWholeWithoutNewline(rest, f.sections.at(offset+int64(length))):
		f.unendedAt = offset + int64(len(data))
		return len(data), ""
	}
	return length, "the last row is not whole: it was cut, or is still being written"
}

// isAtRest reports whether some last bytes are all that will come. The trainers that we know
// end every row, and a file that is being followed must have been left alone for a while.
func (f *tableFile) isAtRest(rest []byte) bool {
	if len(rest) == 0 || f.layout.writer != anyWriter {
		return false
	}
	info, err := f.Stat()
	return !f.follow || err == nil && time.Since(info.ModTime()) > time.Minute
}

// isWholeWithoutNewline accepts the last row of a table that an editor saved.
func (f *tableFile) isWholeWithoutNewline(row []byte, l *layout) bool {
	split := splitter{delimiter: l.delimiter}
	cells, _ := split.split(row) // none, if it cannot be split
	if len(cells) < len(l.columns) || bytes.Count(row, []byte(`"`))%2 == 1 {
		return false
	}
	isCut := l.columns[len(l.columns)-1].kind == numberColumn && f.lastPlaces.showsCut(string(bytes.TrimSpace(cells[len(l.columns)-1])))
	return !isCut && f.isAtRest(row)
}

func (f *tableFile) Parse(data []byte, offset int64) (lines int, send func(tail.Sink, int)) {
	skipLines := 0
	if offset == 0 {
		skipLines = f.layout.headerLine
	}
	var blocks []*block
	for len(data) > 0 {
		l, length := f.sections.stretch(offset, len(data))
		b := parseBlock(l, data[:length], offset, skipLines)
		blocks = append(blocks, b)
		lines += b.lines
		data, offset, skipLines = data[length:], offset+int64(length), 0
	}
	return lines, func(out tail.Sink, firstLine int) {
		for _, b := range blocks {
			f.carryOver(b)
			f.receiver.receive(out, b, firstLine)
			firstLine += b.lines
		}
	}
}

// carryOver joins what a block has found to what those before it had.
func (f *tableFile) carryOver(b *block) {
	if len(b.chunk.Writes) > 0 {
		b.chunk.Writes[0].Opens = b.chunk.Writes[0].Opens || f.headed
		f.headed = false
	}
	f.headed = f.headed || b.headed
	for i, c := range b.columns {
		if c.kind != textColumn || isIdentifier(c.name) || training.IsLabel(c.name) {
			continue
		}
		f.streaks[c.name] = f.streaks[c.name].then(b.streaks[i])
		if f.streaks[c.name].longest >= turningStreak && !slices.Contains(f.turned, c.name) {
			f.turned, f.misread = append(f.turned, c.name), true
		}
	}
}
