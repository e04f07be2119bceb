package ui

import (
	"evoscope/model"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/parts"
)

// viewOf returns the screens of a run's parts.
func (a *app) viewOf(run *model.Run) kit.View {
	if a.views[run] != nil {
		return a.views[run]
	}
	for old := range a.views {
		if a.workspace.Run(old.Key) != old {
			delete(a.views, old)
		}
	}
	a.views[run] = parts.View(&a.env, run)
	return a.views[run]
}

// selection returns that of the command line, with what the user has changed in the run that is open.
func (a *app) selection() model.Selection {
	if selector, ok := a.views[a.workspace.Run(a.current)].(kit.Selector); ok {
		return selector.Selection()
	}
	return a.env.Selection
}

// header returns what to say above a view, which may be nil.
func (a *app) header(view kit.View) kit.Header {
	if view == nil {
		return kit.Header{}
	}
	header := view.Header()
	if run := a.workspace.Run(a.current); run != nil {
		parts.AddToHeader(&header, a.reportOn(run))
	}
	return header
}
