package words

import (
	"math"
	"slices"

	"evoscope/ui/internal/format"
	"evoscope/ui/internal/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// MovedRows returns the cells of that table. Only a score that is a mean has the last column.
func MovedRows(m report.Movement, longestName int) [][]text.Line {
	isMean := slices.ContainsFunc(m.Metrics, func(moved report.Moved) bool { return !math.IsNaN(moved.InMean) })
	rows := [][]text.Line{text.Cells(theme.Muted, "metric", m.From.Label, m.To.Label, "change", "in mean")}
	for _, moved := range m.Metrics {
		style := theme.Plain
		if moved.Change == 0 {
			style = theme.Muted
		}
		row := text.Cells(style, moved.Metric, shortOrNone(moved.From), shortOrNone(moved.To), gainOrNothing(moved.Change), gainOrNothing(moved.InMean))
		row[0] = row[0].Clip(longestName)
		if moved.ShouldFall && moved.InMean > 0 {
			row[4] = text.New(theme.Warn, "! "+format.Gain(moved.InMean))
		}
		rows = append(rows, row)
	}
	for i, row := range rows {
		if !isMean {
			rows[i] = row[:4]
		}
	}
	return rows
}

type yieldList struct {
	field  string
	yields []report.Yield
}

func yieldLists(yields report.Yields) []yieldList {
	lists := []yieldList{{"model", yields.Model}, {"patch", yields.Patch}, {"island", yields.Island}}
	return slices.DeleteFunc(lists, func(list yieldList) bool { return len(list.yields) == 0 })
}

// YieldTables returns the cells of each of those lists. All have the same columns.
func YieldTables(yields report.Yields, longestName int) (tables [][][]text.Line) {
	all := slices.Concat(yields.Model, yields.Patch, yields.Island)
	columns := slices.DeleteFunc(slices.Clone(yieldColumns), func(column yieldColumn) bool {
		return !slices.ContainsFunc(all, func(y report.Yield) bool { return column.cell(y) != "" })
	})
	for _, list := range yieldLists(yields) {
		heading := text.Cells(theme.Muted, list.field)
		for _, column := range columns {
			heading = append(heading, text.New(theme.Muted, column.heading))
		}
		table := [][]text.Line{heading}
		for _, y := range list.yields {
			row := []text.Line{text.New(theme.Plain, y.Name).Clip(longestName)}
			for _, column := range columns {
				row = append(row, text.New(theme.Plain, column.cell(y)))
			}
			table = append(table, row)
		}
		tables = append(tables, table)
	}
	return tables
}
