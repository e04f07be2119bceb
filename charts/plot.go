package charts

// Shape is the way that a layer's points are drawn.
type Shape uint8

// The shapes. All but Dots and Marks need their points sorted by X, and have a
// gap at a point that is not finite.
const (
	Line  Shape = iota // points joined by straight lines; a lone point is a dot
	Steps              // each value held until the next point
	Dots               // a dot at each point
	Band               // a light stipple between Points and Upper, which share their Xs
	Marks              // a whole-cell Glyph at each point
)

// Layer is one series of a plot.
type Layer struct {
	Shape         Shape
	Points, Upper []Point
	Ink           Ink
	// Glyph is the character of Marks and, in an ASCII plot, of every shape.
	// One is chosen if it is unset or cannot be shown in one cell.
	Glyph rune
	// Backdrop leaves the layer out of cells that a later layer, or any layer
	// that is not a backdrop, draws in, so that it never thickens a line.
	Backdrop bool
}

// Plot describes a chart of layers over shared axes.
type Plot struct {
	Width, Height int     // the whole size, with axes and labels
	X, Y          Range   // an automatic Y fits only what lies within X
	LogY          bool    // values <= 0 are gaps
	ClipOutliers  bool    // an automatic Y ignores outliers; points beyond Y are pinned to its edge
	WholeX        bool    // X ticks are integers
	DurationX     bool    // X is in seconds, with ticks such as 30s, 5m, 2h, 3d
	ASCII         bool    // use only ASCII characters
	Layers        []Layer // later ones on top
}

// Draw renders the plot. The picture keeps no reference to the layers.
func (p Plot) Draw() *Picture {
	g := newGrid(p.Width, p.Height)
	f := newFrame(g)

	xData := p.X.resolve(allFloats, p.fitX)
	x := xData.widened()
	if p.WholeX && !xData.empty() && xData.flat() {
		x = x.including(xData.Min - 1).including(xData.Min + 1)
	}
	yData := p.Y.resolve(p.domainY(), func() Range { return p.fitY(x) })
	y := yData.widened()
	if p.LogY {
		y = yData.widenedLog()
	} else if p.Y == (Range{}) && y == yData {
		y = alignedToRows(y, f.rows)
	}

	// An axis with nothing to fit has no labels, rather than invented ones.
	yAxis := ticker{scale: newScale(y, p.LogY, f.rows, dotsDown), vertical: true}
	if yData.empty() {
		f.addYAxis(nil)
	} else {
		f.addYAxis(yAxis.ticks())
	}
	xAxis := ticker{
		scale: newScale(x, false, f.columns, dotsAcross),
		whole: p.WholeX, duration: p.DurationX, overhang: f.left,
	}
	if f.hasXAxis && !xData.empty() {
		f.xTicks = xAxis.ticks()
	}
	f.draw(g)

	c := painter{grid: g, left: f.left, x: xAxis.scale, y: yAxis.scale, pin: p.ClipOutliers, ascii: p.ASCII}
	c.paint(p.Layers)
	return &Picture{
		X: x, Y: y, Hidden: c.hidden, Clipped: c.clipped,
		rows: inASCII(g.rows(), p.ASCII), left: f.left, x: c.x, y: c.y, ascii: p.ASCII,
	}
}
