package charts

import "github.com/NimbleMarkets/ntcharts/canvas/runes"

// axisGlyphs are the characters that axes are drawn with.
type axisGlyphs struct{ vertical, horizontal, corner, yTick, xTick rune }

func axisGlyphsFor(ascii bool) axisGlyphs {
	if ascii {
		return axisGlyphs{'|', '-', '+', '+', '+'}
	}
	return axisGlyphs{
		runes.LineVertical, runes.LineHorizontal, runes.LineUpRight,
		runes.LineVerticalLeft, runes.LineHorizontalDown,
	}
}

// frame divides a chart between its axes and the data, which is at the top right.
type frame struct {
	left           int // columns taken by the Y axis and its labels
	columns, rows  int // size of the data area
	hasXAxis       bool
	xTicks, yTicks []tick
}

// newFrame makes room for the X axis if that leaves enough for the data.
func newFrame(g grid) frame {
	if g.height >= 5 && g.width >= 8 {
		return frame{columns: g.width, rows: g.height - 2, hasXAxis: true}
	}
	return frame{columns: g.width, rows: g.height}
}

// addYAxis makes room for the Y axis if that leaves half the width for the data.
func (f *frame) addYAxis(ticks []tick) {
	left := 1
	for _, k := range ticks {
		left = max(left, len(k.label)+1)
	}
	if f.rows >= 2 && f.columns >= 8 && left <= f.columns/2 {
		f.left, f.columns, f.yTicks = left, f.columns-left, ticks
	}
}

func (f *frame) draw(g grid, ascii bool) {
	glyphs := axisGlyphsFor(ascii)
	if f.left > 0 {
		for row := range f.rows {
			g.put(f.left-1, row, glyphs.vertical, InkAxis)
		}
		for _, k := range f.yTicks {
			row := f.rows - 1 - k.cell
			g.write(f.left-1-len(k.label), row, k.label, InkLabel)
			g.put(f.left-1, row, glyphs.yTick, InkAxis)
		}
	}
	if !f.hasXAxis {
		return
	}
	g.put(f.left-1, f.rows, glyphs.corner, InkAxis)
	for column := range f.columns {
		g.put(f.left+column, f.rows, glyphs.horizontal, InkAxis)
	}
	for _, k := range f.xTicks {
		g.put(f.left+k.cell, f.rows, glyphs.xTick, InkAxis)
		g.write(f.left+k.start(f.columns, f.left), f.rows+1, k.label, InkLabel)
	}
}
