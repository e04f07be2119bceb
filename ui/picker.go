package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"evoscope/keymap"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// picker is a list to choose from, over the screen. Typing narrows it.
type picker struct {
	title   string
	options []string
	chosen  func(int)
	field
	shown  []int // indexes of the options that match
	list   kit.List
	widest int
	place  kit.Rect
}

func newPicker(title string, options []string, current int, chosen func(int)) *picker {
	p := &picker{title: title, options: options, chosen: chosen, field: newField(""), widest: text.Width(title) + 2}
	for _, option := range options {
		p.widest = max(p.widest, text.Width(option))
	}
	p.narrow()
	p.list.Place(current, len(p.shown), false)
	return p
}

func (p *picker) narrow() {
	typed := strings.ToLower(p.input.Value())
	p.shown = p.shown[:0]
	for i, option := range p.options {
		if strings.Contains(strings.ToLower(option), typed) {
			p.shown = append(p.shown, i)
		}
	}
	begins := func(i int) bool { return strings.HasPrefix(strings.ToLower(p.options[i]), typed) }
	p.shown = slices.Concat(slices.DeleteFunc(slices.Clone(p.shown), func(i int) bool { return !begins(i) }), slices.DeleteFunc(p.shown, begins))
	if len(p.shown) == 0 {
		for _, match := range fuzzy.Find(typed, p.options) {
			p.shown = append(p.shown, match.Index)
		}
	}
	p.list = kit.List{}
	p.list.Place(0, len(p.shown), false)
}

func (a *app) pick(msg tea.KeyMsg) {
	p := a.picker
	// Until something is typed, j and k move, as they do everywhere else.
	action, _ := a.env.Keys.Lookup(keymap.Moving, nameOf(msg))
	typing := msg.Type == tea.KeyRunes && (p.input.Value() != "" || action != keymap.Down && action != keymap.Up)
	switch {
	case msg.Type == tea.KeyEscape:
		a.picker = nil
	case msg.Type == tea.KeyEnter:
		a.finishPicking()
	case typing || !p.Do(action):
		before := p.input.Value()
		if p.edit(msg); p.input.Value() != before {
			p.narrow()
		}
	}
}

func (a *app) finishPicking() {
	if p := a.picker; len(p.shown) > 0 {
		a.picker = nil
		p.chosen(p.shown[p.list.Cursor()])
	}
}

func (a *app) pointAtPicker(x, y int, wheel, down bool) {
	p := a.picker
	switch inside := x >= p.place.X && x < p.place.X+p.place.Width && y >= p.place.Y && y < p.place.Y+p.place.Height; {
	case wheel && down:
		p.Do(keymap.Down)
	case wheel:
		p.Do(keymap.Up)
	case !inside:
		a.picker = nil
	default:
		if _, ok := p.list.At(y - p.place.Y - 1); ok {
			a.finishPicking()
		}
	}
}

func (*picker) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Moving} }

func (p *picker) Do(action keymap.Action) bool {
	_, moved := p.list.Move(action)
	return moved
}

func (p *picker) Draw(width, height int, _ bool) kit.Frame {
	frame := kit.Frame{Title: kit.Title(p.title)}
	if p.input.Value() != "" {
		frame.Title = append(text.New(theme.Accent, "/"), p.line(width, "")...)
	}
	from, to := p.list.Window(height)
	for _, i := range p.shown[from:to] {
		frame.Body = append(frame.Body, text.New(theme.Plain, p.options[i]))
	}
	if len(p.shown) == 0 {
		frame.Body = []text.Line{text.New(theme.Muted, "nothing matches")}
	}
	frame.Cursor, frame.Foot = p.list.Row(), p.list.Position()
	return frame
}

// drawOver puts the picker in the middle of some lines of a width.
func (p *picker) drawOver(body []text.Line, width int) {
	p.place = kit.Rect{Width: min(max(p.widest+4, 30), width), Height: min(max(len(p.options), 1)+2, 22, len(body))}
	p.place.X, p.place.Y = (width-p.place.Width)/2, (len(body)-p.place.Height)/3
	for y, line := range body {
		for i := range line {
			line[i].Style = theme.Faint
		}
		body[y] = line
	}
	for y, line := range kit.Box(p, p.place.Width, p.place.Height, true) {
		under := body[p.place.Y+y]
		left, _, _ := under.Split(p.place.X)
		_, _, right := under.Split(p.place.X + p.place.Width)
		body[p.place.Y+y] = slices.Concat(left.Fit(p.place.X), line, right.Right(width-p.place.X-p.place.Width))
	}
}
