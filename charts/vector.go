package charts

// Axis is a linear scale for a drawing that is not made of cells, such as one in SVG.
type Axis struct {
	Range
	Ticks []Tick
}

// Tick is a round value on an Axis.
type Tick struct {
	Value float64
	Label string
}

// Share says how far along the axis a value lies. It is from 0 to 1 if the value is in range.
func (a Axis) Share(value float64) float64 { return (value/2 - a.Min/2) / a.halfSpan() }

// Axes fits linear axes to the plot, and cuts each into no more than so many parts.
// The plot's size in cells plays no part.
func (p Plot) Axes(xParts, yParts int) (x, y Axis) {
	p.LogX = false
	p.LogY = false
	xData := p.X.resolve(allFloats, p.fitX)
	x.Range = xData.widened()
	if !xData.empty() {
		x.Ticks = roundTicks(x.Range, xParts, ticker{whole: p.WholeX})
	}
	yData := p.Y.resolve(allFloats, func() Range { return p.fitY(x.Range) })
	y.Range = yData.widened().padded()
	if !yData.empty() {
		y.Ticks = roundTicks(y.Range, yParts, ticker{vertical: true})
	}
	return x, y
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
