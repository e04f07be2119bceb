package writeup

import (
	"evoscope/charts"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/theme"
)

// addLayer puts a layer on top of a chart, and in its legend, unless it is empty.
func addLayer(chart *page.Chart, label string, layer charts.Layer) {
	if len(layer.Points) > 0 {
		chart.Plot.Layers = append(chart.Plot.Layers, layer)
		chart.Legend = append(chart.Legend, page.Key{Label: label, Layer: layer})
	}
}

// scoreChart plots every program under the best so far.
func (e *evolution) scoreChart() []page.Block {
	const mostMarks, mostBestMarks = 300, 60
	s := plots.ScoresOf(e.start, func(p *lineage.Program) bool { return p.NewBest })
	newBests := charts.Layer{Shape: charts.Marks, Ink: kit.Ink(theme.Best), Glyph: '#', Points: s.Apart.Points}
	if len(newBests.Points) > mostBestMarks { // they would hide the line
		newBests.Shape = charts.Dots
	}
	if len(e.start.Programs) <= mostMarks {
		s.Programs.Shape = charts.Marks
		s.Abandoned.Shape = charts.Marks
	}
	s.Failures.Glyph = 'x'
	s.Resumes.Glyph = ':'

	chart := page.Chart{Title: e.report.Evolution.Score.Name(), XName: "iteration", Plot: charts.Plot{WholeX: true}}
	addLayer(&chart, "resumed", s.Resumes)
	addLayer(&chart, "left behind by a resume", s.Abandoned)
	addLayer(&chart, "program", s.Programs)
	addLayer(&chart, "failed evaluation", s.Failures)
	var leading []charts.Point
	for i, line := range s.BestSoFar {
		label := "best so far"
		if e.start.Number == 0 {
			label += " in start " + format.Count(s.Starts[i].Number)
		}
		addLayer(&chart, label, line)
		leading = append(leading, line.Points...)
	}
	addLayer(&chart, "new best", newBests)
	return withoutOutliers(chart, leading)
}
