package plots

import "slices"

// metrics returns those drawn on a metric's chart, itself first.
func (p *Pane) metrics(name string) []string { return append([]string{name}, p.added[name]...) }

func (p *Pane) chart(name string) Chart {
	var metrics []Chart
	for _, metric := range p.metrics(name) {
		metrics = append(metrics, NewChart(p.Lines, metric, p.axisName, p.catalogue.Find))
	}
	return Overlay(metrics)
}

// mostLines returns how many lines the fullest chart may have.
func (p *Pane) mostLines() int {
	most := 0
	for _, added := range p.added {
		most = max(most, len(added))
	}
	return len(p.Lines) * (1 + most)
}

func (p *Pane) lookOf(name string) Look {
	look := p.look
	look.Y = p.ranges[name]
	return look
}

// pickAddition has the user choose a metric to add to the selected chart, or to take off it.
func (p *Pane) pickAddition() {
	selected := p.current()
	if selected.Empty() || !selected.Drawable() {
		p.env.Tell("only a curve can take another metric")
		return
	}
	added := p.added[selected.Name]
	var names, options []string
	for _, name := range added {
		names = append(names, name)
		options = append(options, name+" (take off)")
	}
	for _, name := range p.catalogue.Names() {
		if name != selected.Name && !slices.Contains(added, name) && NewChart(p.Lines, name, "", p.catalogue.Find).Drawable() {
			names = append(names, name)
			options = append(options, name)
		}
	}
	p.env.Pick("Draw with "+selected.Name, options, 0, func(i int) {
		if i < len(added) {
			p.added[selected.Name] = slices.Delete(added, i, i+1)
		} else {
			p.added[selected.Name] = append(added, names[i])
		}
	})
}
