package writeup

import (
	"math"
	"slices"

	"evoscope/charts"
	"evoscope/model/metricname"
	"evoscope/model/series"
	"evoscope/ui/internal/page"
)

// readable keeps a curve from being a flat line: by a log scale if it spans orders of magnitude, or else by cutting its spikes.
func readable(chart page.Chart) page.Chart {
	const leastRatio = 5000 // the axis ends at whole decades, so the values span two or more
	onLog := chart.Plot
	onLog.LogY = true
	onLog.ClipOutliers = true
	if _, usual := onLog.Axes(1, 1); isPositive(chart.Plot) && usual.Max > leastRatio*usual.Min && metricname.LowerIsBetter(chart.Title) {
		chart.Plot = onLog
		chart.Title += " (log scale)"
		return chart
	}
	if view, flattened := usualRange(chart.Plot, lastPoints(chart.Plot)); flattened {
		chart.Plot.Y = view
		chart.Title += " (spikes are cut off)"
	}
	return chart
}

func isPositive(plot charts.Plot) bool {
	return !slices.ContainsFunc(plot.Layers, func(layer charts.Layer) bool {
		return layer.Shape == charts.Line && slices.ContainsFunc(layer.Points, func(p charts.Point) bool { return p.Y <= 0 })
	})
}

// lastPoints are where the lines end. That is a result, and no spike.
func lastPoints(plot charts.Plot) (points []charts.Point) {
	for _, layer := range plot.Layers {
		if last := len(layer.Points) - 1; last >= 0 && layer.Shape != charts.Rules && series.Finite(layer.Points[last].Y) {
			points = append(points, layer.Points[last])
		}
	}
	return points
}

// withoutOutliers keeps a few scores, such as penalties, from flattening a chart, and says so. The points given always fit.
func withoutOutliers(chart page.Chart, kept []charts.Point) []page.Block {
	view, flattened := usualRange(chart.Plot, kept)
	if !flattened {
		return []page.Block{chart}
	}
	chart.Plot.Y = view
	return []page.Block{chart, page.Note("Scores far beyond the others are drawn at the edge.")}
}

// usualRange holds all but the outliers, and the points to be kept. It also reports whether the outliers flatten the rest.
func usualRange(plot charts.Plot, kept []charts.Point) (view charts.Range, flattened bool) {
	// Below this share of the height, the usual values can no longer be told apart.
	const leastShare = 0.25
	_, whole := plot.Axes(1, 1)
	plot.ClipOutliers = true
	_, usual := plot.Axes(1, 1)
	view = usual.Range
	for _, point := range kept {
		view = charts.Range{Min: math.Min(view.Min, point.Y), Max: math.Max(view.Max, point.Y)}
	}
	return view, whole.Share(view.Max)-whole.Share(view.Min) < leastShare
}
