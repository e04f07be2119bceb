package ui

import (
	"io"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"evoscope/model"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
)

// alarm gets the attention of a user who is looking at another window.
type alarm struct {
	enabled bool
	changes report.Changes
	title   string // that was last set, or ""
}

// A terminal keeps a stack of titles, by which the user's own comes back.
const (
	pushTitle = "\x1b[22;2t"
	popTitle  = "\x1b[23;2t"
)

// reportOn returns the report on a run as the screen would show it.
func (a *app) reportOn(run *model.Run) report.Report {
	if run.Key == a.current {
		return a.env.Report(run, a.selection())
	}
	return a.env.Report(run, a.env.Selection)
}

// checkRuns judges every run by the clock, open or not, and reports whether the header would now differ.
func (a *app) checkRuns() (changed bool) {
	view := a.refresh()
	if a.env.Loading {
		return false
	}
	title, ring := "", false
	for _, run := range a.workspace.Runs {
		r := a.reportOn(run)
		for _, event := range a.alarm.changes.Since(r) {
			ring = ring || !event.Resolved && event.Severity >= report.Warning
		}
		if title == "" && len(r.Alerts) > 0 && r.Alerts[0].Severity >= report.Warning {
			title = string(r.Alerts[0].ID) + ": " + r.Name + " - evoscope"
		}
	}
	// What was wrong before the screen opened is no news.
	a.sound(ring && a.env.Reporter.Following, title)
	a.env.Reporter.Following = true
	return a.headerText(a.header(view)) != a.chrome.header
}

func (a *app) sound(ring bool, title string) {
	if !a.alarm.enabled {
		return
	}
	if ring {
		a.signal("\a")
	}
	switch title {
	case a.alarm.title:
	case "":
		a.restoreTitle()
	default:
		if a.alarm.title == "" {
			a.signal(pushTitle)
		}
		a.alarm.title = title
		a.commands = append(a.commands, tea.SetWindowTitle(text.CleanLines(text.OneLine(title))))
	}
}

func (a *app) restoreTitle() {
	if a.alarm.title != "" {
		a.signal(popTitle)
		a.alarm.title = ""
	}
}

func (a *app) signal(code string) {
	_, _ = io.WriteString(a.Stdout, code) // a terminal that has gone ends the program anyway
}

// headerText returns all of a header that the passing of time alone can change.
func (a *app) headerText(header kit.Header) string {
	var all strings.Builder
	if run := a.workspace.Run(a.current); run != nil {
		status := statusFact(a.reportOn(run))
		all.WriteString(status.Line.String() + status.Long.String())
	}
	for _, fact := range header.Facts {
		all.WriteString(fact.Line.String())
	}
	for _, alert := range header.Alerts {
		all.WriteString(alert.String())
	}
	return all.String()
}
