package writeup

import (
	"math"

	"evoscope/charts"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/theme"
)

func pointOf(p *lineage.Program) charts.Point { return charts.Point{X: float64(p.Place()), Y: p.Score} }

// addLayer puts a layer on top of a chart, and in its legend, unless it is empty.
func addLayer(chart *page.Chart, label string, layer charts.Layer) {
	if len(layer.Points) > 0 {
		chart.Plot.Layers = append(chart.Plot.Layers, layer)
		chart.Legend = append(chart.Legend, page.Key{Label: label, Layer: layer})
	}
}

// scoreChart plots every program under the best so far. Failures have a row of their own, or their zeros would flatten the rest.
func (e *evolution) scoreChart() []page.Block {
	const mostMarks, mostBestMarks = 300, 60
	programs := charts.Layer{Shape: charts.Dots, Ink: kit.Ink(theme.Accent), Glyph: 'o', Backdrop: true}
	abandoned := charts.Layer{Shape: charts.Dots, Ink: kit.Ink(theme.Faint), Glyph: '.', Backdrop: true}
	failures := charts.Layer{Shape: charts.Floor, Ink: kit.Ink(theme.Bad), Glyph: 'x'}
	newBests := charts.Layer{Shape: charts.Marks, Ink: kit.Ink(theme.Best), Glyph: '#'}
	resumes := charts.Layer{Shape: charts.Rules, Ink: kit.Ink(theme.Warn), Glyph: ':', Backdrop: true}
	for _, p := range e.start.Programs {
		switch {
		case p.Migrant, p.Stub() && !p.Seed(): // neither was made at an iteration that is known
		case p.Failed():
			failures.Points = append(failures.Points, pointOf(p))
		case p.Abandoned:
			abandoned.Points = append(abandoned.Points, pointOf(p))
		case p.NewBest:
			newBests.Points = append(newBests.Points, pointOf(p))
		default:
			programs.Points = append(programs.Points, pointOf(p))
		}
	}
	if len(e.start.Programs) <= mostMarks {
		programs.Shape = charts.Marks
		abandoned.Shape = charts.Marks
	}
	if len(newBests.Points) > mostBestMarks { // they would hide the line
		newBests.Shape = charts.Dots
	}
	for _, iteration := range e.start.Resumes() {
		resumes.Points = append(resumes.Points, charts.Point{X: float64(iteration)})
	}

	chart := page.Chart{Title: e.report.Evolution.Score.Name(), XName: "iteration", Plot: charts.Plot{WholeX: true}}
	addLayer(&chart, "resumed", resumes)
	addLayer(&chart, "left behind by a resume", abandoned)
	addLayer(&chart, "program", programs)
	addLayer(&chart, "failed evaluation", failures)
	leading := e.addBestSoFar(&chart)
	addLayer(&chart, "new best", newBests)
	return withoutOutliers(chart, leading)
}

// addBestSoFar adds a line for each start shown, and returns their points.
func (e *evolution) addBestSoFar(chart *page.Chart) (all []charts.Point) {
	starts := []*lineage.Start{e.start}
	if e.start.Number == 0 {
		starts = e.run.Lineage.Starts
	}
	for i, start := range starts {
		label := "best so far"
		line := charts.Layer{Shape: charts.Steps, Ink: kit.Ink(theme.Best), Glyph: '*'}
		if len(starts) > 1 {
			label += " in start " + format.Count(start.Number)
			line.Ink = kit.Ink(theme.Series(i))
		}
		for _, p := range start.BestSoFar(lineage.Unknown) {
			line.Points = append(line.Points, charts.Point{X: p.Step, Y: p.Value})
		}
		addLayer(chart, label, line)
		all = append(all, line.Points...)
	}
	return all
}

// withoutOutliers keeps a few scores, such as penalties, from flattening a chart, and says so. The points given always fit.
func withoutOutliers(chart page.Chart, kept []charts.Point) []page.Block {
	// Below this share of the height, the usual scores can no longer be told apart.
	const leastShare = 0.25
	_, whole := chart.Plot.Axes(1, 1)
	clipped := chart.Plot
	clipped.ClipOutliers = true
	_, usual := clipped.Axes(1, 1)
	view := usual.Range
	for _, point := range kept {
		view = charts.Range{Min: math.Min(view.Min, point.Y), Max: math.Max(view.Max, point.Y)}
	}
	if !(whole.Share(view.Max)-whole.Share(view.Min) < leastShare) {
		return []page.Block{chart}
	}
	chart.Plot.Y = view
	return []page.Block{chart, page.Note("Scores far beyond the others are drawn at the edge.")}
}
