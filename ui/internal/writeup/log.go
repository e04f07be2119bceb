package writeup

import (
	"math"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/model/series"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Log adds the curves.
func Log(d Draft) { d.writer.fillLog(d.chapter, d.run, d.Report) }

func (w *writer) fillLog(c *page.Chapter, run *model.Run, r report.Report) {
	log := r.Log
	extent := format.Plural(log.Steps, "step") + " logged"
	if !math.IsNaN(log.LastStep) {
		extent += ", up to " + log.StepName + " " + format.Step(log.LastStep)
	}
	c.Verdict = []text.Line{logResult(log), statusLine(r), text.New(theme.Plain, extent)}
	lines := []plots.Line{{Members: []plots.Member{plots.MemberOf(run, nil)}}}
	if log.Headline != nil {
		chart := curveChart(lines, log.Headline.Name, log.StepName, wide)
		blocks := []page.Block{chart}
		if hasBand(chart) {
			blocks = append(blocks, page.Note("The band runs from the lowest value to the highest."))
		}
		for _, remark := range []string{log.Reading, log.Resume()} {
			if remark != "" {
				blocks = append(blocks, page.Note(remark))
			}
		}
		c.Add("Headline", blocks...)
	}
	c.Add("Other curves", w.gallery(lines, log.Goal.Metric, log.StepName)...)
	c.Add("Metrics", w.metricTable(log)...)
}

func logResult(log *report.Log) text.Line {
	if log.Headline == nil || log.Headline.Series.Stats().Count == 0 {
		return text.New(theme.Plain, "No metric has a number")
	}
	stats := log.Headline.Series.Stats()
	best := stats.Max
	if log.Goal.Lower {
		best = stats.Min
	}
	return text.New(theme.Plain, log.Goal.String()+": last ").
		Then("", plots.Last(log.Headline.Series, theme.Best|theme.Bold)).
		Add(theme.Plain, ", best "+pointText(best, log.StepName))
}

func pointText(p series.Point, stepName string) string {
	return format.Short(p.Value) + " at " + stepName + " " + format.Step(p.Step)
}

func (w *writer) metricTable(log *report.Log) []page.Block {
	rows := [][]text.Line{text.Cells(theme.Muted, "metric", "last", "min", "max", "count")}
	for _, panel := range firstOf(w, log.Curves, w.room.rows, "metric", inJSON) {
		stats := panel.Series.Stats()
		row := []text.Line{cell(panel.Name), plots.Last(panel.Series, theme.Plain)}
		rows = append(rows, append(row, text.Cells(theme.Plain, format.Short(stats.Min.Value), format.Short(stats.Max.Value), format.Count(stats.Count))...))
	}
	if len(rows) == 1 {
		return nil
	}
	return []page.Block{page.Table{Align: "lrrrr", Rows: rows}}
}
