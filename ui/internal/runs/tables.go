package runs

import (
	"cmp"

	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

type tableKey struct {
	rankKey
	width int
}

// table returns the content of the pane that ranks the groups on one metric.
func (v *View) table() func(int) (text.Line, *doc.Document, string) {
	var made kit.Memo[tableKey, *doc.Document]
	return func(width int) (text.Line, *doc.Document, string) {
		extreme := "highest"
		if v.ranking.Lower {
			extreme = "lowest"
		}
		title := kit.Title(cmp.Or(v.comparedOn(), "Table"), extreme+" "+v.ranking.Measure()+" first")
		return title, made.Get(tableKey{v.ranked, width}, func() *doc.Document { return v.rankingTable(width) }), "table"
	}
}

func (v *View) rankingTable(width int) *doc.Document {
	rows, caveats := words.Standings(v.ranking, len(v.groups), width >= 100)
	if len(rows) == 1 {
		return doc.Nothing("No run has a number yet.")
	}
	d := doc.Table("lrrrrrr", "table.tsv", fitLabels(rows, width))
	d.Add(nil)
	for _, caveat := range caveats {
		const mostRows = 4
		for _, row := range caveat.Wrap(width, mostRows) {
			d.Add(row)
		}
	}
	return d
}

// fitLabels shortens the first column, in the middle, so that the others fit a width if they can.
func fitLabels(rows [][]text.Line, width int) [][]text.Line {
	const shortest = 14
	widest, label := 0, 0
	for i, line := range text.Columns("", rows) {
		widest, label = max(widest, line.Width()), max(label, rows[i][0].Width())
	}
	room := max(label-(widest-width), shortest)
	for _, row := range rows {
		if excess := row[0].Width() - room; excess > 0 {
			head, _, _ := row[0].Split(room / 3)
			_, _, tail := row[0].Split(room/3 + excess + 1)
			row[0] = append(head.Add(theme.Muted, "…"), tail...)
		}
	}
	return rows
}

// differences returns the content of the pane that shows the settings in which the runs differ.
func (v *View) differences() func(int) (text.Line, *doc.Document, string) {
	var made kit.Memo[[3]int, *doc.Document]
	return func(width int) (text.Line, *doc.Document, string) {
		d := made.Get([3]int{v.edits, len(v.list.runs), width}, func() *doc.Document { return v.differenceTable(width) })
		return kit.Title("Settings that differ"), d, "differences"
	}
}

// differenceTable has a row for each run or for each setting, whichever makes it narrower.
func (v *View) differenceTable(width int) *doc.Document {
	runs := v.compared()
	keys := v.settings.Differences(runs)
	if len(keys) == 0 {
		return doc.Nothing("No setting differs among the runs compared.\nA log's settings come from its header, or from a config.json, params.json, args.json or hparams.yaml beside it.")
	}
	rows := [][]text.Line{text.Cells(theme.Bold, append([]string{""}, keys...)...)}
	for _, run := range runs {
		if len(run.Config().Items) == 0 {
			continue
		}
		row := []text.Line{text.New(theme.Muted, v.settings.FullName(run))}
		for _, key := range keys {
			row = append(row, text.New(theme.Plain, v.settings.Setting(run, key)))
		}
		rows = append(rows, row)
	}
	if len(keys) >= len(rows) {
		turned := make([][]text.Line, len(keys)+1)
		for _, row := range rows {
			for i, cell := range row {
				turned[i] = append(turned[i], cell)
			}
		}
		rows = turned
	}
	whole := doc.Table("", "settings.tsv", rows).Plain
	widest := max(width*3/4/(len(rows[0])-1)-2, 12)
	for _, row := range rows {
		for i := 1; i < len(row); i++ {
			row[i] = row[i].Clip(widest)
		}
	}
	d := doc.Table("", "settings.tsv", fitLabels(rows, width))
	d.Plain = whole
	return d
}
