package theme

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// shades gives a colour for dark and light terminals of 256 colours, and one of
// the basic 16 for those that have no more; "" is the terminal's own.
type shades struct{ dark, light, basic string }

var palette = [foregrounds]shades{
	Muted: {"246", "242", ""}, Faint: {"240", "249", "8"}, Accent: {"75", "26", "12"},
	Best: {"221", "130", "11"}, Good: {"79", "29", "6"}, Bad: {"210", "160", "9"}, Warn: {"176", "127", "13"},
	Keyword: {"147", "55", "5"}, Literal: {"151", "22", "2"}, Number: {"180", "94", "3"}, Comment: {"245", "244", "8"},

	heat: {"60", "146", "4"}, {"67", "110", "12"}, {"73", "73", "6"}, {"114", "71", "2"}, {"185", "136", "3"}, {"221", "130", "11"},

	series: {"75", "26", "12"}, {"215", "166", "3"}, {"79", "29", "6"}, {"176", "127", "13"},
	{"228", "100", "11"}, {"204", "161", "9"}, {"159", "31", "14"}, {"252", "238", "7"},

	paleSeries: {"24", "153", "8"}, {"94", "223", "8"}, {"23", "151", "8"}, {"96", "219", "8"},
	{"58", "187", "8"}, {"89", "218", "8"}, {"66", "152", "8"}, {"241", "251", "8"},
}

var backgrounds = map[Style]shades{
	OnSelected: {"#2f3e55", "#d3e2f7", ""}, OnUnfocused: {"#2c2e31", "#e9e9e9", ""},
	OnAdded: {"#16302c", "#dff3ec", ""}, OnRemoved: {"#3a2226", "#fbe5e5", ""},
	OnAddedWord: {"#1f5a4c", "#a9e2cd", ""}, OnRemovedWord: {"#74343c", "#f5b9b9", ""},
	OnMatch: {"#6b5a12", "#ffe680", ""},
}

// backgrounds256 replaces them on terminals of 256 colours, where the nearest would be too loud.
var backgrounds256 = map[Style]shades{
	OnSelected: {"238", "189", ""}, OnUnfocused: {"236", "254", ""},
	OnAddedWord: {"23", "158", ""}, OnRemovedWord: {"52", "224", ""}, OnMatch: {"58", "228", ""},
}

// Theme renders styles for one terminal. It is for one goroutine.
type Theme struct {
	// ASCII keeps to ASCII for lines, marks and charts.
	ASCII bool

	profile  termenv.Profile
	renderer *lipgloss.Renderer
	styles   map[Style]*lipgloss.Style
	rendered map[piece]string
}

// piece is a text in a style or, if it has a width, between borders of that colour.
type piece struct {
	text  string
	style Style
	width int
}

// New returns a theme for a terminal's colours. termenv.Ascii means none.
func New(profile termenv.Profile, ascii bool) *Theme {
	t := &Theme{
		ASCII: ascii, profile: profile, renderer: lipgloss.NewRenderer(io.Discard),
		styles: map[Style]*lipgloss.Style{}, rendered: map[piece]string{},
	}
	// Without colour there are still bold and reverse, which the Ascii profile would drop.
	t.renderer.SetColorProfile(min(profile, termenv.ANSI))
	t.renderer.SetHasDarkBackground(true)
	return t
}

// SetLight switches between the palettes for light and dark backgrounds.
func (t *Theme) SetLight(light bool) {
	t.renderer.SetHasDarkBackground(!light)
	clear(t.styles)
	clear(t.rendered)
}

// Coloured reports whether the terminal shows colour.
func (t *Theme) Coloured() bool { return t.profile != termenv.Ascii }

func (t *Theme) pick(s shades) lipgloss.TerminalColor {
	if !t.Coloured() {
		return lipgloss.NoColor{}
	}
	return lipgloss.CompleteAdaptiveColor{
		Dark:  lipgloss.CompleteColor{TrueColor: s.dark, ANSI256: s.dark, ANSI: s.basic},
		Light: lipgloss.CompleteColor{TrueColor: s.light, ANSI256: s.light, ANSI: s.basic},
	}
}

// Lipgloss returns how a style is drawn on this terminal.
func (t *Theme) Lipgloss(s Style) lipgloss.Style {
	if t.styles[s] == nil {
		t.styles[s] = new(t.style(s))
	}
	return *t.styles[s]
}

// Sides returns the style that puts a border in a colour to the left and right of some lines.
func (t *Theme) Sides(colour Style) lipgloss.Style {
	border := lipgloss.RoundedBorder()
	if t.ASCII {
		border = lipgloss.ASCIIBorder()
	}
	return t.renderer.NewStyle().Border(border, false, true).BorderForeground(t.pick(palette[colour]))
}

// Render returns a text in a style.
func (t *Theme) Render(s Style, text string) string { return t.render(piece{text: text, style: s}) }

// Bordered returns a rendered line, padded to a width, between the Sides of a colour.
func (t *Theme) Bordered(colour Style, line string, width int) string {
	return t.render(piece{text: line, style: colour, width: width})
}

// render remembers what Lip Gloss gave, since a frame has thousands of pieces and most were in the frame before.
func (t *Theme) render(p piece) string {
	const mostPieces = 4096
	if known, ok := t.rendered[p]; ok {
		return known
	}
	if len(t.rendered) >= mostPieces {
		clear(t.rendered)
	}
	if p.width == 0 {
		t.rendered[p] = t.Lipgloss(p.style).Render(p.text)
	} else {
		t.rendered[p] = t.Sides(p.style).Render(t.renderer.PlaceHorizontal(p.width, lipgloss.Left, p.text))
	}
	return t.rendered[p]
}

func (t *Theme) style(s Style) lipgloss.Style {
	foreground, background := s&foregroundMask, s&backgroundMask
	style := t.renderer.NewStyle().Inline(true).Bold(s&Bold != 0).Underline(s&Underline != 0)
	fewColours := t.profile >= termenv.ANSI
	switch {
	case fewColours && (background == OnSelected || background == OnMatch):
		return style.Reverse(true)
	case fewColours && (background == OnAddedWord || background == OnRemovedWord):
		style = style.Underline(true)
	case t.profile == termenv.TrueColor:
		style = style.Background(t.pick(backgrounds[background]))
	default:
		style = style.Background(t.pick(backgrounds256[background]))
	}
	if foreground == Faint && background == OnSelected {
		foreground = Muted // or it would vanish
	}
	if foreground == Comment && (background == OnAddedWord || background == OnRemovedWord) {
		foreground = Plain // grey is lost on these
	}
	return style.Foreground(t.pick(palette[foreground])).Faint(!t.Coloured() && foreground == Faint)
}
