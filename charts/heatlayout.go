package charts

import (
	"strconv"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

// heatAxis places the bins of one dimension.
type heatAxis struct {
	bins         int
	first, shown int // the bins in view
	size         int // terminal cells per bin
}

// newHeatAxis scrolls a page at a time, so that a click never moves the grid
// by just a little and the layout needs no memory of the last frame.
func newHeatAxis(bins, room, selected int) heatAxis {
	a := heatAxis{bins: bins, shown: max(min(bins, room), 0), size: 1}
	if a.shown > 0 {
		a.size = room / a.shown
		a.first = min(max(selected, 0)/a.shown*a.shown, bins-a.shown)
	}
	return a
}

func (a heatAxis) length() int { return a.shown * a.size }

// heatLayout divides a heat map between its names, axes and cells.
type heatLayout struct {
	x, y      heatAxis
	left, top int  // where the cells start
	axes      bool // there are bin numbers and names
	roomy     bool // there is also an X axis line, and a row for each name
}

func (h HeatMap) layout() heatLayout {
	columns, rows := 0, len(h.Cells)
	for _, row := range h.Cells {
		columns = max(columns, len(row))
	}
	var l heatLayout
	height := h.Height
	left := max(len(strconv.Itoa(h.YFirst)), len(strconv.Itoa(h.YFirst+rows-1))) + 1
	if columns > 0 && h.Height >= 4 && h.Width >= 2*left+4 {
		l.axes, l.left, l.top = true, left, 1
		height -= 2
		// The two extra rows must not cost the cells any of their height.
		if l.roomy = height-2 >= rows && (height-2)/rows == height/rows; l.roomy {
			height -= 2
		}
	}
	l.x = newHeatAxis(columns, h.Width-l.left, h.SelectedX)
	l.y = newHeatAxis(rows, height, h.SelectedY)
	return l
}

// CellAt returns the indices into Cells of the cell drawn at a position,
// counted from the top left of the map, and whether there is one.
func (h HeatMap) CellAt(column, row int) (x, y int, ok bool) {
	l := h.layout()
	column, row = column-l.left, row-l.top
	if column < 0 || column >= l.x.length() || row < 0 || row >= l.y.length() {
		return 0, 0, false
	}
	return l.x.first + column/l.x.size, l.y.first + l.y.shown - 1 - row/l.y.size, true
}

// corner is the top left of the cell at the given indices.
func (l heatLayout) corner(x, y int) (column, row int) {
	return l.left + (x-l.x.first)*l.x.size, l.top + (l.y.first+l.y.shown-1-y)*l.y.size
}

// cellWidth leaves a gap between cells that are wide enough to spare it.
func (l heatLayout) cellWidth() int {
	if l.x.size >= 4 {
		return l.x.size - 1
	}
	return l.x.size
}

func (h HeatMap) drawAxes(g *grid, l heatLayout) {
	bottom := l.top + l.y.length()
	for row := l.top; row < bottom; row++ {
		g.put(l.left-1, row, runes.LineVertical, InkAxis)
	}
	for y := l.y.first; y < l.y.first+l.y.shown; y++ {
		_, row := l.corner(0, y)
		label := strconv.Itoa(h.YFirst + y)
		g.write(l.left-1-len(label), row+(l.y.size-1)/2, label, InkLabel)
	}
	if l.y.first+l.y.shown < l.y.bins {
		g.put(l.left-1, l.top, glyphOr('▲', '^', h.ASCII), InkLabel)
	}
	if l.y.first > 0 {
		g.put(l.left-1, bottom-1, glyphOr('▼', 'v', h.ASCII), InkLabel)
	}
	if l.roomy {
		g.put(l.left-1, bottom, runes.LineUpRight, InkAxis)
		for column := range l.x.length() {
			g.put(l.left+column, bottom, runes.LineHorizontal, InkAxis)
		}
		bottom++
	}
	h.drawXNumbers(g, l, bottom)
	h.drawNames(g, l, bottom+1)
}

func (h HeatMap) drawXNumbers(g *grid, l heatLayout, row int) {
	end := g.width
	if l.x.first > 0 {
		g.put(0, row, glyphOr('◀', '<', h.ASCII), InkLabel)
	}
	if l.x.first+l.x.shown < l.x.bins {
		end--
		g.put(end, row, glyphOr('▶', '>', h.ASCII), InkLabel)
	}
	widest := max(len(strconv.Itoa(h.XFirst)), len(strconv.Itoa(h.XFirst+l.x.bins-1)))
	every := 1
	for _, every = range [...]int{1, 2, 5, 10, 20, 50} {
		if every*l.x.size > widest {
			break
		}
	}
	for x := l.x.first; x < l.x.first+l.x.shown; x++ {
		label := strconv.Itoa(h.XFirst + x)
		column, _ := l.corner(x, 0)
		column += max(l.cellWidth()-len(label), 0) / 2
		if (h.XFirst+x)%every == 0 && column+len(label) <= end {
			g.write(column, row, label, InkLabel)
		}
	}
}

// drawNames puts the Y name at the top, and the X name on xRow or, in a tight
// layout, at the top right.
func (h HeatMap) drawNames(g *grid, l heatLayout, xRow int) {
	name := func(text string, arrow rune, room int) []rune {
		if text == "" {
			return nil
		}
		return nameGlyphs(string(arrow)+" "+text, room, h.ASCII)
	}
	up, right := glyphOr('↑', '^', h.ASCII), glyphOr('→', '>', h.ASCII)
	yName, xName := name(h.YName, up, g.width), name(h.XName, right, g.width)
	xColumn := min(max(l.left+(l.x.length()-len(xName))/2, 0), g.width-len(xName))
	if !l.roomy {
		yName = name(h.YName, up, max(g.width/2-1, g.width-len(xName)-1))
		xName = name(h.XName, right, g.width-len(yName)-1)
		xRow, xColumn = 0, max(l.left+l.x.length()-len(xName), len(yName)+1)
	}
	for i, glyph := range yName {
		g.put(i, 0, glyph, InkLabel)
	}
	for i, glyph := range xName {
		g.put(xColumn+i, xRow, glyph, InkLabel)
	}
}
