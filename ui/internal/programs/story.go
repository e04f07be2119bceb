package programs

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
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

// storyPane is the path from the seed to the best, or to the selection if that is off it.
type storyPane struct {
	*View
	programList
	target *lineage.Program
	steps  []lineage.Step
	told   kit.Memo[storyKey, float64] // the total gain
}

type storyKey struct {
	stamp
	target *lineage.Program
}

func (s *storyPane) refresh() (total float64) {
	if s.selected == nil {
		s.steps, s.programs = nil, nil
		s.sync(nil)
		return 0
	}
	// Stay on the path that the user is walking, for as long as the selection is on it.
	targets := []*lineage.Program{s.start.Best(), s.selected}
	if s.tracking == chosen && s.target != nil && s.lineage.Program(s.target.ID) == s.target && s.selected != s.start.Best() {
		targets = slices.Insert(targets, 0, s.target)
	}
	for _, target := range targets {
		if target == nil {
			continue
		}
		s.target = target
		total = s.told.Get(storyKey{s.stamp(), target}, func() (total float64) {
			s.steps, total = s.lineage.Story(target)
			s.programs = target.Ancestry()
			return total
		})
		if s.sync(s.selected) {
			break
		}
	}
	return total
}

func (s *storyPane) Do(action keymap.Action) bool {
	s.refresh()
	return s.do(s.View, action)
}

func (s *storyPane) Click(_, y int) { s.click(s.View, y) }

func (s *storyPane) Draw(width, height int, _ bool) kit.Frame {
	const roomForOneRow = 100
	total := s.refresh()
	if len(s.steps) == 0 {
		return kit.Frame{Title: kit.Title("Story"), Body: kit.Empty(s.waiting(), width, height)}
	}
	frame := kit.Frame{Title: kit.Title(s.steps[0].Label()+" → "+s.target.Label(), format.Plural(len(s.steps)-1, "step")), Note: words.Gain(total)}
	if first := s.steps[0]; !first.Seed() && s.start.Best() != nil {
		frame.Title = kit.Title("… → "+s.target.Label(), "the last "+format.Plural(len(s.steps)-1, "step")+" only")
	}
	if s.perRow = 2; width >= roomForOneRow || height < 4 {
		s.perRow = 1
	}
	from, to := s.list.Window(height / s.perRow)
	c := newColumns(s.start, rowsOf(s.programs[from:to]))
	for _, step := range s.steps[from:to] {
		line, reason := s.line(step, c, width), s.reason(step.Program, false)
		if step.Seed() {
			reason = text.New(theme.Muted, "the starting program")
		}
		if s.perRow == 1 {
			frame.Body = append(frame.Body, append(line.Add(theme.Plain, "  "), reason...))
		} else {
			frame.Body = append(frame.Body, line, append(text.New(theme.Faint, "│ "), s.linesThen(step, width, reason)...))
		}
	}
	frame.Cursor, frame.Foot = (s.list.Row()-1)*s.perRow+1, s.list.Position()
	return frame
}

// linesThen puts the lines changed before the reason, where the row above has no room for them.
func (s *storyPane) linesThen(step lineage.Step, width int, reason text.Line) text.Line {
	if width >= roomForLines {
		return reason
	}
	return words.Lines(s.gist(step.Program)).Then(" ", reason)
}

const roomForLines = 52

func (s *storyPane) line(step lineage.Step, c columns, width int) text.Line {
	var gain, share text.Line
	if !step.Migrant && words.Gain(step.Progress) != nil {
		gain, share = words.Gain(step.Progress), text.New(theme.Plain, format.Percent(step.Share))
	}
	line := append(s.numbers(step.Program, c, theme.Bold, gain, 0), share.Right(6)...).Add(theme.Plain, " ")
	if width < roomForLines {
		return append(line, kit.Bar(step.Share, max(width-line.Width(), 0), theme.Good)...)
	}
	return append(append(line, kit.Bar(step.Share, 10, theme.Good)...), words.Lines(s.gist(step.Program)).Right(11)...)
}

// leadersPane is the timeline of new bests.
type leadersPane struct {
	*View
	programList
	listed kit.Memo[stamp, []*lineage.Program]
}

func (l *leadersPane) refresh() (listed bool) {
	l.programs = l.listed.Get(l.stamp(), func() []*lineage.Program {
		return slices.DeleteFunc(slices.Clone(l.start.Leaders), func(p *lineage.Program) bool { return !p.NewBest })
	})
	return l.sync(l.selected)
}

func (l *leadersPane) Do(action keymap.Action) bool {
	l.refresh()
	return l.do(l.View, action)
}

func (l *leadersPane) Click(_, y int) { l.click(l.View, y) }

func (l *leadersPane) Draw(width, height int, _ bool) kit.Frame {
	listed := l.refresh()
	frame := kit.Frame{Title: kit.Title("New bests", format.Count(len(l.programs))), Note: text.New(theme.Muted, "gain over the last")}
	if len(l.programs) == 0 {
		frame.Body = kit.Empty("Nothing has beaten the first score yet.", width, height)
		return frame
	}
	from, to := l.list.Window(height)
	c := newColumns(l.start, rowsOf(l.programs[from:to]))
	for _, p := range l.programs[from:to] {
		line := l.numbers(p, c, theme.Plain, words.Gain(l.lineage.Advantage(p, p.BestBefore)), 0).Add(theme.Plain, "  ")
		if p.WithinNoise() {
			line = line.Add(theme.Warn, "within noise  ")
		}
		if line = line.Add(theme.Muted, format.Clock(p.Time, "15:04")+"  "); width-line.Width() >= 14 {
			line = append(line, l.reason(p, true)...)
		}
		frame.Body = append(frame.Body, line)
	}
	if frame.Foot = l.list.Position(); listed {
		frame.Cursor = l.list.Row()
	}
	return frame
}
