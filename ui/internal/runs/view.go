// Package runs is the screens for many runs at once: their list, their curves
// laid over each other, and tables of how they and their settings differ.
package runs

import (
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// mostLines is how many lines are drawn unless the user chooses more: there are only so many colours.
const mostLines = 8

// View compares the runs of a workspace.
type View struct {
	env       *kit.Env
	workspace *model.Workspace
	open      func(*model.Run)
	deck      kit.Deck
	list      *listPane
	cursor    plots.Cursor

	settings *compare.Table
	readAt   uint64 // the workspace's version when they were read
	chosen   map[model.Key]bool
	groupBy  string

	edits     int // counts changes to the settings and the user's choices
	grouped   kit.Memo[groupKey, []compare.Group]
	groups    []compare.Group
	goal      kit.Memo[rankKey, model.Goal]
	ranking   report.Ranking // of the groups
	ranked    rankKey
	colours   map[string]int
	lines     []plots.Line // one for each group
	drawn     []int        // indexes of those
	catalogue plots.Catalogue
	statuses  kit.Memo[statusKey, []kit.Fact]
}

// rankKey is what the ranking, the lines and the list's order were made from.
type rankKey struct {
	groupKey
	version   uint64
	selection model.Selection
}

type groupKey struct {
	edits, listed int
}

// New returns the view of a workspace. open is called to go into a run.
func New(env *kit.Env, workspace *model.Workspace, open func(*model.Run)) *View {
	v := &View{env: env, workspace: workspace, open: open, chosen: map[model.Key]bool{}, colours: map[string]int{}, settings: compare.New(nil)}
	v.list = &listPane{View: v}
	headline := plots.NewPane(env, func() plots.Source { return v.source(v.comparedOn()) })
	all := plots.NewPane(env, func() plots.Source { return v.source("") })
	headline.Only, headline.Cursor, all.Cursor = v.comparedOn, &v.cursor, &v.cursor
	shared := []kit.Handler{keys{v}}
	v.deck.Screens = []*kit.Screen{
		{Name: "Runs", Panes: []kit.Pane{v.list, headline}, Layout: v.layout, Shared: []kit.Handler{keys{v}, kit.Remote(headline, keymap.Curves, keymap.Axes)}},
		{Name: "Curves", Panes: []kit.Pane{all}, Shared: shared},
		{Name: "Table", Panes: []kit.Pane{doc.NewPane(env, v.table())}, Shared: shared},
		{Name: "Config", Panes: []kit.Pane{doc.NewPane(env, v.differences())}, Shared: shared},
	}
	return v
}

func (v *View) layout(area kit.Rect) []kit.Rect {
	list, chart := area.Top(kit.Clamp(len(v.workspace.Runs)+3, 5, area.Height*45/100))
	return []kit.Rect{list, chart}
}

// Deck implements kit.View.
func (v *View) Deck() *kit.Deck { return &v.deck }

// Select puts the list's cursor on a run.
func (v *View) Select(key model.Key) { v.list.selected = key }

// Listed returns the runs in the order of the list.
func (v *View) Listed() []*model.Run { return v.list.runs }

// Label returns what tells a run from others of its name.
func (v *View) Label(run *model.Run) string {
	v.readSettings()
	return v.settings.Label(run)
}

func (v *View) readSettings() {
	if v.readAt == v.workspace.Version() {
		return
	}
	v.readAt = v.workspace.Version()
	if v.settings.Update(v.workspace.Runs) {
		v.list.shortened = kit.Memo[namesKey, map[*model.Run]string]{}
		v.edits++
	}
}

// Refresh implements kit.View.
func (v *View) Refresh() {
	key := rankKey{groupKey{v.edits, len(v.list.runs)}, v.workspace.Version(), v.env.Selection}
	// While a large sweep is first read, grouping it for every frame would cost more than reading it.
	const manyRuns = 100
	count := len(v.workspace.Runs)
	canWait := v.env.Loading && key.edits == v.ranked.edits && count > manyRuns && count < 4*len(v.list.runs)
	if !canWait && (key != v.ranked || v.list.filter != "") { // a filter may name the state, which changes with time
		v.rebuild()
	}
	v.list.placeCursor()
}

func (v *View) rebuild() {
	v.readSettings()
	v.list.filterRuns()
	key := rankKey{groupKey{v.edits, len(v.list.runs)}, v.workspace.Version(), v.env.Selection}
	if key == v.ranked {
		v.list.sortRuns()
		return
	}
	sameCurves := key.groupKey == v.ranked.groupKey && key.version == v.ranked.version
	v.ranked = key
	compared := v.compared()
	v.groups = v.grouped.Get(key.groupKey, func() []compare.Group { return v.settings.Groups(compared, v.groupBy) })
	key.selection.RankBy = 0 // which has no bearing on the goal
	goal := v.goal.Get(key, func() model.Goal { return report.SharedGoal(compared, v.env.Selection) })
	v.ranking = report.Rank(v.groups, goal, v.env.Selection)
	if !sameCurves {
		v.makeLines()
	}
	v.chooseDrawn()
	v.colour()
	v.list.sortRuns()
}

func (v *View) makeLines() {
	v.lines = v.lines[:0]
	for _, g := range v.groups {
		line := plots.Line{Label: g.Label}
		for _, run := range g.Runs {
			line.Members = append(line.Members, plots.MemberOf(run, nil))
		}
		v.lines = append(v.lines, line)
	}
	v.catalogue.Update(v.lines)
}

// compared returns the runs chosen or, if none are, all that pass the filter, in order of path.
func (v *View) compared() []*model.Run {
	chosen := slices.DeleteFunc(slices.Clone(v.workspace.Runs), func(run *model.Run) bool { return !v.chosen[run.Key] })
	if len(chosen) > 0 {
		return chosen
	}
	return slices.DeleteFunc(slices.Clone(v.workspace.Runs), func(run *model.Run) bool { return !v.list.passes(run) })
}

func (v *View) has(line plots.Line, metric string) bool {
	return slices.ContainsFunc(line.Members, func(m plots.Member) bool { return v.catalogue.Find(m, metric) != nil })
}

// countHaving counts the lines that have the metric compared on. Given "", it counts all.
func (v *View) countHaving(metric string) int {
	if metric == "" {
		return len(v.lines)
	}
	count := 0
	for _, group := range v.ranking.Groups {
		if len(group.Results) > 0 {
			count++
		}
	}
	return count
}

// chooseDrawn draws all the lines or, of too many, the best.
func (v *View) chooseDrawn() {
	v.drawn = v.drawn[:0]
	for _, group := range v.ranking.Groups {
		if len(v.chosen) > 0 || len(v.lines) <= mostLines || len(v.drawn) < mostLines && len(group.Results) > 0 {
			v.drawn = append(v.drawn, group.Index)
		}
	}
	slices.Sort(v.drawn)
}

// colour lets each line keep its colour for as long as no other on the chart has it.
func (v *View) colour() {
	lines, taken := v.lines, map[int]bool{}
	var wanting []int
	if v.env.Loading {
		clear(v.colours) // runs are found in any order, which must not decide their colours
	}
	for _, i := range v.drawn {
		if colour, had := v.colours[v.groups[i].Key]; had && !taken[colour] {
			lines[i].Colour, taken[colour] = colour, true
		} else {
			wanting = append(wanting, i)
		}
	}
	next := 0
	for _, i := range wanting {
		for taken[next] {
			next++
		}
		lines[i].Colour, v.colours[v.groups[i].Key], taken[next] = next, next, true
	}
}

// comparedOn returns the metric that the list, its chart and the table show.
func (v *View) comparedOn() string { return v.ranking.Metric }

// source returns the lines drawn that have a metric or, given "", all of them.
func (v *View) source(metric string) plots.Source {
	s := plots.Source{StepName: "step", Empty: "No numbers to draw yet."}
	for _, i := range v.drawn {
		if metric != "" && !v.has(v.lines[i], metric) {
			continue
		}
		if name := v.groups[i].Runs[0].StepName(); s.Lines == nil {
			s.StepName = name
		} else if name != s.StepName {
			s.StepName = "step"
		}
		s.Lines = append(s.Lines, v.lines[i])
	}
	if having := v.countHaving(metric); having < len(v.lines) && having == len(s.Lines) {
		s.Note = fmt.Sprintf("recorded by %d of %d", having, len(v.lines))
	} else if len(v.drawn) < len(v.lines) {
		s.Note = fmt.Sprintf("best %d of %d; %s chooses others", len(s.Lines), len(v.lines), v.env.Key(keymap.Toggle))
	} else if slices.ContainsFunc(v.groups, func(g compare.Group) bool { return len(g.Runs) > 1 }) {
		s.Note = "mean and range"
	}
	return s
}

// Header implements kit.View.
func (v *View) Header() kit.Header {
	h := kit.Header{Following: !v.cursor.Placed}
	h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Plain, format.Plural(len(v.workspace.Runs), "run"))})
	h.Facts = append(h.Facts, v.statusFacts()...)
	if goal := v.ranking.Goal; goal.Metric != "" {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Plain, goal.String()), Rank: 2})
	}
	if len(v.chosen) > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Accent, format.Count(len(v.compared()))+" chosen"), Rank: 2})
	}
	if slices.ContainsFunc(v.groups, func(g compare.Group) bool { return len(g.Runs) > 1 }) {
		how := "over seeds"
		if v.groupBy != compare.BySeed {
			how = "by " + v.groupBy
		}
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Muted, format.Plural(len(v.groups), "group")+" "+how), Rank: 3})
	}
	return h
}

