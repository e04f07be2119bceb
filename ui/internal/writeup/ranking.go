package writeup

import (
	"fmt"
	"slices"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/report"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// colours is how many lines a chart can tell apart.
const colours = 8

// addRankings adds the table and the chart of each task.
func (w *writer) addRankings(c *page.Chapter) {
	ranking := w.summary.Ranking
	if len(ranking.Tasks) == 1 {
		task := &ranking.Tasks[0]
		lines := w.linesOf(task, map[string]int{})
		c.Add("Ranking", append(w.standings(task, lines), w.method()...)...)
		charts := w.taskChart(task, lines)
		if task.Metric != model.BestSoFar {
			charts = append(charts, w.gallery(lines, task.Metric, task.Groups[0].Runs[0].StepName())...)
		}
		c.Add("Curves", charts...)
		return
	}
	coloured := map[string]int{}
	for i := range firstOf(w, ranking.Tasks, w.room.rows, "task", inJSON) {
		task := &ranking.Tasks[i]
		if task.Ranked() == 0 || task.Unlike != "" {
			continue
		}
		lines := w.linesOf(task, coloured)
		blocks := []page.Block{page.Note(words.Basis(ranking, task))}
		if i >= tasksInVerdict {
			blocks = append(blocks, page.List{verdictOn(ranking, task).String()})
		}
		c.Add(words.TaskName(task), slices.Concat(blocks, w.standings(task, lines), w.taskChart(task, lines))...)
	}
	c.Add("Method", w.method()...)
}

// method says how the noise was judged, if it was.
func (w *writer) method() []page.Block {
	if !slices.ContainsFunc(w.summary.Ranking.Tasks, func(task report.Task) bool { return task.Verdict.Certainty != report.TooFewSeeds }) {
		return nil
	}
	return []page.Block{page.Note(fmt.Sprintf("The noise is half the width of Welch's 95%% interval for the difference of two means. "+
		"A lead is beyond it only if it is so against every other group of %d runs or more.", compare.FewestSeeds))}
}

// linesOf returns a line for each of a task's best groups, in their order. A label keeps its colour from task to task where it can.
func (w *writer) linesOf(task *report.Task, coloured map[string]int) []plots.Line {
	groups := firstOf(w, task.Groups[:task.Ranked()], colours, "line", "the charts have the best groups")
	lines := make([]plots.Line, len(groups))
	for i, group := range groups {
		lines[i].Label = group.Label
		for _, run := range group.Counted {
			lines[i].Members = append(lines[i].Members, plots.Compared(run, w.Selection))
		}
	}
	plots.Colour(lines, coloured)
	return lines
}

// standings marks each group that has a line with that line's colour.
func (w *writer) standings(task *report.Task, lines []plots.Line) []page.Block {
	shown := len(firstOf(w, task.Groups[:task.Ranked()], w.room.rows, "group", inJSON))
	rows := words.Standings(w.summary.Ranking, task, shown, true)
	if w.Format == HTML && w.summary.Ranking.HasCurves() {
		for i, line := range lines[:min(len(lines), shown)] {
			rows[i+1][0] = append(text.New(theme.Series(line.Colour), "━ "), rows[i+1][0]...)
		}
	}
	blocks := []page.Block{page.Table{Align: "lrrrrrr", Rows: rows}}
	for _, caveat := range words.Caveats(task, w.summary.Settings, w.room.rows) {
		blocks = append(blocks, page.Note(caveat.String()))
	}
	return blocks
}

func (w *writer) taskChart(task *report.Task, lines []plots.Line) []page.Block {
	if !w.summary.Ranking.HasCurves() {
		return nil
	}
	chart := curveChart(lines, task.Metric, task.Unit, wide)
	if axis := report.DrawnAxis(w.summary.Ranking.Axis); axis != "" {
		chart.Plot = plots.NewChart(lines, task.Metric, axis, plots.Find).Plot(wide, plots.Extent(lines, axis))
	}
	blocks := []page.Block{withLegend(chart, lines, task.Metric)}
	if hasBand(chart) {
		blocks = append(blocks, page.Note("A line is the mean of a group's runs, and its band runs from their lowest value to their highest."))
	}
	return blocks
}
