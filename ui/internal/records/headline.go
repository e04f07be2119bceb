package records

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model/curves"
)

type orderKey struct {
	list     **curves.Panel // known by the address of its first element
	headline string
}

// panels returns the log's panels, with the one that the user chose first.
func (v *View) panels() []*curves.Panel {
	panels, chosen := v.log().Panels(), v.env.Selection.ChosenCurve()
	if len(panels) == 0 || chosen == "" {
		return panels
	}
	return v.ordered.Get(orderKey{&panels[0], chosen}, func() []*curves.Panel {
		headline := v.log().Curve(chosen)
		if headline == nil {
			return panels
		}
		others := slices.DeleteFunc(slices.Clone(panels), func(p *curves.Panel) bool { return p == headline })
		return append([]*curves.Panel{headline}, others...)
	})
}

// headlineKeys lets the user choose the headline and the start.
type headlineKeys struct{ *View }

func (headlineKeys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Log} }

// Hides implements kit.Hider.
func (k headlineKeys) Hides(action keymap.Action) bool {
	return action == keymap.NextStart && len(k.run.Log.Starts()) < 2
}

func (k headlineKeys) Do(action keymap.Action) bool {
	if action == keymap.NextStart {
		k.chooseStart()
		return true
	}
	headline := k.Selection().Headline(k.run)
	if action != keymap.Metric || headline == nil {
		return false
	}
	var names []string
	for _, panel := range k.log().Panels() {
		if panel.Shape == curves.Curve {
			names = append(names, panel.Name)
		}
	}
	goal, _ := k.Selection().GoalOf(k.run, headline.Name)
	k.env.PickCurve("Headline", names, goal)
	return true
}
