package runs

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/report"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/words"
)

// mostLines is how many lines are drawn unless the user chooses more: there are only so many colours.
const mostLines = 8

// drawing is the lines of the current task.
type drawing struct {
	of     drawingKey
	groups []*report.Standing
	lines  []plots.Line // one for each of those
	lineOf map[*model.Run]int
	// colours are by label, so that a setting has the same on every task.
	colours map[string]int
}

type drawingKey struct {
	rankKey
	task int
}

// updateDrawing draws all the groups or, of too many, the best.
func (v *View) updateDrawing() {
	d := &v.drawing
	if d.of == (drawingKey{v.ranked, v.task}) {
		return
	}
	task := v.currentTask()
	count := len(task.Groups)
	if len(v.chosen) == 0 && count > mostLines {
		count = min(task.Ranked(), mostLines)
	}
	*d = drawing{of: drawingKey{v.ranked, v.task}, lineOf: map[*model.Run]int{}, colours: d.colours}
	for i := range count {
		d.groups = append(d.groups, &task.Groups[i])
	}
	slices.SortFunc(d.groups, func(a, b *report.Standing) int { return a.Index - b.Index })
	for i, group := range d.groups {
		line := plots.Line{Label: group.Label}
		for _, run := range group.Drawn() {
			line.Members = append(line.Members, plots.Compared(run, v.selection()))
		}
		for _, run := range group.Counted {
			d.lineOf[run] = i
		}
		d.lines = append(d.lines, line)
	}
	if v.env.Loading {
		clear(d.colours) // runs are found in any order, which must not decide their colours
	}
	plots.Colour(d.lines, d.colours)
}

// swatch returns the mark of the line that a run is in, or nil.
func (v *View) swatch(run *model.Run) text.Line {
	i, drawn := v.drawing.lineOf[run]
	if !drawn {
		return nil
	}
	return v.drawing.lines[i].Swatch(plots.Lettered(v.env.Theme, min(len(v.drawing.lines), v.currentTask().Ranked())))
}

// source returns the lines drawn that have the metric compared on or, given "", all of them.
func (v *View) source(metric string) plots.Source {
	task := v.currentTask()
	s := plots.Source{StepName: "step", Empty: "No numbers to draw yet."}
	for i, group := range v.drawing.groups {
		if metric != "" && len(group.Counted) == 0 {
			continue
		}
		if name := group.Runs[0].StepName(); s.Lines == nil {
			s.StepName = name
		} else if name != s.StepName {
			s.StepName = "step"
		}
		s.Lines = append(s.Lines, v.drawing.lines[i])
	}
	var notes []string
	if tasks := len(v.ranking.Tasks); tasks > 1 {
		notes = append(notes, fmt.Sprintf("%s, task %d of %d", words.TaskName(task), v.task+1, tasks))
	}
	switch {
	case metric != "" && task.Ranked() < len(task.Groups) && task.Ranked() == len(s.Lines):
		notes = append(notes, fmt.Sprintf("recorded by %d of %d", task.Ranked(), len(task.Groups)))
	case len(v.drawing.lines) < len(task.Groups):
		notes = append(notes, fmt.Sprintf("best %d of %d; %s chooses others", len(s.Lines), len(task.Groups), v.env.Key(keymap.Toggle)))
	case slices.ContainsFunc(s.Lines, func(line plots.Line) bool { return len(line.Members) > 1 }):
		notes = append(notes, "mean and range")
	}
	s.Note = strings.Join(notes, " · ")
	return s
}
