package programs

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"evoscope/keymap"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// treePane is the lineage, as a tree or a flat list.
type treePane struct {
	*View
	list  kit.List
	rows  []row
	shown *lineage.Program // what the list's cursor is on

	flat, reverse bool
	order         int
	allOpen       bool
	folds         map[*lineage.Program]bool // the user's choices
	peeks         map[*lineage.Program]bool // opened only to show the selection
	edits         int                       // counts changes to any of those
	laidOut       kit.Memo[treeKey, int32]  // the greatest depth
}

type treeKey struct {
	stamp
	filter string
	edits  int
}

func newTreePane(v *View) *treePane {
	return &treePane{View: v, folds: map[*lineage.Program]bool{}, peeks: map[*lineage.Program]bool{}}
}

func (t *treePane) isFlat() bool { return t.flat || t.filter.text != "" }

func (t *treePane) isOpen(head *lineage.Program, main bool) bool {
	if open, chosen := t.folds[head]; chosen {
		return open || t.peeks[head]
	}
	return main || t.allOpen || t.peeks[head]
}

// refresh lays the rows out if need be, puts the cursor on the selection, and returns the greatest depth.
func (t *treePane) refresh() int32 {
	layOutOnce := func() int32 {
		return t.laidOut.Get(treeKey{t.stamp(), t.filter.text, t.edits}, func() (deepest int32) {
			if t.isFlat() {
				t.rows = sorted(t.rows[:0], t.start, t.filter, orders[t.order], t.reverse)
				return 0
			}
			t.rows = layOut(t.rows[:0], t.start.Shape(), t.isOpen)
			for _, r := range t.rows {
				deepest = max(deepest, r.depth)
			}
			return deepest
		})
	}
	deepest := layOutOnce()
	at := t.find()
	if at < 0 && t.selected != nil && !t.isFlat() {
		clear(t.peeks)
		for _, head := range heads(t.start.Shape(), t.selected) {
			t.peeks[head] = true
		}
		t.edits++
		deepest, at = layOutOnce(), t.find()
	}
	if at < 0 {
		at = t.list.Cursor() // the filter hides the selection
	}
	t.list.Place(at, len(t.rows), t.shown == t.selected)
	t.shown = t.selected
	return deepest
}

func (t *treePane) find() int {
	if at := t.list.Cursor(); at < len(t.rows) && t.rows[at].Program == t.selected {
		return at
	}
	return slices.IndexFunc(t.rows, func(r row) bool { return r.Program == t.selected })
}

func (*treePane) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Tree, keymap.Lists, keymap.Moving}
}

// Hides leaves the footer to the keys that cannot be guessed.
func (*treePane) Hides(action keymap.Action) bool { return action == keymap.Open }

func (t *treePane) Do(action keymap.Action) bool {
	if t.refresh(); len(t.rows) == 0 {
		return false
	}
	r := t.rows[t.list.Cursor()]
	foldable := r.head && len(r.Children) > 0
	switch index, moved := t.list.Move(action); {
	case moved:
		t.choose(t.rows[index].Program)
	case action == keymap.Open:
		t.read()
	case action == keymap.Toggle && foldable, action == keymap.Left && foldable && r.open && r.depth > 0, action == keymap.Right && foldable && !r.open:
		t.fold(r)
	case action == keymap.Toggle && !t.isFlat():
		t.foldAround()
	case action == keymap.Left:
		t.choose(r.Parent)
	case action == keymap.Right:
		t.choose(t.start.Shape().Heir(r.Program))
	default:
		return t.arrange(action)
	}
	return true
}

// arrange handles the actions that change which rows there are, and their order.
func (t *treePane) arrange(action keymap.Action) bool {
	switch action {
	case keymap.FoldAll:
		t.allOpen, t.flat = !t.allOpen, false
		clear(t.folds)
		clear(t.peeks)
	case keymap.TreeOrList:
		t.flat, t.filter = !t.isFlat(), filter{}
	case keymap.Reverse:
		t.flat, t.reverse = true, !t.reverse
	case keymap.Sort:
		names := make([]string, len(orders))
		for i, o := range orders {
			names[i] = o.name
		}
		t.env.Pick("Sort by", names, t.order, func(i int) {
			t.flat, t.order, t.reverse, t.shown = t.filter.text == "", i, false, nil
			t.edits++
			if t.refresh(); len(t.rows) > 0 {
				t.choose(t.rows[0].Program)
			}
		})
	default:
		return false
	}
	t.edits++
	t.shown = nil
	return true
}

func (t *treePane) fold(head row) {
	maps.Copy(t.folds, t.peeks)
	clear(t.peeks)
	t.folds[head.Program] = !head.open
	t.edits++
	t.choose(head.Program)
}

// foldAround folds the side branch that the cursor is in.
func (t *treePane) foldAround() {
	depth := t.rows[t.list.Cursor()].depth
	for _, r := range slices.Backward(t.rows[:t.list.Cursor()]) {
		if r.head && r.open && r.depth <= depth && r.depth > 0 {
			t.fold(r)
			return
		}
		if depth = min(depth, r.depth); depth == 0 {
			return
		}
	}
}

func (t *treePane) Click(_, y int) {
	if index, ok := t.list.At(y); ok {
		if r := t.rows[index]; r.Program == t.selected && r.head && len(r.Children) > 0 {
			t.fold(r)
		} else {
			t.choose(r.Program)
		}
	}
}

