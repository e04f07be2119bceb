package charts

import (
	"strings"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"
)

var asciiLines = strings.NewReplacer(
	"│", "|", "─", "-", "└", "+", "┤", "+", "┬", "+",
	"▁", "_", "▂", "_", "▃", ".", "▄", ".", "▅", "=", "▆", "=", "▇", "#", "█", "#",
)

// inASCII replaces the axes and bars that ntcharts draws, if only ASCII may be used.
func inASCII(rows []Row, ascii bool) []Row {
	if !ascii {
		return rows
	}
	for _, row := range rows {
		for i, span := range row {
			row[i].Text = asciiLines.Replace(span.Text)
		}
	}
	return rows
}

// frame divides a chart between its axes and the data, which is at the top right.
type frame struct {
	left           int // columns taken by the Y axis and its labels
	columns, rows  int // size of the data area
	floor          int // how many of the rows, at the bottom, are for Floor layers
	hasXAxis       bool
	xTicks, yTicks []tick
}

// newFrame makes room for the X axis if that leaves enough for the data.
func newFrame(g *grid) frame {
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

// draw leaves out an axis that has no room: it falls outside the canvas.
func (f *frame) draw(g *grid) {
	graph.DrawXYAxis(g.Model, canvas.Point{X: f.left - 1, Y: f.rows}, InkAxis.style())
	for _, k := range f.yTicks {
		row := f.rows - f.floor - 1 - k.cell
		g.write(f.left-1-len(k.label), row, k.label, InkLabel)
		g.put(f.left-1, row, runes.LineVerticalLeft, InkAxis)
	}
	for _, k := range f.xTicks {
		g.put(f.left+k.cell, f.rows, runes.LineHorizontalDown, InkAxis)
		g.write(f.left+k.start(f.columns, f.left), f.rows+1, k.label, InkLabel)
	}
}
