package writeup

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// within reports whether a path is a folder, or lies in it.
func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// groups are those of the summary's ranking, best first.
func (w *writer) groups(settings *compare.Table) []compare.Group {
	all := settings.Groups(w.runs, compare.BySeed)
	var groups []compare.Group
	for _, standing := range w.summary.Ranking.Groups {
		groups = append(groups, all[standing.Index])
	}
	return groups
}

// inRankOrder returns the indexes of the runs: by path, if they are not ranked.
func (w *writer) inRankOrder() (order []int) {
	places := map[*model.Run]int{}
	for i, run := range w.runs {
		places[run] = i
	}
	if !w.ranks {
		return slices.Sorted(maps.Values(places))
	}
	for _, group := range w.groups(compare.New(w.runs)) {
		for _, run := range group.Runs {
			order = append(order, places[run])
		}
	}
	return order
}

// comparison is the chapter on several runs together.
func (w *writer) comparison() page.Chapter {
	folder := commonFolder(w.runs)
	c := page.Chapter{Topic: format.Plural(len(w.runs), "run"), Title: "Runs", Byline: text.New(theme.Plain, folder)}
	if name := filepath.Base(folder); name != "." && name != string(filepath.Separator) {
		c.Title = name
	}
	settings := compare.New(w.runs)
	groups := w.groups(settings)
	c.Verdict = []text.Line{text.New(theme.Plain, "These runs are not ranked: "+cmp.Or(w.summary.Ranking.Unlike, "no two have a metric in common"))}
	if w.ranks {
		c.Verdict = leaders(w.summary.Ranking, len(w.runs))
		c.Add("Ranking", w.standings()...)
		w.addCurves(&c, groups)
	}
	c.Verdict = append(c.Verdict, w.statuses())
	c.Alerts = w.alerts()
	c.Add("Settings that differ", w.differences(settings, groups)...)
	c.Add("Runs", w.runTable()...)
	return c
}

