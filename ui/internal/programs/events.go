package programs

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"evoscope/keymap"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// feedPane lists what happened, the newest last.
type feedPane struct {
	*View
	list   kit.List
	listed kit.Memo[stamp, []lineage.Event]
	events []lineage.Event
	at     lineage.Event    // where the user put the cursor
	shown  *lineage.Program // the selection at that time
}

func sameEvent(a, b lineage.Event) bool {
	return a.Kind == b.Kind && a.Program == b.Program && (a.Program != nil || a.Time == b.Time && a.Text == b.Text)
}

func (f *feedPane) refresh() {
	f.events = f.listed.Get(f.stamp(), f.start.Events)
	at, same := f.list.Cursor(), f.shown == f.selected && f.tracking == chosen
	switch {
	case f.tracking != chosen:
		at = len(f.events) - 1
	case !same:
		if i := slices.IndexFunc(f.events, func(e lineage.Event) bool { return e.Program == f.selected }); i >= 0 {
			at = i
		}
	case at >= len(f.events) || !sameEvent(f.events[at], f.at):
		if i := slices.IndexFunc(f.events, func(e lineage.Event) bool { return sameEvent(e, f.at) }); i >= 0 {
			at = i
		}
	}
	if f.list.Place(at, len(f.events), same); len(f.events) > 0 {
		f.at, f.shown = f.events[f.list.Cursor()], f.selected
	}
}

func (f *feedPane) moveTo(index int) {
	f.choose(f.selected)
	f.choose(f.events[index].Program)
	f.at, f.shown = f.events[index], f.selected
}

