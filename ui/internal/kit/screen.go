package kit

import (
	"slices"

	"evoscope/keymap"
	"evoscope/ui/internal/theme"
)

// Handler acts on the keys of some scopes.
type Handler interface {
	Scopes() []keymap.Scope
	// Do reports whether it took the action. It is also offered keymap.Back.
	Do(action keymap.Action) bool
}

// Hider is a Handler with actions that the footer should not offer just now.
type Hider interface {
	Hides(action keymap.Action) bool
}

// Pane is one box on a screen.
type Pane interface {
	Handler
	// Draw returns the pane's content for the size inside its border.
	Draw(width, height int, focused bool) Frame
}

// Clickable is a Pane that takes clicks, counted from the top left of its content. Its title is row -1.
type Clickable interface{ Click(x, y int) }

// Scrollable is a Pane that uses the wheel for something other than moving up and down.
type Scrollable interface{ Wheel(x, y int, down bool) }

// Remote returns a handler by which the keys of some scopes reach a pane without the focus.
func Remote(target Pane, scopes ...keymap.Scope) Handler { return remote{target, scopes} }

type remote struct {
	Pane
	scopes []keymap.Scope
}

func (r remote) Scopes() []keymap.Scope { return r.scopes }

func (r remote) Hides(action keymap.Action) bool {
	hider, ok := r.Pane.(Hider)
	return ok && hider.Hides(action)
}

// Rect is a pane's place, border included. A pane with no width is not shown.
type Rect struct{ X, Y, Width, Height int }

// Left divides a rectangle after so many columns.
func (r Rect) Left(width int) (left, rest Rect) {
	return Rect{r.X, r.Y, width, r.Height}, Rect{r.X + width, r.Y, r.Width - width, r.Height}
}

// Top divides a rectangle after so many rows.
func (r Rect) Top(height int) (top, rest Rect) {
	return Rect{r.X, r.Y, r.Width, height}, Rect{r.X, r.Y + height, r.Width, r.Height - height}
}

// Screen is some panes side by side, one of which has the focus.
type Screen struct {
	Name  string
	Panes []Pane
	// Layout tiles an area with the panes, in their order. It is nil for a single pane.
	Layout func(area Rect) []Rect
	// Below, unless it is 0, is the pane that a narrow terminal shows under the first, in place of all the others.
	Below int
	// Shared get the keys that the focused pane does not take.
	Shared []Handler

	focus    int
	enlarged bool
	lent     bool // it was enlarged for a text, and goes back with the focus
	places   []Rect
}

// Focused returns the pane that has the focus.
func (s *Screen) Focused() Pane { return s.Panes[s.focus] }

// Focus gives a pane the focus, if it is on this screen.
func (s *Screen) Focus(p Pane) {
	if i := slices.Index(s.Panes, p); i >= 0 {
		s.focus = i
	}
}

// Reveal gives the focus to the pane behind a remote handler, if it is out of sight.
func (s *Screen) Reveal(h Handler) {
	if r, ok := h.(remote); ok {
		if i := slices.Index(s.Panes, r.Pane); i >= 0 && i < len(s.places) && s.places[i].Width == 0 {
			s.focus = i
		}
	}
}

// GiveRoom enlarges the pane behind a handler, if it is too small to read a text in.
func (s *Screen) GiveRoom(h Handler) {
	const narrowest, lowest = 60, 14
	if r, ok := h.(remote); ok {
		h = r.Pane
	}
	i := slices.IndexFunc(s.Panes, func(p Pane) bool { return p == h })
	if i >= 0 && i < len(s.places) && !s.enlarged && (s.places[i].Width < narrowest || s.places[i].Height < lowest) {
		s.focus, s.enlarged, s.lent = i, len(s.Panes) > 1, true
	}
}

// Crowded reports whether the last frame had room for only one of several panes.
func (s *Screen) Crowded() bool {
	return !s.enlarged && slices.ContainsFunc(s.places, func(r Rect) bool { return r.Width == 0 })
}

