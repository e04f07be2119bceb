package plots

// Show enlarges the chart of a metric.
func (p *Pane) Show(metric string) {
	p.filter = ""
	p.selected = metric
	p.enlarged = true
}
