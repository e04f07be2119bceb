package ui

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/ui/internal/kit"
)

// descent is the last time that opening something led to another screen.
type descent struct{ from, to *kit.Screen }

// back undoes one thing, the most local first.
func (a *app) back(view kit.View, screen *kit.Screen) {
	if screen == nil || screen.Focused().Do(keymap.Back) || screen.Do(keymap.Back) {
		return
	}
	undo := func() bool {
		return slices.ContainsFunc(screen.Shared, func(h kit.Handler) bool { return h.Do(keymap.Back) })
	}
	switch {
	case a.overlay != nil:
		a.overlay = nil
	case a.descent.to == screen && slices.Contains(view.Deck().Screens, a.descent.from):
		// Opening may have set a filter, which goes. A search that it came from must stay.
		if !view.Deck().IsExtra(a.descent.from) {
			undo()
		}
		view.Deck().Show(a.descent.from)
		a.descent = descent{}
	case !undo() && len(a.workspace.Runs) > 1:
		a.current = model.Key{}
	}
}
