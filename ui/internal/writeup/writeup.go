// Package writeup turns the summary of some runs into a page for a colleague. It chooses what
// to show and what to leave out; every verdict and number is package report's.
package writeup

import (
	"context"
	"fmt"
	"time"

	"evoscope/model"
	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// Format is the kind of file to write.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "markdown"
)

// The most bytes of a report: what any mail takes, and what a comment on GitHub does.
const (
	largestPage    = 2_000_000
	largestComment = 65_000
)

// Options say what to write.
type Options struct {
	Format Format
	// Prompts adds the prompt and the response of each step.
	Prompts   bool
	Selection model.Selection
	// Version is evoscope's, and Now the time at which the summary was made.
	Version string
	Now     time.Time
	// Fill has each part of a run add to its chapter.
	Fill func(Draft)
}

// Draft is one run's chapter while it is written.
type Draft struct {
	Report report.Report

	writer  *writer
	chapter *page.Chapter
	run     *model.Run
	// textRoom is the bytes of code, diffs and prompts that it may hold.
	textRoom int
}

// allowance says how much of each thing a report may hold.
type allowance struct {
	// text is the bytes of code, diffs and prompts, in all.
	text int
	// steps are those of one story, rows those of one table, and charts those of one gallery.
	chapters, steps, rows, charts int
}

func (a allowance) smaller() allowance {
	less := func(n int) int { return n * 3 / 4 }
	return allowance{less(a.text), max(less(a.chapters), 1), max(less(a.steps), 2), max(less(a.rows), 1), less(a.charts)}
}

// Write returns the report on a workspace. Only the workspace's owner may call it.
func Write(ctx context.Context, workspace *model.Workspace, summary report.Summary, options Options) ([]byte, error) {
	largest := largestPage
	if options.Format == Markdown && !options.Prompts {
		largest = largestComment
	}
	room := allowance{text: largest * 6 / 10, chapters: 8, steps: 40, rows: 40, charts: 12}
	ranks := summary.Ranking.Compares()
	gists := map[*lineage.Program]explain.Gist{}
	ledgers := map[*lineage.Start]ideas.Ledger{}
	for {
		w := writer{Options: options, ctx: ctx, runs: workspace.Runs, summary: summary, room: room, ranks: ranks, gists: gists, ledgers: ledgers}
		content, err := w.render()
		if err != nil || len(content) <= largest || room == room.smaller() {
			return content, err
		}
		room = room.smaller()
	}
}

// writer makes one attempt at a report.
type writer struct {
	Options
	ctx context.Context
	// runs are in the order of the summary's.
	runs    []*model.Run
	summary report.Summary
	room    allowance
	// ranks is true if the summary's ranking is worth showing.
	ranks bool
	// gists and ledgers are kept from one attempt to the next, since they take most of its time.
	gists   map[*lineage.Program]explain.Gist
	ledgers map[*lineage.Start]ideas.Ledger

	// about names the run of the chapter being written, if there are several.
	about   string
	leftOut page.List
}

func (w *writer) render() ([]byte, error) {
	document := page.Document{Chapters: w.chapters()}
	if err := w.ctx.Err(); err != nil {
		return nil, err
	}
	w.noteUnread()
	if len(w.leftOut) > 0 {
		document.Closing = page.Section{Title: "Left out of this report", Blocks: []page.Block{w.leftOut}}
	}
	document.Footer = "Written by evoscope " + w.Version + " on " + w.Now.Format("2 January 2006 at 15:04 MST") + ". Each status is as of then."
	if w.Format == Markdown {
		return document.Markdown(), nil
	}
	return document.HTML()
}

// chapters begins with a comparison if there are several runs. A log that is ranked there needs no chapter of its own.
func (w *writer) chapters() []page.Chapter {
	var own []int
	for _, i := range w.inRankOrder() {
		_, ranked := w.summary.Ranking.Runs[w.runs[i]]
		if w.runs[i].Log == nil || !ranked || !w.ranks {
			own = append(own, i)
		}
	}
	own = firstOf(w, own, w.room.chapters, "run", "name a run to get its own report")
	var chapters []page.Chapter
	if len(w.runs) > 1 {
		chapters = append(chapters, w.comparison(own))
	}
	textOfEach := w.room.text / max(len(own), 1)
	for _, i := range own {
		if len(w.runs) > 1 {
			w.about = w.summary.Runs[i].Label + ": "
		}
		chapters = append(chapters, w.chapter(w.runs[i], w.summary.Runs[i], textOfEach))
	}
	w.about = ""
	return chapters
}

func (w *writer) chapter(run *model.Run, r report.Report, textRoom int) page.Chapter {
	c := page.Chapter{Topic: run.Producer().Title, Title: r.Label, Byline: text.New(theme.Plain, r.Path)}
	for _, alert := range r.Alerts {
		c.Alerts = append(c.Alerts, page.Alert{Severity: alert.Severity.String(), Text: withAdvice(alert)})
	}
	w.Fill(Draft{Report: r, writer: w, chapter: &c, run: run, textRoom: textRoom})
	return c
}

func withAdvice(alert report.Alert) string {
	if alert.Advice == "" {
		return alert.Text
	}
	return alert.Text + ". Try: " + alert.Advice + "."
}

// statusLine gives a run's status, and the reason unless an alert does.
func statusLine(r report.Report) text.Line {
	line := words.Status(r)
	if r.Reason == "" || r.Has(report.Stalled) || r.Status == report.Crashed || r.Status == report.Stopped {
		return line
	}
	return line.Add(theme.Plain, ": "+r.Reason)
}

func (w *writer) leaveOut(what string) { w.leftOut = append(w.leftOut, w.about+what) }

// firstOf returns the first items of a list, and notes how many of a noun that leaves out, and where they are.
func firstOf[T any](w *writer, items []T, most int, noun, where string) []T {
	if len(items) <= most {
		return items
	}
	w.leaveOut(format.Plural(len(items)-most, "more "+noun) + "; " + where + ".")
	return items[:most]
}

func (w *writer) noteUnread() {
	warnings := len(w.summary.Warnings)
	for _, r := range w.summary.Runs {
		warnings += len(r.Warnings)
	}
	if warnings > 0 {
		w.leaveOut(fmt.Sprintf("%s about the files, such as records that could not be read; 'evoscope check' has the details.", format.Plural(warnings, "warning")))
	}
	if skipped := len(w.summary.Skipped); skipped > 0 {
		w.leaveOut(format.Plural(skipped, "file") + " not read as a run; 'evoscope check' says why.")
	}
}

// longestCell bounds a name or a setting in a table.
const longestCell = 200

func cell(content string) text.Line { return text.New(theme.Plain, content).Clip(longestCell) }
