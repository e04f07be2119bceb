package tables

import (
	"bytes"
	"context"
	"time"

	"evoscope/ingest/internal/tail"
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
	layout   *layout
	receiver rowReceiver
	// unendedAt is where a row with no newline ended that was taken as whole, or 0.
	unendedAt int64
	wasCut    bool // that row has since gone on
}

func (f *tableFile) read(ctx context.Context, out tail.Sink) bool {
	changed := f.ReadFramed(ctx, out, f)
	if f.wasCut {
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
	if f.layout != nil && f.layout.equal(l) {
		return false
	}
	f.layout = l
	return true
}

func (f *tableFile) Retract(out tail.Sink) {
	f.unendedAt, f.wasCut = 0, false
	f.receiver.forget(out)
}

func (f *tableFile) Cut(data []byte, offset int64, atEnd bool) (length int, pending string) {
	if f.unendedAt > 0 && offset == f.unendedAt && data[0] != '\r' && data[0] != '\n' {
		f.wasCut = true
		return len(data), ""
	}
	if f.layout.headerLine > 0 {
		length = f.layout.wholeLength(data)
	}
	rest := data[length:]
	switch {
	case !atEnd || len(bytes.TrimSpace(rest)) == 0:
		return length, ""
	case f.layout.headerLine > 0 && f.isWholeWithoutNewline(rest):
		f.unendedAt = offset + int64(len(data))
		return len(data), ""
	}
	return length, "the last row is not whole: it was cut, or is still being written"
}

// isWholeWithoutNewline accepts the last row of a table that an editor saved. The trainers that we
// know end every row, and a file that is being followed must have been left alone for a while.
func (f *tableFile) isWholeWithoutNewline(row []byte) bool {
	split := splitter{delimiter: f.layout.delimiter}
	cells, _ := split.split(row) // none, if it cannot be split
	if len(cells) < len(f.layout.columns) || bytes.Count(row, []byte(`"`))%2 == 1 || f.layout.writer != anyWriter {
		return false
	}
	info, err := f.Stat()
	return !f.follow || err == nil && time.Since(info.ModTime()) > time.Minute
}

func (f *tableFile) Parse(data []byte, offset int64) (int, func(tail.Sink, int)) {
	skipLines := 0
	if offset == 0 {
		skipLines = f.layout.headerLine
	}
	b := parseBlock(f.layout, data, offset, skipLines)
	return b.lines, func(out tail.Sink, firstLine int) { f.receiver.receive(out, b, firstLine) }
}
