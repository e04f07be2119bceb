package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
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
	// Every character is typed, j and k too: a metric may be called kl. The arrows move.
	action, _ := a.env.Keys.Lookup(keymap.Moving, nameOf(msg))
	switch {
	case msg.Type == tea.KeyEscape:
		a.picker = nil
	case msg.Type == tea.KeyEnter:
		a.finishPicking()
	case msg.Type == tea.KeyRunes || !p.Do(action):
		before := p.input.Value()
		p.edit(msg)
		if p.input.Value() != before {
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

func (p *picker) Draw(_, height int, _ bool) kit.Frame {
	frame := kit.Frame{Title: kit.Title(p.title)}
	if p.input.Value() != "" {
		frame.Title = text.New(theme.Accent, "/").Add(theme.Plain, p.input.Value())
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

// drawOver dims some rows of a width, and puts the picker in their middle.
func (p *picker) drawOver(t *theme.Theme, rows []string, width int) {
	p.place = kit.Rect{Width: min(max(p.widest+4, 30), width), Height: min(max(len(p.options), 1)+2, 22, len(rows))}
	p.place.X, p.place.Y = (width-p.place.Width)/2, (len(rows)-p.place.Height)/3
	box := strings.Split(kit.Box(t, p, p.place.Width, p.place.Height, true), "\n")
	render := func(line text.Line) string { return text.Render([]text.Line{line}, t) }
	for y, row := range rows {
		under := text.New(theme.Faint, ansi.Strip(row))
		if y < p.place.Y || y >= p.place.Y+len(box) {
			rows[y] = render(under)
			continue
		}
		left, _, _ := under.Split(p.place.X)
		_, _, right := under.Split(p.place.X + p.place.Width)
		rows[y] = render(left.Fit(p.place.X)) + box[y-p.place.Y] + render(right.Right(width-p.place.X-p.place.Width))
	}
}
