package charts

import "github.com/NimbleMarkets/ntcharts/canvas/runes"

// The size of a cell in braille dots.
const (
	dotsAcross = 2
	dotsDown   = 4
)

// dotBits is the bit of each dot of a braille pattern, by column and from the bottom.
var dotBits = func() (bits [dotsAcross][dotsDown]uint8) {
	for x := range dotsAcross {
		for y := range dotsDown {
			dots := runes.NewPatternDotsGrid(dotsAcross, dotsDown)
			dots.Set(x, dotsDown-1-y)
			bits[x][y] = uint8(dots.BraillePatterns()[0][0] - runes.BrailleBlockOffset)
		}
	}
	return bits
}()

// lineGlyphs tell apart ASCII lines that have no glyph of their own.
const lineGlyphs = "*x#%=&$+"

// canvas paints layers on the data area of a grid. Dots count from the bottom left.
type canvas struct {
	grid       grid
	left       int
	x, y       scale
	pin, ascii bool

	dots            []uint8 // the current layer's pattern in each cell
	lines           int     // how many of lineGlyphs have been handed out
	hidden, clipped int
}

func (c *canvas) paint(layers []Layer) {
	if c.x.cells == 0 || c.y.cells == 0 {
		return
	}
	c.dots = make([]uint8, c.x.cells*c.y.cells)
	for _, layer := range layers {
		switch layer.Shape {
		case Line, Steps:
			c.line(layer.Points, layer.Shape == Steps)
		case Dots, Marks:
			c.scatter(layer.Points)
		case Band:
			c.band(layer.Points, layer.Upper)
		}
		c.merge(layer)
	}
}

// glyph is the character that fills a layer's cells, or 0 for braille.
func (c *canvas) glyph(layer Layer) rune {
	switch {
	case layer.Shape != Marks && !c.ascii:
		return 0
	case glyphWidth(layer.Glyph, c.ascii) == 1:
		return layer.Glyph
	case layer.Shape == Marks:
		return glyphOr('●', 'o', c.ascii)
	case layer.Shape == Band:
		return ':'
	case layer.Shape == Dots || layer.Backdrop:
		return '.'
	}
	c.lines++
	return rune(lineGlyphs[(c.lines-1)%len(lineGlyphs)])
}

// merge moves the current layer's dots on to the grid.
func (c *canvas) merge(layer Layer) {
	fill := c.glyph(layer)
	for row := range c.y.cells {
		cells := c.grid.cells[(c.y.cells-1-row)*c.grid.width+c.left:]
		for column, dots := range c.dots[row*c.x.cells : (row+1)*c.x.cells] {
			if dots == 0 {
				continue
			}
			under := cells[column]
			solid := under.glyph != 0 && !under.backdrop
			if solid && layer.Backdrop {
				continue
			}
			glyph := fill
			if glyph == 0 {
				glyph = runes.BrailleBlockOffset + rune(dots)
				if solid {
					glyph = runes.CombineBraillePatterns(under.glyph, glyph)
				}
			}
			cells[column] = cell{glyph, layer.Ink, layer.Backdrop}
		}
	}
	clear(c.dots)
}

func (c *canvas) set(x, y int) {
	column, row := uint(x), uint(y) // unsigned division is a shift
	c.dots[row/dotsDown*uint(c.x.cells)+column/dotsAcross] |= dotBits[column%dotsAcross][row%dotsDown]
}

// join draws a straight line between two dots.
func (c *canvas) join(x0, y0, x1, y1 int) {
	across, up := max(x1-x0, x0-x1), max(y1-y0, y0-y1)
	stepX, stepY := max(min(x1-x0, 1), -1), max(min(y1-y0, 1), -1)
	for drift := across - up; ; {
		c.set(x0, y0)
		if x0 == x1 && y0 == y1 {
			return
		}
		twice := 2 * drift
		if twice > -up {
			drift, x0 = drift-up, x0+stepX
		}
		if twice < across {
			drift, y0 = drift+across, y0+stepY
		}
	}
}
