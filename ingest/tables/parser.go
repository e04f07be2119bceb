package tables

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// block is the parsed rows of one stretch of a table. Its lines count from 0.
type block struct {
	*layout
	chunk    *curves.Chunk
	problems []model.Warning
	lines    int
	labels   training.Labels
	// headed says that a header stands after the last row, so that the next opens a launch.
	headed  bool
	streaks []streak // by column

	splitter splitter
	clocks   []bool // by column: its texts may be times
	labelled []bool // likewise: they may name a run or a stage
}

// parseBlock reads whole rows. Those up to the header are passed over if it begins the file.
func parseBlock(l *layout, data []byte, offset int64, skipLines int) *block {
	b := &block{layout: l, chunk: curves.NewChunk(), splitter: splitter{delimiter: l.delimiter}}
	for _, c := range l.columns {
		b.chunk.Keys = append(b.chunk.Keys, curves.Key{Parent: -1, Name: c.name})
		b.clocks = append(b.clocks, training.MayBeClock(c.name))
		b.labelled = append(b.labelled, training.IsLabel(c.name))
	}
	b.streaks = make([]streak, len(l.columns))
	multiline := bytes.IndexByte(data, '"') >= 0
	for at := 0; at < len(data); {
		row, length := l.firstRow(data[at:])
		if b.lines >= skipLines && len(row) > 0 && !isComment(row) && !b.parseNumbers(row, offset+int64(at)) {
			b.parseRow(row, offset+int64(at))
		}
		if multiline {
			b.lines += bytes.Count(data[at:at+length], []byte{l.newline})
		} else if data[at+length-1] == l.newline {
			b.lines++
		}
		at += length
	}
	return b
}

func (b *block) report(message string) {
	const listed = 300 // beyond what the model lists, so that bad rows cost no memory
	if len(b.problems) < listed {
		b.problems = append(b.problems, model.Warning{Line: b.lines, Message: message})
		return
	}
	last := &b.problems[listed-1]
	last.More++
	last.LastLine = b.lines
}

func isBlank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 })
}

// trimPadding removes the NUL that ends a string in C from the cells that are not numbers. It reports whether that
// explains every NUL in the row. A longer run of them is a hole, which may stand for many rows.
func (l *layout) trimPadding(cells [][]byte) bool {
	const longestPadding = 255
	explained := len(cells) == len(l.columns)
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		text := bytes.TrimRight(cell, "\x00")
		_, kind := parseCell(text, l.decimalComma)
		if len(text) < len(cell) && len(cell)-len(text) <= longestPadding && kind == textCell && l.columns[i].kind != numberColumn {
			cells[i] = text
		}
		explained = explained && bytes.IndexByte(cells[i], 0) < 0
	}
	return explained
}

func (b *block) parseRow(row []byte, offset int64) {
	cells, err := b.splitter.split(row)
	if err == nil && b.hasOpenQuote(row) {
		b.report("a quote is never closed, so its cell is taken to end with the line")
	}
	switch {
	case err != nil:
		b.report(err.Error())
		return
	case len(cells[0]) == 0 && isBlank(cells), len(cells) == 1 && isBlank(cells):
		return
	case bytes.IndexByte(row, 0) >= 0 && !b.trimPadding(cells):
		b.report(tail.ErrHole.Error())
		return
	case len(cells) > len(b.columns) && !isBlank(cells[len(b.columns):]),
		len(cells) < len(b.columns) && b.writer != anyWriter:
		b.report(fmt.Sprintf("the row has %d cells where the header has %d, and was left out", len(cells), len(b.columns)))
		return
	}
	cells = cells[:min(len(cells), len(b.columns))]
	step, ok := b.parseStep(cells)
	if !ok {
		return
	}
	for i, cell := range cells {
		if i != b.step && len(cell) > 0 {
			b.addCell(i, cell)
		}
	}
	b.addWrite(step, row, offset)
}