// Handlers returns those that keys are offered to, in order.
func (s *Screen) Handlers() []Handler { return append([]Handler{s.Focused()}, s.Shared...) }

// Do handles the actions that concern panes, and reports whether it did anything.
func (s *Screen) Do(action keymap.Action) bool {
	if s.lent && (action == keymap.Back || action == keymap.NextPane || action == keymap.PreviousPane) {
		s.enlarged, s.lent = false, false
	}
	switch {
	case action == keymap.NextPane:
		s.focus = (s.focus + 1) % len(s.Panes)
	case action == keymap.PreviousPane:
		s.focus = (s.focus + len(s.Panes) - 1) % len(s.Panes)
	case action == keymap.Enlarge:
		s.enlarged, s.lent = !s.enlarged && len(s.Panes) > 1, false
	case action == keymap.Back && s.enlarged:
		s.enlarged = false
	case action == keymap.Back && s.focus > 0:
		s.focus = 0
	default:
		return false
	}
	return true
}

// Draw returns the panes at exactly a size, of at least one cell. A small screen shows one pane at a time.
func (s *Screen) Draw(t *theme.Theme, width, height int) string {
	const narrowest, lowest = 80, 18
	area := Rect{Width: width, Height: height}
	if s.Layout == nil || s.enlarged || width < narrowest || height < lowest {
		s.places = make([]Rect, len(s.Panes))
		s.places[s.focus] = area
	} else {
		s.places = s.Layout(area)
		s.stackIfNarrow(area)
	}
	var tiles []tile
	for i, place := range s.places {
		if place.Width > 0 && place.Height > 0 {
			tiles = append(tiles, tile{place, Box(t, s.Panes[i], place.Width, place.Height, i == s.focus)})
		}
	}
	return join(tiles)
}

// stackIfNarrow shows two panes at the whole width, since lines of code and reasons need it. The lower is the one with the focus, if any.
func (s *Screen) stackIfNarrow(area Rect) {
	const roomForColumns = 110
	if s.Below == 0 || area.Width >= roomForColumns || s.places[0] == area {
		return
	}
	clear(s.places)
	if s.focus == 0 {
		s.places[0], s.places[s.Below] = area.Top(area.Height * 11 / 20)
	} else {
		s.places[0], s.places[s.focus] = area.Top(area.Height * 3 / 10)
	}
}

// at returns the pane at a position, and the position within its content.
func (s *Screen) at(x, y int) (p Pane, innerX, innerY int) {
	for i, r := range s.places {
		if x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height {
			return s.Panes[i], x - r.X - margin, y - r.Y - 1
		}
	}
	return nil, 0, 0
}

// Click focuses the pane at a position, and passes the click on.
func (s *Screen) Click(x, y int) {
	p, x, y := s.at(x, y)
	s.Focus(p)
	if clickable, ok := p.(Clickable); ok {
		clickable.Click(x, y)
	}
}

// Wheel scrolls the pane at a position.
func (s *Screen) Wheel(x, y int, down bool) {
	p, x, y := s.at(x, y)
	switch scrollable, ok := p.(Scrollable); {
	case ok:
		scrollable.Wheel(x, y, down)
	case p != nil && down:
		p.Do(keymap.Down)
	case p != nil:
		p.Do(keymap.Up)
	}
}

// Clamp returns n, or the nearer limit; the lower one wins.
func Clamp(n, low, high int) int { return max(low, min(n, high)) }

// ListAndDetail is the layout of a list with what is selected in it at its right.
func ListAndDetail(area Rect) []Rect {
	list, detail := area.Left(Clamp(area.Width*42/100, 36, 76))
	return []Rect{list, detail}
}

// Lent reports whether a text has been given the whole screen.
func (s *Screen) Lent() bool { return s.lent && s.enlarged }
