package writeup

import (
	"slices"

	"evoscope/charts"
	"evoscope/model/curves"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/theme"
)

// The widths to which curves are reduced, in pairs of points.
const (
	wide   = 200
	narrow = 60
)

// curveChart draws one metric of some lines, as the screen does.
func curveChart(lines []plots.Line, metric, stepName string, width int) page.Chart {
	plot := plots.NewChart(lines, metric, "", plots.Find).Plot(width, plots.Extent(lines, ""))
	return page.Chart{Title: metric, XName: stepName, Plot: plot}
}

// withLegend names the lines that have a metric.
func withLegend(chart page.Chart, lines []plots.Line, metric string) page.Chart {
	for _, line := range lines {
		if slices.ContainsFunc(line.Members, func(m plots.Member) bool { return plots.Find(m, metric) != nil }) {
			sample := charts.Layer{Ink: kit.Ink(theme.Series(line.Colour)), Glyph: line.Glyph()}
			chart.Legend = append(chart.Legend, page.Key{Label: cell(line.Label).String(), Layer: sample})
		}
	}
	return chart
}

func hasBand(chart page.Chart) bool {
	return slices.ContainsFunc(chart.Plot.Layers, func(l charts.Layer) bool { return l.Shape == charts.Band && len(l.Points) > 0 })
}

// gallery draws the metrics other than the headline.
func (w *writer) gallery(lines []plots.Line, headline, stepName string) []page.Block {
	var catalogue plots.Catalogue
	catalogue.Update(lines)
	isCurve := func(name string) bool {
		for _, line := range lines {
			for _, member := range line.Members {
				if panel := catalogue.Find(member, name); panel != nil && panel.Shape == curves.Curve && panel.Series.Stats().Count > 1 {
					return true
				}
			}
		}
		return false
	}
	names := slices.DeleteFunc(slices.Clone(catalogue.Names()), func(name string) bool { return name == headline || !isCurve(name) })
	most := w.room.charts
	if w.Format == Markdown {
		most = 0
	}
	var gallery page.Gallery
	for _, name := range firstOf(w, names, most, "curve", "'evoscope plot --metric' draws any") {
		gallery = append(gallery, curveChart(lines, name, stepName, narrow))
	}
	if gallery == nil {
		return nil
	}
	return []page.Block{gallery}
}
