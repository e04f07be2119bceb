// Package samples is the screens of a run's rollouts: a step's groups, each prompt through
// training, and the habits that spread. Each leads from a list to completions, and on to one conversation.
package samples

import (
	"math"
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/rollouts"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
)

// View is the screens of one run's rollouts. They share a split, a mark, and the cursor of the run's curves.
type View struct {
	env    *kit.Env
	run    *model.Run
	own    kit.Deck
	deck   *kit.Deck // the one that shows them
	cursor *plots.Cursor

	splitName string
	mark      *rollouts.Rollout
	excerpts  excerpts

	groups  *groups
	prompts *prompts
	habits  *habits
}

// New returns the view of a run's rollouts.
func New(env *kit.Env, run *model.Run) kit.View {
	v := &View{env: env, run: run, cursor: new(plots.Cursor), excerpts: newExcerpts(env.Tasks)}
	v.deck = &v.own
	v.groups = newGroups(v)
	v.prompts = newPrompts(v)
	v.habits = newHabits(v)
	v.own.Screens = []*kit.Screen{v.groups.screen, v.prompts.screen, v.habits.screen}
	return v
}

// Join implements kit.Guest. It makes the host's curves lead to the rollouts of a step.
func (v *View) Join(host *kit.Deck) {
	v.deck = host
	if v.isEvaluation() {
		host.Show(v.groups.screen)
	}
	for _, screen := range host.Screens {
		if charts, ok := screen.Panes[0].(*plots.Pane); ok {
			v.cursor = charts.Cursor
			v.groups.chart.Cursor = v.cursor
			v.habits.chart.Cursor = v.cursor
			charts.Deeper = func(metric string) { v.openFrom(screen, metric) }
			return
		}
	}
}

// Deck implements kit.View.
func (v *View) Deck() *kit.Deck { return &v.own }

// Refresh implements kit.View. Each pane finds its selection again when it draws or acts.
func (*View) Refresh() {}

// Header implements kit.View.
func (*View) Header() kit.Header { return kit.Header{} }

// Do implements kit.View.
func (v *View) Do(action keymap.Action) bool {
	if action != keymap.Export {
		return false
	}
	paths := v.paths()
	choice := func(label, what string) kit.ExportChoice {
		return kit.ExportChoice{Label: label, File: what, Args: slices.Concat([]string{what}, paths)}
	}
	v.env.Export([]kit.ExportChoice{
		choice("every sample, with its reward and advantage", "rollouts"),
		choice("every sample, as chat messages", "chat"),
		choice("a better and a worse completion of each prompt, for DPO", "pairs"),
		kit.ReportChoice(paths...),
	})
	return true
}

// paths returns the arguments by which a command finds the run with its rollouts.
func (v *View) paths() []string {
	paths := []string{v.run.Path}
	for _, home := range v.run.Rollouts.Homes {
		if home != v.run.Path {
			paths = append(paths, "--rollouts", home)
		}
	}
	return paths
}

// split returns the one shown, or nil while there are no samples.
func (v *View) split() *rollouts.Split {
	set := v.run.Rollouts
	if chosen := set.Split(v.splitName); chosen != nil || len(set.Splits()) == 0 {
		return chosen
	}
	return set.Splits()[0]
}

// isEvaluation reports whether the run is one set of held-out samples, whose curves are single points.
func (v *View) isEvaluation() bool {
	set := v.run.Rollouts
	return set.Alone && len(set.Steps()) == 1 && set.Steps()[0].Number == 0 && set.Steps()[0].Split == rollouts.Evaluation
}

// splitLabel names the split shown, unless it is the only one.
func (v *View) splitLabel() string {
	if len(v.run.Rollouts.Splits()) < 2 {
		return ""
	}
	return v.split().Name
}

func (v *View) nextSplit() {
	splits := v.run.Rollouts.Splits()
	if len(splits) < 2 {
		v.env.Tell("the run has no other split")
		return
	}
	v.splitName = splits[(slices.Index(splits, v.split())+1)%len(splits)].Name
}

func (v *View) stepIndex(split *rollouts.Split) int {
	if v.cursor.Placed {
		return split.Nearest(v.cursor.Step)
	}
	return split.Nearest(math.Inf(1))
}

// step returns the one nearest to the cursor, or nil.
func (v *View) step() *rollouts.Step {
	if split := v.split(); split != nil {
		return split.Steps[v.stepIndex(split)]
	}
	return nil
}

// moveStep moves the cursor by some steps. With 0 it stops following the newest.
func (v *View) moveStep(by int) {
	if split := v.split(); split != nil {
		step := split.Steps[kit.Clamp(v.stepIndex(split)+by, 0, len(split.Steps)-1)]
		*v.cursor = plots.Cursor{Placed: true, Step: float64(step.Number)}
	}
}

// waiting says why there is nothing to list, if that is for want of samples.
func (v *View) waiting(otherwise string) string {
	if v.split() == nil {
		return "No samples yet. They appear here as soon as they are written."
	}
	return otherwise
}

// openFrom shows the groups at the cursor, of the split that a curve is about.
func (v *View) openFrom(curves *kit.Screen, metric string) {
	v.splitName = v.run.Rollouts.SplitFor(metric)
	if step := v.step(); step != nil && v.cursor.Placed && float64(step.Number) != v.cursor.Step {
		v.env.Tell("step " + format.Step(v.cursor.Step) + " has no rollouts; these are of the nearest that has")
	}
	v.groups.enter(curves, false)
}