func (t *treePane) Draw(width, height int, _ bool) kit.Frame {
	deepest := t.refresh()
	frame := kit.Frame{Title: t.title()}
	if len(t.rows) == 0 {
		frame.Body = kit.Empty(t.waiting(), width, height)
		return frame
	}
	from, to := t.list.Window(height)
	c := newColumns(t.start, t.rows[from:to])
	c.indent = kit.Clamp((width-c.width()-4)/2, min(int(deepest), 1), min(int(deepest), 6))
	for _, r := range t.rows[from:to] {
		if r.head && !r.open && len(r.Children) > 0 {
			c.folded = max(c.folded, len(strconv.Itoa(t.start.Shape().Descendants(r.Program)))+2)
		}
	}
	for _, r := range t.rows[from:to] {
		frame.Body = append(frame.Body, t.line(r, c, width))
	}
	if frame.Foot = t.list.Position(); t.rows[t.list.Cursor()].Program == t.selected {
		frame.Cursor = t.list.Row()
	}
	return frame
}

func (t *treePane) title() text.Line {
	count := format.Plural(len(t.start.Programs), "program")
	by := "by " + orders[t.order].name
	if t.reverse {
		by += ", reversed"
	}
	switch {
	case t.filter.text != "":
		return kit.Title(t.filter.text, format.Count(len(t.rows))+" of "+format.Count(len(t.start.Programs)), by)
	case t.flat:
		return kit.Title("Programs", format.Count(len(t.rows)), by)
	}
	return kit.Title("Lineage", count)
}

// columns are the widths that line rows up.
type columns struct {
	indent, label, score, gain, folded int
	best                               float64
}

func newColumns(start *lineage.Start, rows []row) columns {
	c := columns{label: max(len("seed"), len(strconv.Itoa(start.Iteration()))+1), score: len("0.0000"), gain: len("+0.0000")}
	if best := start.Best(); best != nil {
		c.best = best.Score
	}
	for _, r := range rows {
		c.label = max(c.label, text.Width(shortLabel(r.Program)))
		c.score, c.gain = max(c.score, len(format.ScoreBeside(r.Score, c.best))), max(c.gain, len(format.Gain(r.Gain)))
	}
	return c
}

func (c columns) width() int { return 2 + c.label + 1 + c.score + 1 + c.gain }

// shortLabel keeps ids, which say little, out of narrow columns.
func shortLabel(p *lineage.Program) string {
	switch {
	case p.Migrant:
		return "copy"
	case p.Stub() && !p.Seed():
		return "stub"
	}
	return p.Label()
}

// numbers returns a program's mark, label, score and gain, with the label padded by some cells more.
func (v *View) numbers(p *lineage.Program, c columns, style theme.Style, gain text.Line, padding int) text.Line {
	mark, gap := words.Mark(p), " "
	if p == v.mark {
		mark, style = text.Span{Text: "◇", Style: theme.Accent | theme.Bold}, theme.Accent|theme.Underline
	}
	line := append(text.Line{mark}.Add(theme.Plain, " "), text.New(style, shortLabel(p)).Fit(c.label+padding)...).Add(theme.Plain, gap)
	line = append(line, text.New(style&^theme.Underline, format.ScoreBeside(p.Score, c.best)).Right(c.score)...).Add(theme.Plain, gap)
	return append(line, gain.Right(c.gain)...)
}

func (t *treePane) line(r row, c columns, width int) text.Line {
	style, depth := theme.Plain, min(int(r.depth), c.indent)
	guide := strings.Repeat("│ ", depth)
	if r.head && depth > 0 {
		guide = strings.Repeat("│ ", depth-1) + "├─"
	}
	if r.Parent == nil && depth > 0 {
		guide = "? "
	}
	if int(r.depth) > depth {
		guide = "…" + strings.TrimPrefix(strings.TrimPrefix(guide, "│"), "├")
	}
	if !t.isFlat() {
		if style = theme.Muted; t.start.Shape().Best(r.Program) == t.start.Best() {
			style = theme.Bold
		}
	}
	if r.Program == t.start.Best() {
		style = theme.Best | theme.Bold
	}
	line := append(text.New(theme.Faint, guide), t.numbers(r.Program, c, style, words.GainOf(r.Program), 2*(c.indent-depth))...)
	room := width - c.width() - 2*c.indent - 1
	var note text.Line
	if r.head && !r.open && len(r.Children) > 0 {
		note = text.New(theme.Accent, "▸"+strconv.Itoa(t.start.Shape().Descendants(r.Program)))
	}
	if r.Seed() && t.start.Number == 0 {
		return append(line.Add(theme.Plain, " "), note.Then(" ", text.New(theme.Muted, "start "+strconv.Itoa(r.Start.Number)))...)
	}
	if room >= 14 {
		line, note = line.Add(theme.Plain, " "), append(note.Fit(c.folded), t.reason(r.Program, style == theme.Muted)...)
	}
	return append(line.Add(theme.Plain, " "), note...)
}

// reason returns what there is to say of a program. A muted row is not told that there is nothing.
func (v *View) reason(p *lineage.Program, muted bool) text.Line {
	reason := words.Reason(p, v.gist(p))
	if muted && reason[0].Text == words.NoReason {
		return nil
	}
	if muted && reason[0].Style == theme.Plain {
		reason[0].Style = theme.Muted
	}
	return reason
}
