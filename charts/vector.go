package charts

import "math"

// Axis is a scale for a drawing that is not made of cells, such as one in SVG.
type Axis struct {
	Range
	Log   bool
	Ticks []Tick
}

// Tick is a round value on an Axis.
type Tick struct {
	Value float64
	Label string
}

// Share says how far along the axis a value lies. It is from 0 to 1 if the value is in range.
func (a Axis) Share(value float64) float64 {
	if a.Log {
		return (log10(max(value, a.Min)) - log10(a.Min)) / (log10(a.Max) - log10(a.Min))
	}
	return (value/2 - a.Min/2) / a.halfSpan()
}

// Axes fits axes to the plot, and cuts each into no more than so many parts.
// The plot's size in cells plays no part, and X is always linear.
func (p Plot) Axes(xParts, yParts int) (x, y Axis) {
	p.LogX = false
	xData := p.X.resolve(allFloats, p.fitX)
	x.Range = xData.widened()
	if !xData.empty() {
		x.Ticks = roundTicks(x.Range, xParts, ticker{whole: p.WholeX})
	}
	yData := p.Y.resolve(p.domainY(), func() Range { return p.fitY(x.Range) })
	if p.LogY && !yData.empty() {
		return x, logAxis(yData.widenedLog(), yParts)
	}
	y.Range = yData.widened().padded()
	if !yData.empty() {
		y.Ticks = roundTicks(y.Range, yParts, ticker{vertical: true})
	}
	return x, y
}

// logAxis reaches from one whole decade to another.
func logAxis(r Range, parts int) Axis {
	low, high := math.Floor(log10(r.Min)), math.Ceil(log10(r.Max))
	axis := Axis{Range: Range{math.Pow(10, low), positiveFloats.clamp(math.Pow(10, high))}, Log: true}
	stride := int(math.Ceil((high - low) / float64(parts)))
	for exp := int(low); exp <= int(high); exp += stride {
		value := decimal{1, exp}
		axis.Ticks = append(axis.Ticks, Tick{value.float(), logLabel(value, Range{low, high})})
	}
	return axis
}

// padded keeps the extremes off the frame.
func (r Range) padded() Range {
	pad := r.halfSpan() / 10
	return Range{allFloats.clamp(r.Min - pad), allFloats.clamp(r.Max + pad)}
}

// roundTicks takes the finest round step that gives no more than so many parts.
func roundTicks(r Range, parts int, t ticker) []Tick {
	steps := roundSteps(nil, r, parts, t.whole)
	if len(steps) == 0 {
		return nil
	}
	t.scale = newScale(r, false, parts+2, 1)
	first, _ := multiples(r, steps[0].float())
	var ticks []Tick
	for i, k := range t.ticksEvery(steps[0]) {
		ticks = append(ticks, Tick{steps[0].size.times(first + int64(i)).float(), k.label})
	}
	return ticks
}
