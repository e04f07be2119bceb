package tables

import "iter"

// NumberReader returns what reads a table's cells as numbers, however they are spelt. All its cells show its decimal mark.
func NumberReader(cells iter.Seq[string]) func(cell string) (float64, bool) {
	var marks decimalMarks
	for cell := range cells {
		marks.see(cell)
	}
	return func(cell string) (float64, bool) {
		number, kind := parseCell([]byte(cell), marks.commas > marks.points)
		return number, kind == numberCell
	}
}
