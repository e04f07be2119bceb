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
	panels, chosen := v.run.Log.Panels(), v.env.Selection.ChosenCurve()
	if len(panels) == 0 || chosen == "" {
		return panels
	}
	return v.ordered.Get(orderKey{&panels[0], chosen}, func() []*curves.Panel {
		headline := v.run.Curve(chosen)
		if headline == nil {
			return panels
		}
		others := slices.DeleteFunc(slices.Clone(panels), func(p *curves.Panel) bool { return p == headline })
		return append([]*curves.Panel{headline}, others...)
	})
}

// headlineKeys lets the user choose the headline.
type headlineKeys struct{ *View }

func (headlineKeys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Log} }

func (k headlineKeys) Do(action keymap.Action) bool {
	headline := k.env.Selection.Headline(k.run)
	if action != keymap.Metric || headline == nil {
		return false
	}
	var names []string
	for _, panel := range k.run.Log.Panels() {
		if panel.Shape == curves.Curve {
			names = append(names, panel.Name)
		}
	}
	k.env.PickCurve("Headline", names, k.env.Selection.GoalFor(headline.Name))
	return true
}
