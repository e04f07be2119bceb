package programs

import (
	"evoscope/keymap"
	"evoscope/model/logbook"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/logpane"
)

// eventsPane shows the events or, in their place, the run's own log.
type eventsPane struct {
	*View
	feed *feedPane
	log  *logpane.Pane // nil while the events are shown
}

func (e *eventsPane) shown() kit.Pane {
	if e.log != nil {
		return e.log
	}
	return e.feed
}

func (e *eventsPane) Scopes() []keymap.Scope {
	return append([]keymap.Scope{keymap.Events}, e.feed.Scopes()...)
}

func (e *eventsPane) Hides(action keymap.Action) bool {
	if action == keymap.ShowLog {
		book, _ := e.start.LogAt(0)
		return book == nil
	}
	return action == keymap.LogLevel && e.log == nil
}

func (e *eventsPane) Do(action keymap.Action) bool {
	switch {
	case e.log != nil && (action == keymap.ShowLog || action == keymap.Back):
		e.log = nil
	case action == keymap.ShowLog:
		e.openLog()
	default:
		return e.shown().Do(action)
	}
	return true
}

// openLog opens it at the event under the cursor, or at its end while the run is followed.
func (e *eventsPane) openLog() {
	if book, _ := e.start.LogAt(0); book == nil {
		e.env.Tell("this run has no log to show")
		return
	}
	e.feed.refresh()
	e.log = logpane.New(e.env, e.run, "Log", func(at float64) (logbook.Book, float64) { return e.start.LogAt(at) })
	if e.tracking == chosen {
		e.log.Open(logbook.Place{Time: max(e.feed.at.Time, 0)})
	}
}

func (e *eventsPane) Click(x, y int) { e.shown().(kit.Clickable).Click(x, y) }

func (e *eventsPane) Draw(width, height int, focused bool) kit.Frame {
	return e.shown().Draw(width, height, focused)
}

// layout gives a log the whole width, since its lines are long.
func (e *eventsPane) layout(area kit.Rect) []kit.Rect {
	if e.log != nil {
		return []kit.Rect{area, {}, {}, {}}
	}
	left, right := area.Left(area.Width * 55 / 100)
	feed, course := left.Top(area.Height - kit.Clamp(area.Height*2/5, 8, 10))
	breakdown, causes := right.Top(11)
	return []kit.Rect{feed, course, breakdown, causes}
}