// parseNumbers is a short cut for a row of only plain numbers and empty cells, which is
// read in one pass. It keeps nothing of any other row.
func (b *block) parseNumbers(row []byte, offset int64) bool {
	if b.decimalComma || b.step < 0 {
		return false
	}
	cells, step, rest := b.chunk.Cells, math.NaN(), row
	for i := range b.columns {
		number, length := pyjson.LeadingNumber(rest)
		switch {
		case length == 0:
		case i == b.step:
			step = number
		case b.columns[i].kind == numberColumn || b.columns[i].kind == blankColumn:
			cells = append(cells, curves.Cell{Key: int32(i), Value: number})
		case b.columns[i].kind == textColumn:
			return false
		}
		rest = rest[length:]
		if i == len(b.columns)-1 {
			break
		}
		if len(rest) == 0 || rest[0] != b.delimiter {
			return false
		}
		rest = rest[1:]
	}
	if len(rest) > 0 || !(math.Abs(step) < training.MaxStep) {
		return false
	}
	b.chunk.Cells = cells
	b.addWrite(step, row, offset)
	return true
}

func (b *block) addWrite(step float64, row []byte, offset int64) {
	span := curves.Span{Offset: offset, Length: int32(len(row)), Line: int32(b.lines), Sum: tail.Checksum(row)}
	b.chunk.Writes = append(b.chunk.Writes, curves.Write{Step: step, Span: span, CellsEnd: int32(len(b.chunk.Cells)), Opens: b.headed})
	b.headed = false
}

func (b *block) parseStep(cells [][]byte) (step float64, ok bool) {
	var cell []byte
	if b.step >= 0 && b.step < len(cells) {
		cell = cells[b.step]
	}
	step, kind := parseCell(cell, b.decimalComma)
	switch {
	case kind == numberCell && math.Abs(step) < training.MaxStep:
		return step, true
	case b.isHeader(cells): // a writer that appends may repeat it
		b.headed = true
	case b.step < 0:
		return 0, true
	case kind == emptyCell:
		b.report(`the row has no "` + b.stepName() + `"; if the step is another column, name it with --step-key`)
	default:
		b.report(training.ErrBadStep.Error())
	}
	return 0, false
}

func (l *layout) isHeader(cells [][]byte) bool {
	return slices.EqualFunc(cells, l.columns, func(cell []byte, c column) bool { return string(bytes.TrimSpace(cell)) == c.name })
}

func (b *block) addCell(index int, text []byte) {
	c := &b.columns[index]
	cell := curves.Cell{Key: int32(index)}
	kind := textCell
	switch c.kind {
	case settingColumn, unnamedColumn:
		return
	case numberColumn, blankColumn:
		cell.Value, kind = parseCell(text, b.decimalComma)
	case textColumn:
		b.streaks[index].see(text)
	}
	switch {
	case kind == emptyCell:
		return
	case kind == textCell && c.kind == numberColumn:
		const longest = 40
		shown := secret.MaskText(string(text))
		b.report(fmt.Sprintf("%q under %q is not a number, and was left out", shown[:min(len(shown), longest)], c.name))
		return
	case kind == textCell:
		cell.Kind, cell.Value = curves.Text, training.Hash(bytes.TrimSpace(text))
		if b.labelled[index] {
			b.labels.Note(bytes.TrimSpace(text))
		} else if b.clocks[index] {
			if seconds, ok := training.ParseClock(string(text)); ok {
				cell.Kind, cell.Value = curves.Clock, seconds
			}
		}
	}
	b.chunk.Cells = append(b.chunk.Cells, cell)
}

// place turns the block's lines into the file's, and returns a function that gives its warnings.
func (b *block) place(path string, firstLine int) func(*model.Run) {
	for i := range b.chunk.Writes {
		b.chunk.Writes[i].Span.Line += int32(firstLine)
	}
	return func(r *model.Run) {
		for _, w := range b.problems {
			w.File = path
			w.Line += firstLine
			if w.More > 0 {
				w.LastLine += firstLine
			}
			r.Warn(w)
		}
	}
}

// record reads a row back.
func (l *layout) record(row []byte) jsontree.Value {
	record := jsontree.Value{Kind: jsontree.Object}
	split := splitter{delimiter: l.delimiter}
	cells, _ := split.split(row) // it was split before
	if bytes.IndexByte(row, 0) >= 0 {
		l.trimPadding(cells)
	}
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		c := l.columns[i]
		number, kind := parseCell(cell, l.decimalComma)
		text := string(bytes.TrimSpace(cell))
		value := jsontree.Value{Kind: jsontree.String, Text: text}
		switch {
		case i == l.step || c.kind == unnamedColumn || kind == emptyCell:
			continue
		case c.kind == settingColumn || kind == textCell:
			value = training.Scalar(text)
		case c.kind != textColumn:
			value = jsontree.Float(number)
		}
		record.Items = append(record.Items, value.Named(c.name))
	}
	return secret.Masked(record)
}
