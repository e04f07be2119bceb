// Package charts turns numbers into text: lines, scatters, bands, histograms,
// sparklines and heat maps. It knows nothing of runs and emits no escape codes.
// A chart is rows of spans, each tagged with an [Ink] that the caller maps to a
// colour. Any size and any floats are accepted; axes are dropped when they do
// not fit.
//
// Braille patterns, blocks and axis lines come from ntcharts. Clipping, ticks
// and row assembly are done here, because of what ntcharts v0.4.0 was measured
// to do: DrawBrailleLine takes 122 ms per 1,000 segments and allocates without
// bound on a NaN or a far outlier, View takes 3 ms, the line chart panics when
// its labels do not fit, and the heat map is blank without colour. Dots are
// kept as a byte per cell: a layer of a 200x45 plot takes 7 µs that way, and
// 320 µs and 547 allocations on its dot grid (see BenchmarkDotGrid).
package charts
