package charts

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
	"github.com/charmbracelet/lipgloss"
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

// grid is an ntcharts canvas, with row 0 at the top. Its cells' styles only carry their inks.
type grid struct {
	*canvas.Model
	width, height int
}

// spareGrids are used again, since a cell takes over 500 bytes and a chart that fills the screen some megabytes.
var spareGrids sync.Pool

// newGrid returns a blank grid, which is to be released after use.
func newGrid(width, height int) *grid {
	width, height = max(width, 0), max(height, 0)
	if g, ok := spareGrids.Get().(*grid); ok && g.width == width && g.height == height {
		g.Fill(canvas.Cell{})
		return g
	}
	return &grid{new(canvas.New(width, height)), width, height}
}

func (g *grid) release() { spareGrids.Put(g) }

func (ink Ink) style() lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.ANSIColor(ink)) }

// put ignores positions outside the grid.
func (g *grid) put(column, row int, glyph rune, ink Ink) {
	g.SetRuneWithStyle(canvas.Point{X: column, Y: row}, glyph, ink.style())
}

func (g *grid) write(column, row int, text string, ink Ink) {
	g.SetStringWithStyle(canvas.Point{X: column, Y: row}, text, ink.style())
}

// rows reads the canvas back, with neighbouring cells of one ink as one span.
func (g *grid) rows() []Row {
	rows := make([]Row, g.height)
	for y := range rows {
		var text []byte
		var current Ink
		for x := range g.width {
			glyph, ink := ' ', InkPlain
			if cell := g.Cell(canvas.Point{X: x, Y: y}); cell.Rune != runes.Null {
				colour, _ := cell.Style.GetForeground().(lipgloss.ANSIColor)
				glyph, ink = cell.Rune, Ink(colour)
			}
			if ink != current {
				rows[y] = rows[y].add(string(text), current)
				text, current = text[:0], ink
			}
			if glyph != covered {
				text = utf8.AppendRune(text, glyph)
			}
		}
		rows[y] = rows[y].add(string(text), current)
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
