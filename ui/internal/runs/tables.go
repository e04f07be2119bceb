package runs

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evoscope/model/series"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type tableKey struct {
	version uint64
	edits   int
	metric  string
	width   int
}

// standing is how a group did on one metric.
type standing struct {
	label       string
	lasts, best []float64 // one for each of its runs that has the metric
	steps       []float64 // at which the last values were
	lapsed      int       // runs that have logged only gaps since theirs
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// deviation is the sample standard deviation, or NaN for one value.
func deviation(values []float64) float64 {
	centre, sum := mean(values), 0.0
	for _, v := range values {
		sum += (v - centre) * (v - centre)
	}
	return math.Sqrt(sum / float64(len(values)-1))
}

func between(values []float64, write func(float64) string) string {
	if low, high := slices.Min(values), slices.Max(values); low != high {
		return write(low) + " to " + write(high)
	}
	return write(values[0])
}

func (v *View) standings() (all []standing) {
	for _, line := range v.lines {
		s := standing{label: line.Label}
		for _, member := range line.Members {
			var stats series.Stats
			if panel := v.catalogue.Find(member, v.comparedOn()); panel != nil {
				if stats = panel.Series.Stats(); panel.Series.Lapsed() {
					s.lapsed++
				}
			}
			if best := stats.Max; stats.Count > 0 {
				if v.direction() > 0 {
					best = stats.Min
				}
				s.lasts, s.best, s.steps = append(s.lasts, stats.Last.Value), append(s.best, best.Value), append(s.steps, stats.Last.Step)
			}
		}
		if s.lasts != nil {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b standing) int { return cmp.Compare(mean(a.lasts)*v.direction(), mean(b.lasts)*v.direction()) })
	return all
}

// table returns the content of the pane that ranks the groups on one metric.
func (v *View) table() func(int) (text.Line, *doc.Document, string) {
	var made kit.Memo[tableKey, *doc.Document]
	return func(width int) (text.Line, *doc.Document, string) {
		wide := width >= 100
		extreme := map[bool]string{true: "lowest", false: "highest"}[v.direction() > 0]
		return kit.Title(cmp.Or(v.comparedOn(), "Table"), extreme+" last value first"), made.Get(tableKey{v.workspace.Version(), v.edits, v.comparedOn(), width}, func() *doc.Document {
			rows := [][]text.Line{text.Cells(theme.Muted, "group", "runs", "mean last", "std", "range", "mean "+extreme, "at step")}
			var caveats []text.Line
			for i, s := range v.standings() {
				style := theme.Plain
				if s.lapsed > 0 {
					style = theme.Warn
					caveats = append(caveats, text.New(style, fmt.Sprintf("! %s: %d of %d runs ended in nulls, and count with an earlier value", s.label, s.lapsed, len(s.lasts))))
					s.label = "! " + s.label
				} else if i == 0 {
					style = theme.Bold
				}
				rows = append(rows, text.Cells(style, s.label, format.Count(len(s.lasts)), format.Short(mean(s.lasts)), format.Short(deviation(s.lasts)),
					between(s.lasts, format.Short), format.Short(mean(s.best)), between(s.steps, format.Step)))
			}
			if len(rows) == 1 {
				return doc.Nothing("No run has a number yet.")
			}
			for i := range rows {
				if !wide {
					rows[i] = slices.Delete(rows[i], 4, 5) // the range
				}
			}
			d := doc.Table("lrrrrrr", "table.tsv", fitLabels(rows, width))
			d.Add(nil)
			for _, caveat := range caveats {
				d.Add(caveat)
			}
			if missing := len(v.lines) - len(rows) + 1; missing > 0 {
				d.Add(text.New(theme.Muted, format.Count(missing)+" more without this metric"))
			}
			return d
		}), "table"
	}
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
		return doc.Nothing("No setting differs among the runs compared.\nNot every run records its settings.")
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
