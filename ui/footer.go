package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/x/ansi"

	"evoscope/keymap"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func (a *app) footRows(view kit.View, header kit.Header) []string {
	switch {
	case a.question != nil:
		return a.questionRows()
	case a.picker != nil:
		return []string{a.hintRow([]key.Binding{hint("enter", "choose"), hint("esc", "cancel"), hint("up down", "move"), hint("type", "to narrow the list")}, "")}
	case a.message != nil:
		return a.indented(a.message, 4)
	}
	screen := a.screen(view)
	return []string{a.hintRow(a.hints(screen), a.standingHints(screen, header.Following))}
}

// indented wraps a message into a few rows.
func (a *app) indented(message text.Line, limit int) []string {
	lines := slices.Clone(message).Wrap(a.width-2, limit)
	for i, line := range lines {
		lines[i] = append(text.New(theme.Plain, " "), line...)
	}
	return a.render(lines...)
}

func hint(keys, word string) key.Binding {
	return key.NewBinding(key.WithKeys(keys), key.WithHelp(keys, word))
}

// keyHelp returns what draws keys with their meanings.
func (a *app) keyHelp() help.Model {
	t := a.env.Theme
	return help.Model{ShortSeparator: "  ", FullSeparator: "    ", Styles: help.Styles{
		ShortKey: t.Lipgloss(theme.Accent), ShortDesc: t.Lipgloss(theme.Muted),
		FullKey: t.Lipgloss(theme.Accent).Inline(false), FullDesc: t.Lipgloss(theme.Plain).Inline(false),
	}}
}

// hintRow shows those of some hints that fit beside what stands at the right.
func (a *app) hintRow(hints []key.Binding, right string) string {
	room := a.width - ansi.StringWidth(right)
	var shown []key.Binding
	for _, h := range hints {
		if width := text.Width(h.Help().Key+" "+h.Help().Desc) + 2; width <= room {
			shown = append(shown, h)
			room -= width
		}
	}
	left := " " + a.keyHelp().ShortHelpView(shown)
	row := left + text.Spaces(a.width-ansi.StringWidth(left+right)) + right
	if a.env.Theme.ASCII {
		row = text.ASCII(row)
	}
	return ansi.Truncate(row, a.width, "")
}

// standingHints are always shown: help, how to leave, and whether the newest data is followed.
func (a *app) standingHints(screen *kit.Screen, following bool) string {
	leave := "quit"
	if a.overlay != nil {
		leave = "close"
	}
	hints := []key.Binding{hint(a.env.Key(keymap.Help), "help"), hint(a.env.Key(keymap.Quit), leave)}
	before := " "
	if run := a.workspace.Run(a.current); screen != nil && a.overlay == nil && run != nil {
		r := a.reportOn(run)
		if len(r.Alerts) > 0 && r.Alerts[0].Severity >= report.Warning {
			hints = slices.Insert(hints, 0, hint(a.env.Key(keymap.ShowAlert), "alert"))
		}
		switch {
		case following && r.Status == report.Running:
			before = a.env.Theme.Render(theme.Good, "following") + "  "
		case !following && !r.Status.HasEnded():
			hints = slices.Insert(hints, 0, hint(a.env.Key(keymap.Follow), "follow"))
		}
	}
	return before + a.keyHelp().ShortHelpView(hints) + " "
}

// hints lists the keys that apply on a screen, the most useful first.
func (a *app) hints(screen *kit.Screen) (hints []key.Binding) {
	if screen == nil {
		return nil
	}
	if screen.Lent() {
		hints = append(hints, hint(a.env.Key(keymap.Back), "back"))
	}
	if screen.Crowded() {
		hints = append(hints, hint(a.env.Key(keymap.NextPane), "other panes"))
	}
	for _, b := range a.offered(screen) {
		hints = append(hints, hint(b.Keys()[0], b.Hint))
	}
	return hints
}

// offered returns the bindings that are worth a hint on a screen just now.
func (a *app) offered(screen *kit.Screen) []keymap.Binding {
	var offered []keymap.Binding
	taken := map[string]bool{}
	offer := func(scope keymap.Scope, hides func(keymap.Action) bool) {
		for _, b := range a.env.Keys.Bindings(scope) {
			if keys := b.Keys(); len(keys) > 0 && b.Hint != "" && !taken[keys[0]] && !hides(b.Action) {
				offered = append(offered, b)
				taken[keys[0]] = true
			}
		}
	}
	for _, handler := range screen.Handlers() {
		hider, canHide := handler.(kit.Hider)
		for _, scope := range handler.Scopes() {
			offer(scope, func(action keymap.Action) bool { return canHide && hider.Hides(action) })
		}
	}
	offer(keymap.Everywhere, func(action keymap.Action) bool {
		return action != keymap.NextPane && (action != keymap.Export || a.overlay != nil) || action == keymap.NextPane && (len(screen.Panes) == 1 || screen.Crowded())
	})
	slices.SortStableFunc(offered, func(x, y keymap.Binding) int { return x.Priority() - y.Priority() })
	return offered
}
