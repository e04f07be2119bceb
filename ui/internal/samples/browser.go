package samples

import (
	"evoscope/keymap"
	"evoscope/model/rollouts"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
)

// browser is one screen: an outer list that opens into completions, the selected completion, and perhaps a chart.
// It is also the pane that shows either list.
type browser struct {
	*View
	screen      *kit.Screen
	outer       listing
	completions *table[*rollouts.Rollout]
	inspector   reader
	chart       *plots.Pane
	// rival returns what to compare a completion with when none is marked, or nil.
	rival func(*rollouts.Rollout) *rollouts.Rollout
	// beforePage, if set, is told what the inspector is about to show.
	beforePage func(*rollouts.Rollout)

	opened bool
	// stacked says that the text lies under the list, and so has few rows.
	stacked bool
	// from is the screen that led here, and fromInside says that it led straight to the completions.
	from       *kit.Screen
	fromInside bool
}

// build makes the screen, once the lists are set. own handles the keys that differ between screens.
func (b *browser) build(name string, own kit.Handler) {
	b.inspector = reader{doc.NewInspector(b.env, inspectorTabs, b.page), b}
	b.screen = &kit.Screen{
		Name:   name,
		Panes:  []kit.Pane{b, b.inspector},
		Layout: b.layout,
		Shared: []kit.Handler{own, keys{b}, kit.Remote(b.inspector, keymap.Inspector, keymap.Reading)},
	}
	if b.chart != nil {
		b.screen.Panes = append(b.screen.Panes, b.chart)
	}
}

// enter shows the screen, so that going back returns to another.
func (b *browser) enter(from *kit.Screen, inside bool) {
	b.opened = inside
	if from != b.screen {
		b.from, b.fromInside = from, inside
	}
	b.screen.Focus(b)
	b.deck.Show(b.screen)
}

// layout shows everything on a wide screen. A narrow one has the chart over the outer list, or the completions over the text.
func (b *browser) layout(area kit.Rect) []kit.Rect {
	const wide, frameRows = 120, 3
	var list, inspector, chart kit.Rect
	isReading := b.isReading()
	b.stacked = area.Width < wide
	switch {
	case !b.stacked:
		list, inspector = area.Left(kit.Clamp(area.Width/2, 60, 96))
	case isReading:
		list, inspector = area.Top(min(max(b.list().length(), 2)+frameRows, area.Height*2/5))
	default:
		list = area
	}
	hasCourse := b.split() != nil && len(b.split().Steps) > 1
	hasRoom := !b.stacked || !isReading
	if b.chart != nil && (hasCourse && hasRoom || b.screen.Focused() == kit.Pane(b.chart)) {
		chart, list = list.Top(kit.Clamp(area.Height*2/5, 10, 14))
	}
	return []kit.Rect{list, inspector, chart}[:len(b.screen.Panes)]
}

func (b *browser) isReading() bool {
	focused := b.screen.Focused()
	return focused == kit.Pane(b.inspector) || b.opened && focused == kit.Pane(b)
}

func (b *browser) list() listing {
	if b.opened {
		return b.completions
	}
	return b.outer
}

// Scopes implements kit.Handler.
func (*browser) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

// Do implements kit.Handler.
func (b *browser) Do(action keymap.Action) bool {
	switch {
	case action == keymap.Back:
		return b.back()
	case action == keymap.Open && b.opened:
		b.screen.Focus(b.inspector)
	case action == keymap.Open:
		b.opened = b.outer.length() > 0
	case !b.list().move(action):
		return b.screen.Shared[0].Do(action)
	}
	if b == &b.groups.browser {
		b.moveStep(0) // or the next step would take away what is being read
	}
	return true
}

func (b *browser) back() bool {
	switch {
	case b.from != nil && (b.fromInside || !b.opened):
		b.deck.Show(b.from)
		b.from, b.opened = nil, false
	case b.opened:
		b.opened = false
	default:
		return false
	}
	return true
}

// Click implements kit.Clickable.
func (b *browser) Click(_, y int) { b.list().click(y) }

// Draw implements kit.Pane.
func (b *browser) Draw(width, height int, _ bool) kit.Frame { return b.list().draw(width, height) }

// newCompletions returns a table of rollouts that ends in a column of text.
func (v *View) newCompletions(rows func() []*rollouts.Rollout, last column[*rollouts.Rollout]) *table[*rollouts.Rollout] {
	return &table[*rollouts.Rollout]{
		rows: rows,
		same: func(a, b *rollouts.Rollout) bool { return a.Sample == b.Sample },
		columns: func() []column[*rollouts.Rollout] {
			columns := []column[*rollouts.Rollout]{
				{"sample", true, v.idCell},
				{"reward", false, func(r *rollouts.Rollout) text.Line { return v.rewardCell(r.Reward) }},
			}
			if v.step().Compared > 0 {
				columns = append(columns, column[*rollouts.Rollout]{"advantage", false, advantageCell})
			}
			return append(columns, column[*rollouts.Rollout]{"length", false, lengthCell}, last)
		},
	}
}
