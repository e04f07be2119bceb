package charts

import (
	"math"
	"strconv"
)

// HeatMap describes a grid of values, shaded so that it reads without colour.
type HeatMap struct {
	Width, Height        int
	Cells                [][]float64 // [y][x], with y = 0 at the bottom; NaN is an empty cell
	Unscored             [][]bool    // optional: NaN cells that are occupied but have no value
	Failed               [][]bool    // optional: NaN cells that hold a failure
	Scale                Range       // set it for several maps to share one
	Reverse              bool        // lower is hotter
	XName, YName         string
	XFirst, YFirst       int  // the bin numbers of index 0
	SelectedX, SelectedY int  // indices into Cells, or -1 for none
	Unmarked             bool // scroll to the selected cell without marking it, to line up with another map
	ASCII                bool // use only ASCII characters
}

// The shade of each heat level. Unicode has only four.
var (
	shades      = [HeatLevels]rune{'░', '░', '▒', '▒', '▓', '█'}
	asciiShades = [HeatLevels]rune{':', '=', '+', '*', '#', '@'}
)

// Draw returns exactly Height rows. Cells are as large as fits, and show their
// values when wide enough. A grid that does not fit scrolls to the selected cell.
func (h HeatMap) Draw() []Row {
	g, l := newGrid(h.Width, h.Height), h.layout()
	defer g.release()
	if l.axes {
		h.drawAxes(g, l)
	}
	extent, whole := h.extent()
	heat := h.Scale.resolve(allFloats, func() Range { return extent })
	width, height := l.cellWidth(), l.y.size
	if !extent.empty() {
		extent = extent.including(heat.Min).including(heat.Max) // maps that share a scale share their decimals
	}
	// A column is left at each side of a value for the shade or the selection.
	format := valueFormatFor(extent, whole, width-2)

	for y := l.y.first; y < l.y.first+l.y.shown; y++ {
		for x := l.x.first; x < l.x.first+l.x.shown; x++ {
			b := box{grid: g, width: width, height: height}
			b.left, b.top = l.corner(x, y)
			value, text := cellOr(h.Cells, x, y, math.NaN()), ""
			switch {
			case !math.IsNaN(value):
				b.fill(h.shade(heat, value))
				text = format.format(value)
			case cellOr(h.Failed, x, y, false):
				g.put(b.left+(width-1)/2, b.middle(), glyphOr('✗', 'x', h.ASCII), InkLabel)
			case cellOr(h.Unscored, x, y, false):
				text = "?"
			default:
				g.put(b.left+(width-1)/2, b.middle(), glyphOr('·', '.', h.ASCII), InkAxis)
			}
			if x == h.SelectedX && y == h.SelectedY && !h.Unmarked {
				b.caption(text, InkSelected)
				b.bracket(h.ASCII)
			} else {
				b.caption(text, InkLabel)
			}
		}
	}
	return inASCII(g.rows(), h.ASCII)
}

// cellOr tolerates ragged and missing rows.
func cellOr[T float64 | bool](cells [][]T, x, y int, missing T) T {
	if y < len(cells) && x < len(cells[y]) {
		return cells[y][x]
	}
	return missing
}

// extent is the range of the finite values, and whether they are all integers.
func (h HeatMap) extent() (r Range, whole bool) {
	r, whole = noRange, true
	for _, row := range h.Cells {
		for _, v := range row {
			if finite(v) {
				r, whole = r.including(v), whole && v == math.Trunc(v)
			}
		}
	}
	return r, whole
}

func (h HeatMap) shade(heat Range, value float64) (rune, Ink) {
	level := heat.grade(value, HeatLevels)
	if h.Reverse {
		level = HeatLevels - 1 - level
	}
	if h.ASCII {
		return asciiShades[level], InkHeat + Ink(level)
	}
	return shades[level], InkHeat + Ink(level)
}

// valueFormat writes the values of a heat map; the zero value writes nothing.
type valueFormat struct {
	verb            byte
	precision, room int
}

// valueFormatFor finds a precision that fits in room and still tells values apart.
func valueFormatFor(extent Range, whole bool, room int) valueFormat {
	if extent.empty() || room < 1 {
		return valueFormat{}
	}
	fits := func(f valueFormat) bool { return f.format(extent.Min) != "" && f.format(extent.Max) != "" }
	spread := int(math.Floor(log10(extent.widened().halfSpan()) + log10(2)))
	most, least := max(3-spread, 0), max(1-spread, 0)
	if whole {
		most, least = 0, 0
	}
	for decimals := most; decimals >= least; decimals-- {
		if f := (valueFormat{'f', decimals, min(room, 12)}); fits(f) {
			return f
		}
	}
	for digits := 4; digits >= 2; digits-- {
		f := valueFormat{'g', digits, room}
		if fits(f) && (extent.flat() || f.format(extent.Min) != f.format(extent.Max)) {
			return f
		}
	}
	return valueFormat{}
}

func (f valueFormat) format(v float64) string {
	if f.room == 0 {
		return ""
	}
	if text := strconv.FormatFloat(v, f.verb, f.precision, 64); len(text) <= f.room {
		return text
	}
	return ""
}

// box is the part of a grid that shows one cell of a heat map.
type box struct {
	grid                     *grid
	left, top, width, height int
}

func (b box) middle() int { return b.top + (b.height-1)/2 }

func (b box) fill(glyph rune, ink Ink) {
	for row := range b.height {
		for column := range b.width {
			b.grid.put(b.left+column, b.top+row, glyph, ink)
		}
	}
}

// caption centres text, set off by spaces if that leaves some shade beside it.
func (b box) caption(text string, ink Ink) {
	if text != "" && len(text)+4 <= b.width {
		text = " " + text + " "
	}
	b.grid.write(b.left+(b.width-len(text))/2, b.middle(), text, ink)
}

// bracket marks the box as selected.
func (b box) bracket(ascii bool) {
	for row := range b.height {
		sides := [2]rune{'┃', '┃'}
		switch {
		case b.width == 1:
			sides[1] = glyphOr('◆', 'X', ascii)
		case ascii || b.height == 1:
			sides = [2]rune{'[', ']'}
		case row == 0:
			sides = [2]rune{'┏', '┓'}
		case row == b.height-1:
			sides = [2]rune{'┗', '┛'}
		}
		b.grid.put(b.left, b.top+row, sides[0], InkSelected)
		b.grid.put(b.left+b.width-1, b.top+row, sides[1], InkSelected)
	}
}
