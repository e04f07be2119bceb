// Package theme says what each colour means, and turns styled text into what a
// terminal understands. Each colour has one use, the palette suits colour-blind
// readers, and a glyph or word always says the same as the colour.
package theme

// Style is a meaning for the foreground, combined by | with at most one
// background and any attributes.
type Style uint16

// Foregrounds.
const (
	Plain  Style = iota
	Muted        // secondary text
	Faint        // borders, axes and guides
	Accent       // focus, keys and the selection
	Best         // new bests, and the path to the best
	Good         // a gain, an added line, a right answer
	Bad          // a failure, a removed line, a wrong answer
	Warn         // something to doubt
	Keyword
	Literal
	Number
	Comment
	heat
	series      = heat + heatLevels
	paleSeries  = series + seriesCount
	foregrounds = paleSeries + seriesCount

	heatLevels  = 6
	seriesCount = 8
)

// Backgrounds.
const (
	OnSelected Style = (iota + 1) << 6
	OnAdded
	OnRemoved
	OnAddedWord
	OnRemovedWord
	OnMatch
	OnUnfocused // the selection in a pane without the focus
)

// Attributes.
const (
	Bold Style = 1 << (iota + 9)
	Underline

	foregroundMask Style = 1<<6 - 1
	backgroundMask Style = 7 << 6
)

// Heat returns a level of a heat map, from 0.
func Heat(level int) Style { return heat + Style(level%heatLevels) }

// Series returns the colour of one of several lines.
func Series(index int) Style { return series + Style(index%seriesCount) }

// PaleSeries returns the colour of what lies behind that line.
func PaleSeries(index int) Style { return paleSeries + Style(index%seriesCount) }

// On returns the style on another background.
func (s Style) On(background Style) Style { return s&^backgroundMask | background }

// Under returns the style on a background, unless it has its own.
func (s Style) Under(background Style) Style {
	if s&backgroundMask != 0 {
		return s
	}
	return s | background
}

// In returns the style with another foreground.
func (s Style) In(foreground Style) Style { return s&^foregroundMask | foreground }
