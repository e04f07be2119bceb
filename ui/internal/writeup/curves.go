package writeup

import (
	"cmp"
	"slices"

	"evoscope/charts"
	"evoscope/model/curves"
	"evoscope/model/metricname"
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
	chart := plots.NewChart(lines, metric, "", plots.Find)
	return readable(page.Chart{Title: metric, XName: cmp.Or(chart.Across, stepName), Plot: chart.Plot(width, plots.Extent(lines, ""))})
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

// otherCurves names the metrics that vary, other than the headline and the counters. Those that only rise come last.
func otherCurves(lines []plots.Line, headline string) []string {
	var catalogue plots.Catalogue
	catalogue.Update(lines)
	var members []plots.Member
	for _, line := range lines {
		members = append(members, line.Members...)
	}
	var telling, rising []string
	for _, name := range catalogue.Names() {
		varies, falls := false, false
		for _, member := range members {
			if panel := catalogue.Find(member, name); panel != nil && panel.Shape == curves.Curve {
				stats := panel.Series.Stats()
				varies = varies || stats.Max.Value > stats.Min.Value
				falls = falls || stats.Falls
			}
		}
		switch {
		case name == headline || !varies || !falls && metricname.IsBookkeeping(name):
		case falls:
			telling = append(telling, name)
		default:
			rising = append(rising, name)
		}
	}
	return append(telling, rising...)
}

// gallery draws the other curves.
func (w *writer) gallery(lines []plots.Line, headline, stepName string) []page.Block {
	most := w.room.charts
	if w.Format == Markdown {
		most = 0
	}
	var gallery page.Gallery
	for _, name := range firstOf(w, otherCurves(lines, headline), most, "curve", "'evoscope plot --metric' draws any") {
		gallery = append(gallery, curveChart(lines, name, stepName, narrow))
	}
	if gallery == nil {
		return nil
	}
	return []page.Block{gallery}
}
