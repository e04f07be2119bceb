package plots

import (
	"slices"
	"time"

	"evoscope/charts"
	"evoscope/model/series"
)

// picture is the last finished drawing of a chart, and the one under way.
type picture struct {
	*charts.Picture
	drawing *drawing
	// framing and sources are those of the drawing last begun.
	framing framing
	sources []stamp
}

type framing struct {
	width, height int
	look          Look
	axis          string
}

type stamp struct {
	series  *series.Series
	version uint64
	colour  int
	view    charts.Range
}

func (p *Pane) sources(c Chart) (sources []stamp) {
	for _, part := range c.parts {
		for _, t := range part.tracks {
			version := t.Series.Version()
			if t.Low != nil {
				version += t.Low.Version() + t.High.Version()
			}
			if p.axisName != "" && t.log != nil {
				version += uint64(t.log.Writes()) // the axis may have been corrected
			}
			sources = append(sources, stamp{t.Series, version, part.Colour, p.whole})
		}
	}
	for _, t := range c.pale {
		sources = append(sources, stamp{series: t.Series, version: t.Series.Version()})
	}
	return sources
}

// draw returns a chart's picture, drawing it again only if something has changed. Past
// the deadline it makes do with the last one, if any, and asks for another frame.
func (p *Pane) draw(c Chart, width, height int, deadline time.Time) *charts.Picture {
	const remembered = 64
	now, sources := framing{width, height, p.lookOf(c.Name), p.axisName}, p.sources(c)
	last := p.pictures[c.Name]
	if last == nil || last.framing.width != width || last.framing.height != height {
		if len(p.pictures) > remembered {
			clear(p.pictures)
		}
		last = new(picture)
		p.pictures[c.Name] = last
	}
	// New data does not restart a drawing, or under a steady stream none would finish.
	stale := !slices.Equal(last.sources, sources)
	if last.framing != now || stale && last.drawing == nil {
		framed, view := c.framed(p.whole, p.look.View(p.whole))
		last.drawing, last.framing, last.sources, stale = framed.begin(width, height, view, now.look), now, sources, false
	}
	if last.drawing != nil {
		if done := last.drawing.advance(func() bool { return time.Now().Before(deadline) }); done != nil {
			last.Picture, last.drawing = done, nil
		}
	}
	if last.drawing != nil || stale {
		p.env.Tasks.Wake()
	}
	return last.Picture
}
