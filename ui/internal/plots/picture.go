package plots

import (
	"math"
	"slices"
	"time"

	"evoscope/charts"
	"evoscope/model/curves"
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
	return sources
}

// viewOf returns the range of X to draw. Each TensorBoard tag has steps of its own, so one
// that counts epochs among others that count batches gets its own range, until the user zooms.
func (p *Pane) viewOf(c Chart) charts.Range {
	const fewTimes = 5
	view := p.look.View(p.whole)
	own := charts.Range{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, part := range c.parts {
		for _, t := range part.tracks {
			if t.log == nil || t.log.Repeats != curves.ResumedByKey {
				return view
			}
			from, to := t.axis.Extent(t.Series)
			own = charts.Range{Min: min(own.Min, from), Max: max(own.Max, to)}
		}
	}
	if view == p.whole && own.Min < own.Max && fewTimes*(own.Max-view.Min) < view.Max-view.Min {
		return own
	}
	return view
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
		last.drawing, last.framing, last.sources, stale = c.begin(width, height, p.viewOf(c), now.look), now, sources, false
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
