package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"evoscope/ingest"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
)

// chrome is what the last frame put around the screen.
type chrome struct {
	bodyTop int
	buttons []button
	header  string // its text, to tell whether the clock has changed it
}

// button is a stretch of the header that does what a key does.
type button struct {
	y, from, to int
	key         string
}

func (a *app) draw() {
	if a.width > 0 && a.height > 0 {
		a.env.Tasks.Frame(func() { a.frame = a.compose() })
		// A terminal that finds some character wider than we do must not wrap the line onto the next.
		const begin, end = ansi.ResetModeAutoWrap, ansi.SetModeAutoWrap
		a.view = begin + strings.ReplaceAll(a.frame, "\n", end+"\n"+begin) + end
	}
	a.drawnAt = time.Now()
}

// render returns lines as the terminal takes them, each as wide as it is.
func (a *app) render(lines ...text.Line) []string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = text.Render([]text.Line{line.Fit(a.width)}, a.env.Theme)
	}
	return rows
}

// compose returns exactly the lines of the terminal.
func (a *app) compose() string {
	view := a.refresh()
	a.announceNotices()
	header := a.header(view)
	a.chrome = chrome{header: a.headerText(header)}
	top := []text.Line{a.titleRow(header)}
	if a.height >= 8 {
		top = append(top, a.tabRows(view, header)...)
	}
	foot := a.footRows(view, header)
	foot = foot[:min(len(foot), a.height-1, max(a.height/3, 1))]
	top = top[:min(len(top), a.height-len(foot))]
	height := a.height - len(top) - len(foot)
	a.chrome.bodyTop = len(top)
	return strings.Join(slices.Concat(a.render(top...), a.body(a.screen(view), height), foot), "\n")
}

// body returns the rows between the header and the footer.
func (a *app) body(screen *kit.Screen, height int) []string {
	if height == 0 {
		return nil
	}
	if screen == nil {
		lines := make([]text.Line, height)
		copy(lines, kit.Empty(a.waiting(), a.width, height))
		return a.render(lines...)
	}
	rows := strings.Split(screen.Draw(a.env.Theme, a.width, height), "\n")
	if a.picker != nil {
		a.picker.drawOver(a.env.Theme, rows, a.width)
	}
	return rows
}

func (a *app) waiting() string {
	where := strings.Join(a.Paths, ", ")
	switch where {
	case ".":
		where = "this folder"
	case "-":
		where = "standard input"
	}
	if a.env.Loading {
		return "Reading " + where + "…"
	}
	if warnings := a.workspace.Warnings(); len(warnings) > 0 {
		where += "\n\n" + warnings[len(warnings)-1].String()
	}
	where += aboutSkipped(a.workspace.Skipped())
	return "Waiting for a run in " + where + "\n\nIt opens here as soon as it is written. evoscope reads " + ingest.Readable() + "." +
		"\n\nTo look around first, run: evoscope demo"
}
