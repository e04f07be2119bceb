package parts

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
)

// joined is the screens of a run's first part, followed by those of the parts that come later.
type joined struct {
	kit.View
	env    *kit.Env
	run    *model.Run
	shown  [model.PartCount]bool
	guests []kit.View
}

// View returns the screens of all of a run's parts, also of those that it gains later.
func View(env *kit.Env, run *model.Run) kit.View {
	j := &joined{env: env, run: run}
	j.addParts()
	return j
}

func (j *joined) addParts() {
	for part := range j.run.Parts() {
		if j.shown[part] {
			continue
		}
		j.shown[part] = true
		view := table[part].screens(j.env, j.run)
		if j.View == nil {
			j.View = view
			continue
		}
		j.Deck().Screens = append(j.Deck().Screens, view.Deck().Screens...)
		if guest, ok := view.(kit.Guest); ok {
			guest.Join(j.Deck())
		}
		j.guests = append(j.guests, view)
	}
}

// Refresh implements kit.View.
func (j *joined) Refresh() {
	j.addParts()
	j.View.Refresh()
	for _, guest := range j.guests {
		guest.Refresh()
	}
}

// Do implements kit.View. The part whose screen is shown is asked first.
func (j *joined) Do(action keymap.Action) bool {
	for _, guest := range j.guests {
		if slices.Contains(guest.Deck().Screens, j.Deck().Current()) && guest.Do(action) {
			return true
		}
	}
	return j.View.Do(action)
}

// Selection implements kit.Selector.
func (j *joined) Selection() model.Selection {
	if selector, ok := j.View.(kit.Selector); ok {
		return selector.Selection()
	}
	return j.env.Selection
}

// ShowEvidence implements kit.EvidenceView.
func (j *joined) ShowEvidence(alert report.Alert) {
	if view, ok := j.View.(kit.EvidenceView); ok {
		view.ShowEvidence(alert)
	}
}