func (*feedPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

func (f *feedPane) Do(action keymap.Action) bool {
	f.refresh()
	index, moved := f.list.Move(action)
	switch {
	case moved:
		f.moveTo(index)
	case action == keymap.Open && f.at.Program != nil:
		f.open(f.lineage.Program(f.at.Program.ID))
	case action == keymap.Open:
		f.env.Tell(f.at.Text)
	default:
		return false
	}
	return true
}

func (f *feedPane) Click(_, y int) {
	if index, ok := f.list.At(y); ok {
		f.moveTo(index)
	}
}

func (f *feedPane) Draw(width, height int, _ bool) kit.Frame {
	f.refresh()
	frame := kit.Frame{Title: kit.Title("Events")}
	if len(f.events) == 0 {
		frame.Body = kit.Empty(f.waiting(), width, height)
		return frame
	}
	from, to := f.list.Window(height)
	var rows []row
	for _, e := range f.events[from:to] {
		if e.Program != nil {
			rows = append(rows, row{Program: e.Program})
		}
	}
	c, layout := newColumns(f.start, rows), "15:04:05 "
	if format.Clock(f.events[from].Time, time.DateOnly) != format.Clock(f.events[max(to-1, from)].Time, time.DateOnly) {
		layout = "Jan 02 15:04 "
	}
	for _, e := range f.events[from:to] {
		frame.Body = append(frame.Body, append(text.New(theme.Faint, format.Clock(e.Time, layout)).Fit(len(layout)), f.describe(e, c, width-len(layout))...))
	}
	frame.Title = kit.Title("Events", format.Clock(f.at.Time, "Mon 2 Jan 2006"))
	frame.Cursor, frame.Foot = f.list.Row(), f.list.Position()
	return frame
}

func (f *feedPane) describe(e lineage.Event, c columns, width int) text.Line {
	switch e.Kind {
	case lineage.Launched:
		return text.New(theme.Bold, "▸ launched").Add(theme.Muted, "  "+filepath.Base(e.Text))
	case lineage.Saved:
		return text.New(theme.Plain, "■ saved").Add(theme.Muted, "  "+filepath.Base(e.Text))
	case lineage.Migrated:
		line := text.New(theme.Muted, "⇢ migration to island "+format.Known(int(e.Island)))
		if p := e.Program; p != nil && p.Parent != nil {
			line = line.Add(theme.Muted, " of "+p.Parent.Label())
		}
		return line
	case lineage.Failed:
		label := text.New(theme.Bad, fmt.Sprint("#", e.First)).Fit(c.label)
		if e.Count > 1 {
			label = text.New(theme.Bad, fmt.Sprintf("#%d-%d ", e.First, e.Last)).Add(theme.Bad|theme.Bold, format.Count(int(e.Count))+"×")
		}
		return append(text.New(theme.Bad, "✗ "), label...).Add(theme.Bad, " "+e.Text)
	}
	p := e.Program
	line := f.numbers(p, c, theme.Plain, words.GainOf(p), 0).Add(theme.Plain, " ")
	if p.NewBest {
		line = line.Add(theme.Best, "new best ")
	}
	if p.Failure() != "" {
		return line.Add(theme.Bad, f.lineage.Cause(p))
	}
	if width-line.Width() >= 14 {
		return append(line, f.reason(p, true)...)
	}
	return append(line, words.Remark(p)...)
}

// breakdownPane says where the iterations went.
type breakdownPane struct {
	*View
	list kit.List
}

func (*breakdownPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

// Do lists the programs of an outcome on enter.
func (b *breakdownPane) Do(action keymap.Action) bool {
	if _, moved := b.list.Move(action); moved || action != keymap.Open {
		return moved
	}
	share := b.start.Breakdown()[b.list.Cursor()]
	word := map[lineage.Outcome]string{
		lineage.Improved: "improved", lineage.Worse: "worse", lineage.SameScore: "tied", lineage.SameCode: "unchanged",
		lineage.EvaluationFailed: "failed", lineage.NotCompared: "uncompared",
	}[share.Outcome]
	if matches, err := b.lineage.ParseFilter(word); share.Count == 0 || word == "" || err != nil {
		b.env.Tell("these iterations gave no programs to list")
	} else {
		b.setFilter(word, matches)
	}
	return true
}

func (b *breakdownPane) Click(_, y int) { b.list.At(y) }

func (b *breakdownPane) Draw(width, height int, focused bool) kit.Frame {
	total, shares := b.start.Iterations(), b.start.Breakdown()
	frame := kit.Frame{Title: kit.Title("Iterations", format.Count(total))}
	b.list.Place(b.list.Cursor(), len(shares), false)
	from, to := b.list.Window(height)
	digits := len(format.Count(total))
	for _, share := range shares[from:to] {
		style := map[lineage.Outcome]theme.Style{lineage.Improved: theme.Good, lineage.EvaluationFailed: theme.Bad, lineage.NoOutcome: theme.Bad}[share.Outcome]
		part := float64(share.Count) / float64(max(total, 1))
		line := text.New(theme.Plain, fmt.Sprintf("%-18s %*s ", share.Name, digits, format.Count(share.Count)))
		if share.Outcome == lineage.NoOutcome && !b.start.Logged() {
			line = text.New(theme.Muted, fmt.Sprintf("%-18s needs the log", share.Name))
		} else {
			line = line.Add(theme.Muted, fmt.Sprintf("%4s ", format.Percent(part)))
			line = append(line, kit.Bar(part, max(width-line.Width(), 0), max(style, theme.Muted))...)
		}
		frame.Body = append(frame.Body, line)
	}
	if noise := words.Noise(b.start.Noise()); noise != "" {
		frame.Body = append(frame.Body, text.New(theme.Muted, "Noise: "+noise).Wrap(width, 2)...)
	}
	if focused {
		frame.Cursor = b.list.Row()
	}
	return frame
}

// causesPane groups the failures, the most frequent first.
type causesPane struct {
	*View
	list    kit.List
	counted kit.Memo[stamp, []lineage.Cause]
}

func (*causesPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

func (c *causesPane) causes() []lineage.Cause {
	causes := c.counted.Get(c.stamp(), c.start.Causes)
	c.list.Place(c.list.Cursor(), len(causes), true)
	return causes
}

func (c *causesPane) Do(action keymap.Action) bool {
	causes := c.causes()
	if _, moved := c.list.Move(action); moved || action != keymap.Open || len(causes) == 0 {
		return moved
	}
	if cause := causes[c.list.Cursor()]; cause.Program != nil {
		c.open(cause.Program)
	} else {
		c.env.Tell(cause.Text)
	}
	return true
}

func (c *causesPane) Draw(width, height int, focused bool) kit.Frame {
	causes := c.causes()
	frame := kit.Frame{Title: kit.Title("Failures", format.Plural(len(causes), "cause"))}
	if len(causes) == 0 {
		frame.Body = kit.Empty("No failure is on record.", width, height)
		return frame
	}
	digits := len(format.Count(causes[0].Count))
	from, to := c.list.Window(max(height/2, 1))
	for i, cause := range causes[from:min(from+height, len(causes))] {
		if focused && from+i == c.list.Cursor() {
			frame.Cursor = len(frame.Body) + 1
		}
		// Those in the list's window have two rows each, and share what is left over.
		room := kit.Clamp(height-len(frame.Body)-2*max(to-from-i-1, 0), 1, 6)
		for n, line := range text.New(theme.Plain, text.OneLine(cause.Text)).Wrap(width-digits-2, room) {
			count := text.New(theme.Plain, text.Spaces(digits+2))
			if n == 0 {
				count = text.New(theme.Bad, fmt.Sprintf("%*s× ", digits, format.Count(cause.Count)))
			}
			frame.Body = append(frame.Body, append(count, line...))
		}
	}
	if len(frame.Body) > height || from > 0 {
		frame.Foot = c.list.Position()
	}
	return frame
}
