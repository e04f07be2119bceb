package runs

import (
	"fmt"
	"math"
	"slices"

	"evoscope/keymap"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// gap is the space between two columns.
const gap = 2

func (t *tablePane) Draw(width, height int, _ bool) kit.Frame {
	current := t.current()
	frame := kit.Frame{Title: kit.Title("Table", t.filter.text)}
	if current == nil {
		frame.Body = kit.Empty("No run matches.", width, height)
		return frame
	}
	if t.ranking.HasCurves() {
		frame.Title = kit.Title("Table", t.ranking.Measure(current.task), t.filter.text)
	}
	if t.order != "" {
		frame.Note = text.New(theme.Muted, "by "+t.order)
	}
	frame.Body = t.summary(width, height/2)
	t.above = len(frame.Body)
	note := t.note(*current).Wrap(width, 2)
	const noteRows = 2
	from, to := t.list.Window(max(height-t.above-1-noteRows, 1))
	lines, shown := t.layOut(t.rows[from:to], width)
	frame.Body = append(frame.Body, lines...)
	frame.Body = append(frame.Body, make([]text.Line, max(height-len(frame.Body)-len(note), 0))...)
	frame.Body = append(frame.Body, note...)
	frame.Cursor = t.above + 1 + t.list.Row()
	if others := len(t.columns) - t.leading; shown < others {
		keys := t.env.Key(keymap.Left) + " " + t.env.Key(keymap.Right)
		frame.Foot = text.New(theme.Muted, fmt.Sprintf("%s: columns %d to %d of %d", keys, t.scrolled+1, t.scrolled+shown, others))
	}
	frame.Foot = frame.Foot.Then(" · ", t.list.Position())
	return frame
}

// summary returns the overall line and the verdict, and a blank row, within some rows.
func (t *tablePane) summary(width, most int) []text.Line {
	var rows []text.Line
	if overall := words.Overall(t.ranking); overall != nil && !t.loading() {
		rows = overall.Wrap(width, 3)
	}
	rows = append(rows, t.verdictRows(width)...)
	if len(rows) > 0 {
		rows = append(rows, nil)
	}
	return rows[:min(len(rows), most)]
}

// note says what is wrong with the row under the cursor, or else what to do next.
func (t *tablePane) note(r row) text.Line {
	var note text.Line
	for _, caveat := range words.CaveatsOf(r.group, t.settings) {
		note = note.Then("  ", caveat)
	}
	if len(t.diff.marked) == 1 {
		return text.New(theme.Muted, "Mark a second run with "+t.env.Key(keymap.Toggle)+" to see how they differ.")
	}
	return note
}

// layOut returns the headings and some rows, with as many whole columns as fit, and how many of those scroll.
func (t *tablePane) layOut(rows []row, width int) (lines []text.Line, shown int) {
	lines = t.nameColumn(rows, width/3)
	t.scrolled = kit.Clamp(t.scrolled, 0, len(t.columns)-t.leading-1)
	t.isCut = false
	for i, c := range slices.Concat(t.columns[:t.leading], t.columns[t.leading+t.scrolled:]) {
		cells := t.cellsOf(c, rows)
		if i > t.leading && lines[0].Width()+gap+cells[0].Width() > width {
			t.isCut = true
			break
		}
		for y := range lines {
			lines[y] = append(lines[y].Add(theme.Plain, text.Spaces(gap)), cells[y]...)
		}
		shown = i + 1 - t.leading
	}
	return lines, shown
}

// cellsOf returns a column's heading and cells, all of one width. Numbers stand at the right.
func (t *tablePane) cellsOf(c column, rows []row) []text.Line {
	const widestHeading = 20
	style := theme.Muted
	if c.key == t.order {
		style = theme.Accent
	}
	cells := []text.Line{text.New(style, c.heading).ClipMiddle(widestHeading)}
	width, numeric := cells[0].Width(), c.isResult
	for _, r := range rows {
		line := c.line(r)
		cells = append(cells, line)
		width = max(width, line.Width())
		numeric = numeric || !math.IsNaN(c.of(r).number)
	}
	for i, line := range cells {
		cells[i] = line.Fit(width)
		if numeric {
			cells[i] = line.Right(width)
		}
	}
	return cells
}

func (t *tablePane) nameColumn(rows []row, widest int) []text.Line {
	names := make([]string, len(rows))
	for i, r := range rows {
		names[i] = t.name(r)
	}
	lines := []text.Line{nil}
	width := 0
	for i, name := range text.Shorten(names, widest) {
		lines = append(lines, t.marker(rows[i]).Add(t.styleOf(rows[i]), name))
		width = max(width, lines[i+1].Width())
	}
	for i, line := range lines {
		lines[i] = line.Fit(width)
	}
	return lines
}

// marker shows whether a row is marked, in trouble, or can unfold.
func (t *tablePane) marker(r row) text.Line {
	mark := text.New(theme.Plain, "  ")
	switch {
	case slices.Contains(t.diff.marked, r.runs()[0]) && !t.unfolded[r.key()]:
		mark = text.New(theme.Accent, "■ ")
	case t.styleOf(r) == theme.Warn:
		mark = text.New(theme.Warn, "! ")
	case t.unfolded[r.key()]:
		mark = text.New(theme.Muted, "▾ ")
	case r.run == nil:
		mark = text.New(theme.Muted, "▸ ")
	}
	if r.isMember() {
		return append(text.New(theme.Plain, "  "), mark...)
	}
	return mark
}

func (t *tablePane) styleOf(r row) theme.Style {
	result := t.ranking.Runs[r.run]
	switch {
	case r.isMember() && (!slices.Contains(r.group.Counted, r.run) || result.Diverged.Metric != ""), !r.isMember() && r.group.Trouble != "":
		return theme.Warn
	case !r.isMember() && r.group == r.task.Verdict.Winner:
		return theme.Bold
	}
	return theme.Plain
}
