package programs

import (
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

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
	share := b.shares()[b.list.Cursor()]
	word := map[lineage.Outcome]string{
		lineage.Improved: "improved", lineage.Worse: "worse", lineage.SameScore: "tied", lineage.SameCode: "unchanged",
		lineage.EvaluationFailed: "failed", lineage.NotCompared: "uncompared",
	}[share.Outcome]
	if matches, err := b.lineage.ParseFilter(word); word == "" || b.start.Count(share.Outcome) == 0 || err != nil {
		b.env.Tell("these iterations gave no programs to list")
	} else {
		b.setFilter(word, matches)
	}
	return true
}

// shares leaves out the outcomes that no iteration had. The last stays, since it says whether failures are on record.
func (b *breakdownPane) shares() []lineage.Share {
	all := b.start.Breakdown()
	last := all[len(all)-1]
	return slices.DeleteFunc(all, func(share lineage.Share) bool { return share.Count == 0 && share != last })
}

func (b *breakdownPane) Click(_, y int) { b.list.At(y) }

func (b *breakdownPane) Draw(width, height int, focused bool) kit.Frame {
	total, shares := b.start.Iterations(), b.shares()
	frame := kit.Frame{Title: kit.Title("Iterations", format.Count(total))}
	b.list.Place(b.list.Cursor(), len(shares), false)
	from, to := b.list.Window(height)
	digits := len(format.Count(total))
	for _, share := range shares[from:to] {
		gaveNoProgram := share == shares[len(shares)-1]
		style := theme.Muted
		if share.Outcome == lineage.Improved {
			style = theme.Good
		} else if share.Outcome == lineage.EvaluationFailed || gaveNoProgram {
			style = theme.Bad
		}
		part := float64(share.Count) / float64(max(total, 1))
		line := text.New(theme.Plain, fmt.Sprintf("%-18s %*s ", words.Outcome(share.Name), digits, format.Count(share.Count)))
		if gaveNoProgram && !b.start.Logged() {
			line = text.New(theme.Muted, fmt.Sprintf("%-18s %*s (no log)", words.Outcome(share.Name), digits, "?"))
		} else {
			line = line.Add(theme.Muted, fmt.Sprintf("%4s ", format.Percent(part)))
			line = append(line, kit.Bar(part, max(width-line.Width(), 0), style)...)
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
		c.env.Tell(text.OneLine(cause.Full))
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
