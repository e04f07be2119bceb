package doc

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model/pattern"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Highlight marks what a pattern matches, or with nil nothing. If seek, the next document shown opens at its first match.
func (v *Viewer) Highlight(query *pattern.Pattern, seek bool) {
	v.query, v.seek = query, seek
	clear(v.drawn)
}

func (v *Viewer) ask() {
	v.env.Ask(kit.Question{Label: "find in this text", Example: "text or a regular expression", Accept: func(answer string) error {
		if answer == "" {
			v.Highlight(nil, false)
			return nil
		}
		query, err := pattern.Compile(answer, false)
		if err != nil {
			return err
		}
		if v.Highlight(query, false); !v.find(v.rowAt(v.cursor)-1, 1) {
			v.env.Tell("no match in this text")
		}
		return nil
	}})
}

func (v *Viewer) findNext(action keymap.Action) {
	direction := 1
	if action == keymap.Previous {
		direction = -1
	}
	if !v.find(v.rowAt(v.cursor), direction) {
		v.env.Tell("no match in this text")
	}
}

// find goes to the next row after one that matches, around the end if need be, and unfolds it.
func (v *Viewer) find(after, direction int) bool {
	rows := v.doc.Rows
	for i := 1; i <= len(rows); i++ {
		at := ((after+i*direction)%len(rows) + len(rows)) % len(rows)
		found := v.query.Find(rows[at].plain(), 1)
		if found == nil && (rows[at].Right == nil || v.query.Find(rows[at].Right.plain(), 1) == nil) {
			continue
		}
		for heading := range at {
			if heading+rows[heading].Holds >= at {
				v.folded[heading] = false
			}
		}
		if v.sideways = 0; found != nil && !v.wraps() {
			if column := text.Width(rows[at].plain()[:found[0][1]]); column+rows[at].Gutter.Width() >= v.width && v.width > 0 {
				v.sideways = max(column-v.width/2, 0)
			}
		}
		v.refold()
		index := v.indexOf(at)
		part := slices.IndexFunc(v.parts(index), func(line text.Line) bool {
			return slices.ContainsFunc(line, func(span text.Span) bool { return span.Style == span.Style.On(theme.OnMatch) })
		})
		v.jumpTo(position{index, max(part, 0)})
		return true
	}
	return false
}
