package runs

import (
	"slices"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/ui/internal/plots"
)

// keys handles the actions that apply on every screen of the view.
type keys struct{ *View }

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Comparing} }

func (k keys) Hides(action keymap.Action) bool {
	return action == keymap.NextTab && len(k.ranking.Tasks) < 2
}

func (k keys) Do(action keymap.Action) bool {
	switch action {
	case keymap.GroupBy:
		k.pickGrouping()
	case keymap.Metric:
		k.pickMetric()
	case keymap.Rank:
		ways := []model.RankBy{model.ByTail, model.ByLast, model.ByBest, model.ByCommonStep}
		options := []string{"the mean of the last tenth", "the last value", "the best value", "the value at a point that all runs reached"}
		k.env.Pick("Rank by", options, slices.Index(ways, k.ranking.By), func(i int) { k.env.Selection.RankBy = ways[i] })
	case keymap.NextTab:
		k.turnTask(1)
	case keymap.PreviousTab:
		k.turnTask(-1)
	default:
		return false
	}
	return true
}

// pickGrouping offers each setting alone and, once the runs are grouped by some, together with those.
func (k keys) pickGrouping() {
	settings := slices.DeleteFunc(k.settings.Differences(k.compared()), func(key string) bool { return slices.Contains(k.currentTask().Keys, key) })
	ways := append([]string{"", model.Ungrouped, model.ByPath}, settings...)
	if by := k.sweep.GroupBy; !slices.Contains(ways[:3], by) {
		if strings.Contains(by, ",") {
			ways = append(ways, by)
		}
		for _, key := range settings {
			if !slices.Contains(strings.Split(by, ","), key) {
				ways = append(ways, by+","+key)
			}
		}
	}
	options := append([]string{"together if they differ only in seed", "no grouping: each run by itself", "together if their paths differ only in a counter"}, ways[3:]...)
	k.env.Pick("Group runs; choose again to add a setting", options, max(slices.Index(ways, k.sweep.GroupBy), 0), func(i int) {
		k.sweep.GroupBy = ways[i]
		k.edits++
	})
}

func (k keys) pickMetric() {
	var all plots.Line
	for _, run := range k.compared() {
		all.Members = append(all.Members, plots.MemberOf(run, nil))
	}
	var catalogue plots.Catalogue
	catalogue.Update([]plots.Line{all})
	k.env.PickCurve("Compare on", catalogue.Names(), k.currentTask().Goal)
}

// turnTask moves the cursor to the best run of another task.
func (k keys) turnTask(by int) {
	count := len(k.ranking.Tasks)
	if count < 2 {
		k.env.Tell("the runs are all at one task")
		return
	}
	group := &k.ranking.Tasks[(k.task+by+count)%count].Groups[0]
	k.selected = group.Drawn()[0].Key
	k.table.selectGroup(group)
}