// Do implements kit.View.
func (v *View) Do(action keymap.Action) bool {
	switch action {
	case keymap.Follow:
		v.cursor.Placed = false
	case keymap.Export:
		v.env.Export(v.exports())
	default:
		return false
	}
	return true
}

func (v *View) exports() (choices []kit.ExportChoice) {
	logs, others := []string{"records"}, []string{"transitions"}
	for _, run := range v.compared() {
		if run.Log != nil {
			logs = append(logs, run.Path)
		} else {
			others = append(others, run.Path)
		}
	}
	paths := slices.Concat(logs[1:], others[1:])
	if len(paths) == 0 {
		return nil
	}
	for _, args := range [][]string{logs, others} {
		if len(args) > 1 {
			choices = append(choices, kit.ExportChoice{Label: "the " + args[0] + " of " + format.Plural(len(args)-1, "run"), Args: args, File: args[0]})
		}
	}
	return append(choices, kit.ReportChoice(paths...))
}

// keys handles the actions that apply on every screen of the view.
type keys struct{ *View }

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Comparing} }

func (k keys) Do(action keymap.Action) bool {
	switch action {
	case keymap.GroupBy:
		settings := k.settings.Differences(k.compared())
		ways := append([]string{compare.BySeed, compare.Apart}, settings...)
		options := append([]string{"together if they differ only in seed", "no grouping: a line for each run"}, settings...)
		k.env.Pick("Group runs", options, max(slices.Index(ways, k.groupBy), 0), func(i int) {
			k.groupBy = ways[i]
			k.edits++
		})
	case keymap.Metric:
		k.env.PickCurve("Compare on", k.catalogue.Names(), k.ranking.Goal)
	case keymap.Rank:
		options := []string{"the last value", "the best value", "the mean of the last tenth", "the value at a step that all runs reached"}
		k.env.Pick("Rank by", options, int(k.ranking.By), func(i int) { k.env.Selection.RankBy = model.RankBy(i) })
	default:
		return false
	}
	return true
}
