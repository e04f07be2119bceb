package charts

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Ink says what a span shows, so that the caller can choose its colour.
type Ink uint8

// HeatLevels is the number of consecutive inks that start at InkHeat.
const HeatLevels = 6

// The inks that the package itself uses.
const (
	InkPlain    Ink = iota // blank cells
	InkAxis                // axis lines and empty heat map cells
	InkLabel               // tick labels and axis names
	InkCursor              // the cursor's rule
	InkSelected            // the selected point or cell
	InkHeat                // the coldest of the heat levels

	InkUser = InkHeat + HeatLevels // the first ink free for callers
)

// Span is text in one ink.
type Span struct {
	Text string
	Ink  Ink
}

// Row is one line of a chart, exactly as wide as the chart. Neighbouring cells
// of one ink are one span.
type Row []Span

// covered stands in the second cell of a double-width character.
const covered rune = -1

// cell is one terminal cell; the zero value is blank.
type cell struct {
	glyph    rune
	ink      Ink
	backdrop bool
}

// grid is a rectangle of cells with row 0 at the top.
type grid struct {
	width, height int
	cells         []cell
}

func newGrid(width, height int) grid {
	width, height = max(width, 0), max(height, 0)
	return grid{width, height, make([]cell, width*height)}
}

// put ignores positions outside the grid.
func (g grid) put(column, row int, glyph rune, ink Ink) {
	if column >= 0 && column < g.width && row >= 0 && row < g.height {
		g.cells[row*g.width+column] = cell{glyph: glyph, ink: ink}
	}
}

// write puts ASCII text.
func (g grid) write(column, row int, text string, ink Ink) {
	for i, r := range text {
		g.put(column+i, row, r, ink)
	}
}

// rows cuts every span from one string and every row from one slice, so that
// the number of allocations does not depend on the picture.
func (g grid) rows() []Row {
	count, size := g.height, len(g.cells)
	var last Ink
	for _, c := range g.cells {
		if c.ink != last {
			count, last = count+1, c.ink
		}
		if c.glyph >= utf8.RuneSelf {
			size += 2
		}
	}
	var text strings.Builder
	text.Grow(size)
	spans := make([]Span, 0, count)
	rows := make([]Row, g.height)
	for y := range rows {
		line := g.cells[y*g.width : (y+1)*g.width]
		first := len(spans)
		for x := 0; x < len(line); {
			start, ink := text.Len(), line[x].ink
			for ; x < len(line) && line[x].ink == ink; x++ {
				if glyph := line[x].glyph; glyph == 0 {
					text.WriteByte(' ')
				} else if glyph != covered {
					text.WriteRune(glyph)
				}
			}
			spans = append(spans, Span{text.String()[start:], ink})
		}
		rows[y] = spans[first:len(spans):len(spans)]
	}
	return rows
}

// glyphWidth is the number of cells that r takes, or 0 if it must not be shown.
func glyphWidth(r rune, ascii bool) int {
	switch {
	case r >= ' ' && r <= '~':
		return 1
	case ascii || !unicode.IsPrint(r) || unicode.IsMark(r):
		return 0
	}
	return ansi.StringWidth(string(r))
}

// glyphOr returns r if it can fill exactly one cell, and otherwise fallback.
func glyphOr(r, fallback rune, ascii bool) rune {
	if glyphWidth(r, ascii) == 1 {
		return r
	}
	return fallback
}

// nameGlyphs lays out untrusted text as one rune per cell, in at most width cells.
func nameGlyphs(name string, width int, ascii bool) []rune {
	var glyphs []rune
	for _, r := range name {
		switch glyphWidth(r, ascii) {
		case 1:
			glyphs = append(glyphs, r)
		case 2:
			glyphs = append(glyphs, r, covered)
		default:
			if !unicode.IsMark(r) {
				glyphs = append(glyphs, '?')
			}
		}
	}
	if len(glyphs) <= width {
		return glyphs
	}
	if width < 1 {
		return nil
	}
	end := width - 1
	if glyphs[end] == covered {
		end--
	}
	return append(glyphs[:end], glyphOr('…', '~', ascii))
}
