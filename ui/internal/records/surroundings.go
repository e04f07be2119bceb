package records

import (
	"slices"
	"time"

	"evoscope/keymap"
	"evoscope/model/logbook"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/logpane"
	"evoscope/ui/internal/plots"
)

// The screens that a run has only once something fills them.
const (
	consoleScreen = "Console"
	systemScreen  = "System"
)

// offerSurroundings adds the screens of what the job printed and of its machine, after the screens that every log has.
func (v *View) offerSurroundings() {
	if v.run.Console != nil {
		v.offer(consoleScreen, []string{"Config"}, func() kit.Pane { return newConsolePane(v) })
	}
	if !v.run.Machine.Empty() {
		v.offer(systemScreen, []string{"Config", consoleScreen}, v.newSystemPane)
	}
}

// offer puts a screen after the last of some others, so that its place does not depend on what was read first.
func (v *View) offer(name string, after []string, pane func() kit.Pane) {
	screens := v.deck.Screens
	if slices.ContainsFunc(screens, func(s *kit.Screen) bool { return s.Name == name }) {
		return
	}
	at := len(screens)
	for !slices.Contains(after, screens[at-1].Name) {
		at--
	}
	shown := v.deck.Current()
	v.deck.Screens = slices.Insert(screens, at, &kit.Screen{Name: name, Panes: []kit.Pane{pane()}})
	v.deck.Show(shown)
}

func (v *View) newSystemPane() kit.Pane {
	return plots.NewPane(v.env, func() plots.Source {
		return plots.Source{
			Lines:    []plots.Line{{Members: []plots.Member{{Panels: v.run.Machine.Panels()}}}},
			StepName: "minute", Note: "of the machine, by minute", Empty: "No system statistic has changed.",
		}
	})
}

// consolePane opens at the step under the cursor, and at its end while the run is followed.
type consolePane struct {
	*logpane.Pane
	view   *View
	opened plots.Cursor
}

func newConsolePane(v *View) *consolePane {
	find := func(at float64) (logbook.Book, float64) {
		_, offset := time.Unix(int64(at), 0).Zone() // a console's times are likely this machine's
		return v.run.Console, -float64(offset)
	}
	return &consolePane{Pane: logpane.New(v.env, v.run, consoleScreen, find), view: v}
}

func (*consolePane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Console, keymap.Moving} }

func (c *consolePane) Do(action keymap.Action) bool {
	if action != keymap.GoTo {
		return c.Pane.Do(action)
	}
	plots.AskStep(c.view.env, c.view.log().StepName(), func(step float64) {
		c.view.cursor = plots.Cursor{Placed: true, Step: step}
		c.open()
	})
	return true
}

func (c *consolePane) Draw(width, height int, focused bool) kit.Frame {
	if c.view.cursor != c.opened {
		c.open()
	}
	return c.Pane.Draw(width, height, focused)
}

func (c *consolePane) open() {
	c.opened = c.view.cursor
	entry, exists := c.view.entry()
	if !c.opened.Placed || !exists {
		c.Open(logbook.Place{})
		return
	}
	place := logbook.Place{Step: entry.Step, StepName: c.view.log().StepName()}
	if times, dated := c.view.log().WallTimes(); dated && series.Finite(times.Interpolate(entry.Step)) {
		place.Time = times.Interpolate(entry.Step)
	}
	c.Open(place)
}