func commonFolder(runs []*model.Run) string {
	folder := runs[0].Path
	for _, run := range runs {
		for !within(run.Path, folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// leaders says which group is first, and on what.
func leaders(ranking report.Ranking, runs int) []text.Line {
	first := ranking.Groups[0]
	basis := ranking.String() + ", by the " + ranking.Measure()
	if len(ranking.Runs) < runs {
		basis += ", among the " + format.Plural(len(ranking.Runs), "run") + " with this metric"
	}
	standing := ", the only group, has "
	if len(ranking.Groups) > 1 && len(ranking.Groups[1].Results) > 0 {
		second := ranking.Groups[1]
		basis += " · next is " + cell(second.Label).String() + " with " + format.Short(second.Value) + aboutValue(second)
		standing = " ranks first with "
		if second.Value == first.Value {
			standing = " ties for first with "
		}
	}
	lead := text.New(theme.Bold, first.Label).Clip(longestCell).
		Add(theme.Plain, standing).
		Add(theme.Best|theme.Bold, format.Short(first.Value)).
		Add(theme.Plain, aboutValue(first))
	return []text.Line{lead, text.New(theme.Plain, basis)}
}

func aboutValue(group report.Standing) string {
	var parts []string
	if !math.IsNaN(group.Spread) {
		parts = append(parts, "mean of "+format.Plural(len(group.Results), "run")+", std "+format.Short(group.Spread))
	}
	if group.Caveat != "" {
		parts = append(parts, group.Caveat)
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

func (w *writer) statuses() text.Line {
	counts := map[report.Status]int{}
	for _, r := range w.summary.Runs {
		counts[r.Status]++
	}
	var parts []string
	for _, status := range []report.Status{report.Running, report.Finished, report.Silent, report.Stopped, report.Crashed} {
		if counts[status] > 0 {
			parts = append(parts, format.Count(counts[status])+" "+string(status))
		}
	}
	line := text.New(theme.Plain, "runs: "+strings.Join(parts, ", "))
	if counts[report.Silent] > 0 {
		line = line.Add(theme.Muted, " · a silent run has no end on record, and may have finished")
	}
	return line
}

// alerts are the gravest of all runs.
func (w *writer) alerts() []page.Alert {
	const most = 10
	var alerts []page.Alert
	for _, severity := range []report.Severity{report.Error, report.Warning} {
		for _, r := range w.summary.Runs {
			for _, alert := range r.Alerts {
				if alert.Severity == severity {
					alerts = append(alerts, page.Alert{Severity: severity.String(), Text: r.Label + ": " + alert.Text})
				}
			}
		}
	}
	return firstOf(w, alerts, most, "alert", inJSON)
}

func (w *writer) standings() []page.Block {
	ranking := w.summary.Ranking
	ranking.Groups = firstOf(w, ranking.Groups, w.room.rows, "group", inJSON)
	rows, caveats := words.Standings(ranking, len(ranking.Groups), true)
	blocks := []page.Block{page.Table{Align: "lrrrrrr", Rows: rows}}
	for _, caveat := range caveats {
		blocks = append(blocks, page.Note(caveat.String()))
	}
	return blocks
}

func (w *writer) addCurves(c *page.Chapter, groups []compare.Group) {
	const colours = 8
	ranking := w.summary.Ranking
	var lines []plots.Line
	stepName := ""
	for _, group := range groups {
		line := plots.Line{Label: group.Label, Colour: len(lines)}
		for _, run := range group.Runs {
			if _, ranked := ranking.Runs[run]; ranked {
				line.Members = append(line.Members, w.memberOf(run))
				stepName = sharedName(stepName, run.StepName())
			}
		}
		if line.Members != nil {
			lines = append(lines, line)
		}
	}
	lines = firstOf(w, lines, colours, "line", "the charts have the best groups")
	chart := withLegend(curveChart(lines, ranking.Metric, stepName, wide), lines, ranking.Metric)
	blocks := []page.Block{chart}
	if hasBand(chart) {
		blocks = append(blocks, page.Note("A line is the mean of a group's runs, and its band runs from their lowest value to their highest."))
	}
	if ranking.Metric != model.BestSoFar {
		blocks = append(blocks, w.gallery(lines, ranking.Metric, stepName)...)
	}
	c.Add("Curves", blocks...)
}

func (w *writer) memberOf(run *model.Run) plots.Member {
	if run.Lineage == nil {
		return plots.MemberOf(run, nil)
	}
	start, _ := w.Selection.StartOf(run) // as in the summary
	return plots.MemberOf(run, start)
}

func sharedName(soFar, next string) string {
	if soFar == "" || soFar == next {
		return next
	}
	return "step"
}

// differences has a row for each group or for each setting, whichever makes it narrower.
func (w *writer) differences(settings *compare.Table, groups []compare.Group) []page.Block {
	keys := firstOf(w, settings.Differences(w.runs), w.room.rows, "setting", "the screen's Config table has them all")
	if len(keys) == 0 {
		return nil
	}
	rows := [][]text.Line{text.Cells(theme.Muted, append([]string{""}, keys...)...)}
	for _, group := range groups[:min(len(groups), w.room.rows)] {
		if len(group.Runs[0].Config().Items) == 0 {
			continue
		}
		row := []text.Line{cell(group.Label)}
		for _, key := range keys {
			row = append(row, cell(strings.Join(valuesOf(settings, group, key), ", ")))
		}
		rows = append(rows, row)
	}
	if len(keys) >= len(rows) {
		rows = turned(rows)
	}
	table := []page.Block{page.Table{Rows: rows}}
	if !w.ranks { // unrelated runs differ in nearly everything
		return []page.Block{page.Fold{Summary: format.Plural(len(keys), "setting"), Blocks: table}}
	}
	return table
}

func valuesOf(settings *compare.Table, group compare.Group, key string) (values []string) {
	for _, run := range group.Runs {
		if value := settings.Setting(run, key); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func turned(rows [][]text.Line) [][]text.Line {
	columns := make([][]text.Line, len(rows[0]))
	for _, row := range rows {
		for i, content := range row {
			columns[i] = append(columns[i], content)
		}
	}
	return columns
}

func (w *writer) runTable() []page.Block {
	rows := [][]text.Line{text.Cells(theme.Muted, "run", "status")}
	if w.ranks {
		rows[0] = append(rows[0], text.Cells(theme.Muted, w.summary.Ranking.Measure(), "at step")...)
	}
	for _, i := range firstOf(w, w.inRankOrder(), w.room.rows, "run", inJSON) {
		row := []text.Line{cell(w.summary.Runs[i].Label), words.Status(w.summary.Runs[i])}
		if result, ranked := w.summary.Ranking.Runs[w.runs[i]]; w.ranks && ranked {
			row = append(row, text.Cells(theme.Plain, format.Short(result.Value), format.Step(result.Step))...)
		} else if w.ranks {
			row = append(row, text.Cells(theme.Muted, format.None, format.None)...)
		}
		rows = append(rows, row)
	}
	return []page.Block{page.Table{Align: "llrr", Rows: rows}}
}
