package plots

import "evoscope/charts"

// Plot returns the chart's layers, reduced to twice as many columns as a width, for a drawing that is not made of cells.
func (c Chart) Plot(width int, view charts.Range) charts.Plot {
	c, view = c.framed(view, view)
	d := c.begin(width, 0, view, Look{})
	for _, p := range d.left {
		d.add(p)
	}
	d.plot.Layers = append(d.plot.Layers, d.front...)
	return d.plot
}
