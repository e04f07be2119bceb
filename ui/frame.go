package ui

import (
	"slices"
	"strings"
	"time"

	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
)

// chrome is what the last frame put around the screen.
type chrome struct {
	bodyTop int
	buttons []button
	age     string // what depends on the clock alone
}

// button is a stretch of the header that does what a key does.
type button struct {
	y, from, to int
	key         string
}

func (a *app) draw() {
	if a.width > 0 && a.height > 0 {
		a.env.Tasks.Frame(func() { a.frame = text.Render(a.compose(), a.env.Theme) })
		a.painter.Paint(a.frame)
	}
	a.drawnAt = time.Now()
}

// compose returns exactly the lines of the terminal.
func (a *app) compose() []text.Line {
	view := a.refresh()
	a.announceNotices()
	var header kit.Header
	if view != nil {
		header = view.Header()
	}
	a.chrome = chrome{age: a.age()}
	top := []text.Line{a.titleRow(header)}
	if a.height >= 8 {
		top = append(top, a.tabRows(view, header)...)
	}
	foot := a.footRows(view, header)
	foot = foot[:min(len(foot), a.height-1, max(a.height/3, 1))]
	top = top[:min(len(top), a.height-len(foot))]
	height := a.height - len(top) - len(foot)
	a.chrome.bodyTop = len(top)
	var body []text.Line
	if screen := a.screen(view); screen != nil {
		body = screen.Draw(a.width, height)
	} else {
		body = append(kit.Empty(a.waiting(), a.width, height), make([]text.Line, height)...)[:height]
		for i, line := range body {
			body[i] = line.Fit(a.width)
		}
	}
	if a.picker != nil {
		a.picker.drawOver(body, a.width)
	}
	for _, rows := range [][]text.Line{top, foot} {
		for i, line := range rows {
			rows[i] = line.Fit(a.width)
		}
	}
	return slices.Concat(top, body, foot)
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
	return "Waiting for a run in " + where + "\n\nAn OpenEvolve output folder, a JSONL metric log or an AlphaApollo run opens here as soon as it is written." +
		"\n\nTo look around first, run: evoscope demo"
}
