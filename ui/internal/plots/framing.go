package plots

import (
	"math"
	"path"
	"slices"
	"strings"

	"evoscope/charts"
	"evoscope/model/curves"
)

func otherStarts(m Member, name, axisName string) (tracks []track) {
	for _, start := range m.OtherStarts {
		axis, onAxis := start.Axis(axisName)
		if panel := start.Counterpart(name); panel != nil && onAxis {
			tracks = append(tracks, track{Panel: panel, axis: axis, log: start})
		}
	}
	return tracks
}

// OtherStarts returns how many other starts of a log are drawn behind it.
func (c Chart) OtherStarts() int { return len(c.pale) }

// recordedAxis returns the metric that every line's writer asked to have it drawn against, if they all can be; or "".
func (c Chart) recordedAxis() (name string) {
	for _, p := range c.parts {
		for _, t := range p.tracks {
			if t.Axis == "" || t.log == nil || t.Shape != curves.Curve || name != "" && t.Axis != name {
				return ""
			}
			if _, rises := t.log.Axis(t.Axis); !rises {
				return ""
			}
			name = t.Axis
		}
	}
	return name
}

// framed returns the chart as it is drawn, and its range of X, given the range that all charts share and the part of it in view.
// A curve that counts epochs among others that count batches gets its own range, until the user zooms.
func (c Chart) framed(whole, view charts.Range) (Chart, charts.Range) {
	fewTimes := 5.0                                     // less may only be a curve that is written seldom
	if strings.HasPrefix(path.Base(c.Name), "epoch_") { // as Keras calls them
		fewTimes = 1
	}
	if c.Across != "" {
		return c.across(view)
	}
	own := charts.Range{Min: math.Inf(1), Max: math.Inf(-1)}
	tracks := slices.Clone(c.pale)
	for _, p := range c.parts {
		tracks = append(tracks, p.tracks...)
	}
	for _, t := range tracks {
		if t.log == nil || !t.log.HasStepsByKey() {
			return c, view
		}
		from, to := t.axis.Extent(t.Series)
		own = charts.Range{Min: min(own.Min, from), Max: max(own.Max, to)}
	}
	if view == whole && own.Min < own.Max && fewTimes*(own.Max-view.Min) < view.Max-view.Min {
		return c, own
	}
	return c, view
}

// across puts the lines on the axis that was recorded for them, over a range of steps.
func (c Chart) across(steps charts.Range) (Chart, charts.Range) {
	view := charts.Range{Min: math.Inf(1), Max: math.Inf(-1)}
	parts := slices.Clone(c.parts)
	for i := range parts {
		parts[i].tracks = slices.Clone(parts[i].tracks)
		for j := range parts[i].tracks {
			t := &parts[i].tracks[j]
			t.axis, _ = t.log.Axis(c.Across) // recordedAxis has tried it
			from, to := t.axis.Extent(t.Series)
			if x := t.axis.X(steps.Min); x > from {
				from = x
			}
			if x := t.axis.X(steps.Max); x < to {
				to = x
			}
			if from <= to {
				view = charts.Range{Min: min(view.Min, from), Max: max(view.Max, to)}
			}
		}
	}
	if view.Min > view.Max {
		return c, steps
	}
	if view.Min == view.Max {
		view = charts.Range{Min: view.Min - 1, Max: view.Max + 1}
	}
	c.parts = parts
	return c, view
}

// placeAcross moves a reading to where it is drawn.
func (c Chart) placeAcross(r *Reading, t track) {
	if c.Across != "" {
		axis, _ := t.log.Axis(c.Across) // recordedAxis has tried it
		r.X = axis.X(r.Step)
	}
}
