package programs

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
)

// programList is the part of a pane that lists programs and follows the selection.
type programList struct {
	list     kit.List
	programs []*lineage.Program
	shown    *lineage.Program
	// perRow is the number of screen rows that a program takes.
	perRow int
}

// sync puts the cursor on the selection or, if that is not listed, on the last program before it.
func (l *programList) sync(selected *lineage.Program) (listed bool) {
	at := l.list.Cursor()
	if listed = at < len(l.programs) && l.programs[at] == selected; !listed {
		at = slices.Index(l.programs, selected)
		if listed = at >= 0; !listed && selected != nil {
			at = slices.IndexFunc(l.programs, selected.Before) - 1
			if at < -1 {
				at = len(l.programs) - 1
			}
		}
	}
	l.list.Place(at, len(l.programs), l.shown == selected)
	l.shown = selected
	return listed
}

func (*programList) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

func (*programList) Hides(action keymap.Action) bool { return action == keymap.Open }

func (l *programList) do(v *View, action keymap.Action) bool {
	index, moved := l.list.Move(action)
	if moved {
		v.choose(l.programs[index])
	} else if action == keymap.Open && len(l.programs) > 0 {
		v.choose(l.programs[l.list.Cursor()])
		v.read()
		return true
	}
	return moved
}

func (l *programList) click(v *View, y int) {
	if index, ok := l.list.At(y / max(l.perRow, 1)); ok && y >= 0 {
		v.choose(l.programs[index])
	}
}

func rowsOf(programs []*lineage.Program) []row {
	rows := make([]row, len(programs))
	for i, p := range programs {
		rows[i].Program = p
	}
	return rows
}
