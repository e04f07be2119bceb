package charts

import "unicode/utf8"

// Picture is a drawn plot. It never changes, so it can be cached and shared.
type Picture struct {
	X, Y Range // as drawn
	// Hidden counts the points within X that LogY left out, and Clipped those
	// that lie beyond Y, whether pinned or cut off. Bands are not counted.
	Hidden, Clipped int

	rows  []Row
	left  int
	x, y  scale
	ascii bool
}

// Rows returns exactly Height rows, which the caller must not modify.
func (p *Picture) Rows() []Row { return p.rows }

// WithCursor returns the rows with a thin rule through the empty cells at x,
// and glyph at (x, y) if y can be drawn; a y beyond the range is pinned to its
// edge. There is no cursor if x is out of view. The caller must not modify the rows.
func (p *Picture) WithCursor(x, y float64, glyph rune) []Row {
	if !p.x.values.holds(x) || p.x.cells == 0 {
		return p.rows
	}
	column, selected := p.left+p.x.cell(x), -1
	if finite(p.y.level(y)) {
		selected = p.y.cells - 1 - p.y.cell(y)
	}
	rule := Span{string(axisGlyphsFor(p.ascii).vertical), InkCursor}
	mark := Span{string(glyphOr(glyph, glyphOr('◆', '@', p.ascii), p.ascii)), InkSelected}

	count := 0
	for _, row := range p.rows {
		count += len(row) + 2
	}
	spans := make([]Span, 0, count)
	rows := append([]Row(nil), p.rows...)
	for i, row := range rows[:p.y.cells] {
		at, start, end := row.locate(column)
		under, over := row[at], rule
		if i == selected {
			over = mark
		} else if under.Text[start] != ' ' {
			continue
		}
		first := len(spans)
		spans = append(spans, row[:at]...)
		for _, s := range [...]Span{{under.Text[:start], under.Ink}, over, {under.Text[end:], under.Ink}} {
			spans = appendSpan(spans, first, s)
		}
		for _, s := range row[at+1:] {
			spans = appendSpan(spans, first, s)
		}
		rows[i] = spans[first:len(spans):len(spans)]
	}
	return rows
}

// locate finds the span and the bytes of a column, in a row of one rune per cell.
func (r Row) locate(column int) (span, start, end int) {
	for span := range r {
		for start, glyph := range r[span].Text {
			if column == 0 {
				return span, start, start + utf8.RuneLen(glyph)
			}
			column--
		}
	}
	return 0, 0, 0
}

// appendSpan adds s to the row that starts at spans[first], keeping one span per ink.
func appendSpan(spans []Span, first int, s Span) []Span {
	if s.Text == "" {
		return spans
	}
	if last := len(spans) - 1; last >= first && spans[last].Ink == s.Ink {
		spans[last].Text += s.Text
		return spans
	}
	return append(spans, s)
}

// At returns the data position of the middle of a cell, counted from the top
// left of the picture, and whether the cell is in the data area.
func (p *Picture) At(column, row int) (Point, bool) {
	column -= p.left
	if column < 0 || column >= p.x.cells || row < 0 || row >= p.y.cells {
		return Point{}, false
	}
	return Point{p.x.centre(column), p.y.centre(p.y.cells - 1 - row)}, true
}
