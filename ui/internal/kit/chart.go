package kit

import (
	"github.com/charmbracelet/bubbles/progress"
	"github.com/muesli/termenv"

	"evoscope/charts"
	"evoscope/keymap"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Ink returns the ink in which a chart draws a foreground style.
func Ink(style theme.Style) charts.Ink { return charts.InkUser + charts.Ink(style) }

func styleOf(ink charts.Ink) theme.Style {
	switch {
	case ink >= charts.InkUser:
		return theme.Style(ink - charts.InkUser)
	case ink >= charts.InkHeat:
		return theme.Heat(int(ink - charts.InkHeat))
	}
	return [...]theme.Style{
		charts.InkAxis: theme.Faint, charts.InkLabel: theme.Muted, charts.InkCursor: theme.Faint, charts.InkSelected: theme.Accent | theme.Bold,
	}[ink]
}

// Chart returns a chart's rows as lines.
func Chart(rows []charts.Row) []text.Line {
	lines := make([]text.Line, len(rows))
	for y, row := range rows {
		lines[y] = make(text.Line, len(row))
		for i, span := range row {
			lines[y][i] = text.Span{Text: span.Text, Style: styleOf(span.Ink)}
		}
	}
	return lines
}

// Bar draws a share from 0 to 1 in a width. Any share above 0 is visible.
func Bar(share float64, width int, style theme.Style) text.Line {
	if share > 0 {
		share = max(share, 1/float64(width))
	} else {
		share = 0 // it may be NaN
	}
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', ' '),
		progress.WithSolidFill(""), progress.WithColorProfile(termenv.Ascii))
	return text.New(style, bar.ViewAs(share))
}

// Axes are the choices that any chart over steps offers. The zero value shows everything, linearly.
type Axes struct {
	// X is the zero Range unless zoomed in.
	X charts.Range
	// Y is the zero Range unless the user has set it. An end left open is infinite.
	Y                charts.Range
	Log, LogX, Clips bool
}

// Do handles the actions of keymap.Axes, given the whole extent of the data and the cursor's position.
func (a *Axes) Do(action keymap.Action, whole charts.Range, cursor float64) bool {
	span := a.X.Max - a.X.Min
	switch action {
	case keymap.ZoomIn:
		a.Zoom(0.5, whole, cursor)
	case keymap.ZoomOut:
		a.Zoom(2, whole, cursor)
	case keymap.PanLeft:
		a.show(a.X.Min-span/4, span, whole)
	case keymap.PanRight:
		a.show(a.X.Min+span/4, span, whole)
	case keymap.Reset:
		a.X, a.Y = charts.Range{}, charts.Range{}
	case keymap.LogX:
		a.LogX = !a.LogX
	case keymap.LogScale:
		a.Log = !a.Log
	case keymap.Clip:
		a.Clips = !a.Clips
	default:
		return false
	}
	return true
}

// View returns the range shown.
func (a *Axes) View(whole charts.Range) charts.Range {
	if a.X == (charts.Range{}) {
		return whole
	}
	return a.X
}

// Zoom scales the range shown around a position.
func (a *Axes) Zoom(factor float64, whole charts.Range, around float64) {
	const deepest = 1e-8
	view := a.View(whole)
	if !(around >= view.Min && around <= view.Max) {
		around = view.Min/2 + view.Max/2
	}
	if span := (view.Max - view.Min) * factor; span > (whole.Max-whole.Min)*deepest {
		a.show(around-(around-view.Min)*factor, span, whole)
	}
}

// Reveal pans so that a position is in view.
func (a *Axes) Reveal(x float64, whole charts.Range) {
	if span := a.X.Max - a.X.Min; span > 0 && (x < a.X.Min || x > a.X.Max) {
		a.show(x-span/2, span, whole)
	}
}

func (a *Axes) show(from, span float64, whole charts.Range) {
	if !(span > 0 && span < whole.Max-whole.Min) {
		a.X = charts.Range{}
		return
	}
	from = max(whole.Min, min(from, whole.Max-span))
	a.X = charts.Range{Min: from, Max: min(from+span, whole.Max)}
}

// Notes names the choices that differ from the usual.
func (a *Axes) Notes() (notes []string) {
	if a.X != (charts.Range{}) {
		notes = append(notes, "zoomed")
	}
	if a.Log {
		notes = append(notes, "log")
	}
	if a.LogX {
		notes = append(notes, "log X")
	}
	if a.Y != (charts.Range{}) {
		notes = append(notes, "Y "+writeRange(a.Y))
	}
	if a.Clips {
		notes = append(notes, "outliers clipped")
	}
	return notes
}

// Wheel zooms by one notch around a position.
func (a *Axes) Wheel(down bool, whole charts.Range, around float64) {
	factor := 0.8
	if down {
		factor = 1 / factor
	}
	a.Zoom(factor, whole, around)
}
