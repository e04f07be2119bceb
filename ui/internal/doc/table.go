package doc

import (
	"strings"

	"evoscope/ui/internal/text"
)

// Table returns a document of aligned rows, which copies as tab-separated text.
func Table(align, file string, rows [][]text.Line) *Document {
	d := &Document{File: file}
	var plain strings.Builder
	for i, line := range text.Columns(align, rows) {
		d.Add(line)
		for j, cell := range rows[i] {
			if j > 0 {
				plain.WriteByte('\t')
			}
			plain.WriteString(cell.String())
		}
		plain.WriteByte('\n')
	}
	d.Plain = plain.String()
	return d
}
