package ui

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func (a *app) footRows(view kit.View, header kit.Header) (rows []text.Line) {
	switch {
	case a.question != nil:
		return a.question.rows(a.width)
	case a.picker != nil:
		return []text.Line{hint("enter", "choose").Then("  ", hint("esc", "cancel")).Then("  ", text.New(theme.Muted, " type to narrow the list"))}
	case a.message != nil:
		for _, line := range slices.Clone(a.message).Wrap(a.width-2, 4) {
			rows = append(rows, append(text.New(theme.Plain, " "), line...))
		}
		return rows
	}
	return []text.Line{a.hints(a.screen(view), header.Following)}
}

func hint(key, word string) text.Line {
	return text.New(theme.Accent, " "+key).Add(theme.Muted, " "+word)
}

// hints lists as many of the keys that apply as fit, and always those for help and to quit.
func (a *app) hints(screen *kit.Screen, following bool) text.Line {
	var offered []keymap.Binding
	taken := map[string]bool{}
	offer := func(scope keymap.Scope, hides func(keymap.Action) bool) {
		for _, b := range a.env.Keys.Bindings(scope) {
			if key := b.Keys()[0]; b.Hint != "" && !taken[key] && !hides(b.Action) {
				offered, taken[key] = append(offered, b), true
			}
		}
	}
	leave := "quit"
	if a.overlay != nil {
		leave = "close"
	}
	right := hint(a.env.Key(keymap.Help), "help").Then(" ", hint(a.env.Key(keymap.Quit), leave)).Add(theme.Plain, " ")
	if screen == nil {
		return right.Right(a.width)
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
	if run := a.workspace.Run(a.current); a.overlay == nil && following && run != nil && run.State(a.env.Now()) == model.Live {
		right = text.New(theme.Good, "following").Then(" ", right)
	} else if a.overlay == nil && !following && run != nil && run.State(a.env.Now()) != model.Finished {
		right = hint(a.env.Key(keymap.Follow), "follow").Then(" ", right)
	}
	slices.SortStableFunc(offered, func(x, y keymap.Binding) int { return x.Priority() - y.Priority() })
	var left text.Line
	if screen.Crowded() {
		left = hint(a.env.Key(keymap.NextPane), "other panes").Add(theme.Plain, " ")
	}
	for _, b := range offered {
		if next := hint(b.Keys()[0], b.Hint).Add(theme.Plain, " "); left.Width()+next.Width()+right.Width() <= a.width {
			left = append(left, next...)
		}
	}
	return append(left.Fit(a.width-right.Width()), right...)
}
