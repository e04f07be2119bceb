package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/ui/internal/kit"
)

// typed handles keys. Fast typing arrives as one message, and is taken a key at a time.
func (a *app) typed(msg tea.KeyMsg) {
	switch {
	case msg.Paste && a.question == nil && a.picker == nil:
		a.env.Tell("pasted text was ignored: it would have run as keys")
	case msg.Type == tea.KeyRunes && len(msg.Runes) > 1 && !msg.Paste:
		for i, r := range msg.Runes {
			a.pressed(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt && i == 0})
		}
	default:
		a.pressed(msg)
	}
}

func nameOf(msg tea.KeyMsg) string {
	if name := msg.String(); name != " " {
		return name
	}
	return "space"
}

func (a *app) pressed(msg tea.KeyMsg) {
	// Escape and a key in quick succession look like alt with that key.
	if msg.Alt && !a.env.Keys.Has(nameOf(msg)) && a.question == nil {
		a.pressed(tea.KeyMsg{Type: tea.KeyEscape})
		msg.Alt = false
	}
	view := a.refresh()
	a.steered, a.message = true, nil
	switch {
	case msg.Type == tea.KeyCtrlC:
		a.commands = append(a.commands, tea.Quit)
	case a.question != nil:
		a.answer(msg)
	case a.picker != nil:
		a.pick(msg)
	default:
		a.dispatch(view, nameOf(msg))
	}
}

// screen returns what is shown between the tabs and the footer, or nil while there are no runs.
func (a *app) screen(view kit.View) *kit.Screen {
	if a.overlay != nil || view == nil {
		return a.overlay
	}
	return view.Deck().Current()
}

// askingForText are the actions by which the user asks to read something.
var askingForText = []keymap.Action{keymap.ShowPrompt, keymap.ShowResponse, keymap.ShowDiff, keymap.ShowCode, keymap.ShowBlame, keymap.Compare}

// dispatch offers a key to the focused pane, then to those that share its screen, and then to the program.
func (a *app) dispatch(view kit.View, key string) {
	screen := a.screen(view)
	if screen != nil {
		for _, handler := range screen.Handlers() {
			for _, scope := range handler.Scopes() {
				action, bound := a.env.Keys.Lookup(scope, key)
				if !bound {
					continue
				}
				if screen.Reveal(handler); action == keymap.Copy || action == keymap.Edit {
					a.draw() // keys come faster than frames, and it must be the text of what is selected now
				}
				focused := screen.Focused()
				if !handler.Do(action) {
					continue
				}
				if now := a.screen(view); action == keymap.Open && now != screen {
					a.descent = descent{screen, now}
				}
				if slices.Contains(askingForText, action) {
					screen.GiveRoom(handler)
				} else if action == keymap.Open && screen.Focused() != focused {
					screen.GiveRoom(screen.Focused())
				}
				return
			}
		}
	}
	switch action, _ := a.env.Keys.Lookup(keymap.Everywhere, key); {
	case action == keymap.Back:
		a.back(view, screen)
	case action == keymap.Screen && view != nil:
		if n := slices.Index(a.env.Keys.Keys(action), key); n < len(view.Deck().Screens) {
			a.overlay = nil
			a.descent = descent{}
			view.Deck().Show(view.Deck().Screens[n])
		}
	case a.do(action, view), screen != nil && screen.Do(action):
	case view != nil && a.overlay == nil:
		view.Do(action)
	}
}

// do handles the actions that are the program's own.
func (a *app) do(action keymap.Action, view kit.View) bool {
	switch action {
	case keymap.Quit:
		if a.overlay == nil {
			a.commands = append(a.commands, tea.Quit)
		}
		a.overlay = nil
	case keymap.Suspend:
		a.released.Store(true)
		a.commands = append(a.commands, tea.Suspend)
	case keymap.Help:
		a.toggleOverlay(a.helpScreen(view))
	case keymap.Warnings:
		a.toggleOverlay(a.warningsScreen())
	case keymap.ShowAlert:
		a.showNextAlert(view)
	case keymap.RunList:
		a.list.Select(a.current)
		a.current, a.overlay = model.Key{}, nil
		a.list.Deck().Show(a.list.Deck().Screens[0])
	case keymap.NextRun:
		a.openNeighbour(1)
	case keymap.PreviousRun:
		a.openNeighbour(-1)
	default:
		return false
	}
	return true
}

func (a *app) toggleOverlay(s *kit.Screen) {
	if a.overlay != nil && a.overlay.Name == s.Name {
		s = nil
	}
	a.overlay = s
}

func (a *app) openNeighbour(direction int) {
	a.list.Refresh()
	if listed := a.list.Listed(); len(listed) > 0 {
		at := slices.IndexFunc(listed, func(run *model.Run) bool { return run.Key == a.current })
		a.open(listed[(max(at+direction, -1)+len(listed))%len(listed)])
	}
}

// pointed handles the mouse, and reports whether anything may have changed.
func (a *app) pointed(msg tea.MouseMsg) bool {
	if msg.Action != tea.MouseActionPress || a.question != nil {
		return false
	}
	view := a.refresh()
	a.draw() // positions must be those of the data as it is now
	screen, y := a.screen(view), msg.Y-a.chrome.bodyTop
	wheel, down := msg.Button == tea.MouseButtonWheelDown || msg.Button == tea.MouseButtonWheelUp, msg.Button == tea.MouseButtonWheelDown
	a.steered, a.message = true, nil
	switch {
	case !wheel && msg.Button != tea.MouseButtonLeft:
	case a.picker != nil:
		a.pointAtPicker(msg.X, y, wheel, down)
	case !wheel && y < 0:
		for _, button := range a.chrome.buttons {
			if msg.Y == button.y && msg.X >= button.from && msg.X < button.to {
				a.dispatch(view, button.key)
			}
		}
	case screen == nil:
	case wheel:
		screen.Wheel(msg.X, y, down)
	default:
		screen.Click(msg.X, y)
	}
	return true
}
