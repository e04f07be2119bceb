package report

import (
	"cmp"
	"slices"

	"evoscope/model"
	"evoscope/model/format"
)

// Event is a change that someone who is not looking wants to hear of.
type Event struct {
	Run model.Key
	Alert
	// Resolved is true if the alert has ended.
	Resolved bool
}

// Changes tells what is new from one report on a run to the next. The zero value is ready.
type Changes struct{ last map[model.Key]standing }

type standing struct {
	alerts   []Alert
	finished bool
	writer   model.WriterState
	best     *Program
}

// Since returns the events since the last report on a run. At the first, they are what holds now.
func (c *Changes) Since(r Report) []Event {
	key := model.Key{Path: r.Path, Kind: r.Kind}
	before, known := c.last[key]
	now := standing{alerts: r.Alerts, finished: r.Status == Finished, writer: r.Writer.State}
	if r.Evolution != nil {
		now.best = r.Evolution.CurrentBest
	}
	if c.last == nil {
		c.last = map[model.Key]standing{}
	}
	c.last[key] = now

	var events []Event
	for _, alert := range before.alerts {
		if !hasAlert(now.alerts, alert.ID) {
			events = append(events, Event{Run: key, Alert: alert, Resolved: true})
		}
	}
	if known && isNewBest(before.best, now.best) {
		text := "new best " + format.Score(now.best.Score) + " at " + now.best.Label
		events = append(events, Event{Run: key, Alert: NewBest.raise(Info, text)})
	}
	for _, alert := range now.alerts {
		isNowCertain := alert.ID == Stalled && now.writer == model.WriterGone && before.writer != model.WriterGone
		if !hasAlert(before.alerts, alert.ID) || isNowCertain {
			events = append(events, Event{Run: key, Alert: alert})
		}
	}
	if now.finished && !before.finished {
		events = append(events, Event{Run: key, Alert: HasFinished.raise(Info, finishedText(r))})
	}
	return events
}

// Gone returns an event for each run that has been reported on and is no longer there.
func (c *Changes) Gone(w *model.Workspace) []Event {
	var events []Event
	for key := range c.last {
		if w.Run(key) == nil {
			delete(c.last, key)
			events = append(events, Event{Run: key, Alert: Removed.raise(Warning, "its files were removed")})
		}
	}
	slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.Run.Path, b.Run.Path) })
	return events
}

func hasAlert(alerts []Alert, id AlertID) bool {
	return slices.ContainsFunc(alerts, func(a Alert) bool { return a.ID == id })
}

// Has reports whether an alert holds.
func (r Report) Has(id AlertID) bool { return hasAlert(r.Alerts, id) }

// isNewBest passes over a best that only takes over, as after a resume.
func isNewBest(before, now *Program) bool {
	if now == nil || !now.program.NewBest {
		return false
	}
	return before == nil || before.ID != now.ID && before.program.Time < now.program.Time
}

func finishedText(r Report) string {
	text := "finished: " + r.Reason
	if r.Evolution != nil && r.Evolution.CurrentBest != nil {
		text += "; best " + format.Score(r.Evolution.CurrentBest.Score) + " at " + r.Evolution.CurrentBest.Label
	}
	return text
}
