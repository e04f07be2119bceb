// Package charts turns numbers into text: lines, scatters, bands, histograms,
// sparklines and heat maps. It knows nothing of runs and emits no escape codes.
// A chart is rows of spans, each tagged with an [Ink] that the caller maps to a
// colour. Any size and any floats are accepted; axes are dropped when they do
// not fit.
//
// ntcharts supplies the canvas, axes, braille, lines, bars and sparklines, and is
// given only finite, clipped and bucketed points. Its ready-made charts are not
// used: the line chart is slow on raw points (BenchmarkLineChart) and has neither
// round ticks nor a logarithmic scale, and the heat map is blank without colour
// (TestWhatNtchartsLacks).
package charts
