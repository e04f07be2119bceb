package text

import (
	"slices"

	"evoscope/ui/internal/theme"
)

// Columns aligns rows of cells, two spaces apart. align has a letter for each
// column: r for right, anything else for left. The last cell of a row is not padded.
func Columns(align string, rows [][]Line) []Line {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 || i < len(align) && align[i] == 'r' {
				widths[i] = max(widths[i], cell.Width())
			}
		}
	}
	lines := make([]Line, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			switch {
			case i < len(align) && align[i] == 'r':
				cell = cell.Right(widths[i])
			case i < len(row)-1:
				cell = cell.Fit(widths[i])
			}
			if lines[r] = append(lines[r], cell...); i < len(row)-1 && widths[i] > 0 {
				lines[r] = lines[r].Add(theme.Plain, "  ")
			}
		}
	}
	return lines
}

// Cells returns a row of cells in one style.
func Cells(style theme.Style, texts ...string) []Line {
	row := make([]Line, len(texts))
	for i, text := range texts {
		row[i] = New(style, text)
	}
	return row
}

// WithoutEqualColumns drops each column but the first that reads the same in all of two or more rows below the headings.
func WithoutEqualColumns(rows [][]Line) [][]Line {
	const fewestRows = 3
	if len(rows) < fewestRows {
		return rows
	}
	for column := len(rows[0]) - 1; column > 0; column-- {
		differs := func(row []Line) bool { return row[column].String() != rows[1][column].String() }
		if slices.ContainsFunc(rows[2:], differs) {
			continue
		}
		for i, row := range rows {
			rows[i] = slices.Delete(row, column, column+1)
		}
	}
	return rows
}
