package attempts

import (
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model/format"
	"evoscope/model/rounds"
	"evoscope/ui/internal/kit"
)

// keys handles the actions that apply beside the inspector.
type keys struct{ *View }

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Attempts} }

func (k keys) Do(action keymap.Action) bool {
	switch a := k.selected.attempt; {
	case action == keymap.Back:
		return k.back()
	case action == keymap.Search:
		k.hits.Ask()
	case action == keymap.Filter:
		k.pickFinding()
	case action == keymap.GoTo:
		k.askAttempt()
	case action == keymap.Next:
		k.step(1)
	case action == keymap.Previous:
		k.step(-1)
	case action == keymap.Parent && a != nil && a.Parent != nil:
		k.choose(spot{a.Branch, a.Parent})
	case action == keymap.Mark && a != nil && k.markID == a.ID():
		k.markID, k.inspector.Compare = "", false
	case action == keymap.Mark && a != nil:
		k.choose(k.selected)
		k.markID, k.inspector.Compare = a.ID(), true
		k.env.Tell("marked " + a.ID() + ": prompts and responses now compare with it; " + k.env.Key(keymap.Back) + " removes the mark")
	default:
		return false
	}
	return true
}

func (k keys) back() bool {
	switch {
	case k.hits.Dismiss():
	case k.deck.Current() == k.lineage:
		k.deck.Show(k.problemsScreen)
	case k.finding > 0:
		k.finding = 0
	case k.markID != "":
		k.markID, k.inspector.Compare = "", false
	default:
		return false
	}
	return true
}

// shows reports whether a spot is what the filter looks for.
func (v *View) shows(s spot) bool {
	return v.finding == 0 || s.attempt != nil && rounds.Findings()[v.finding-1].Shows(s.attempt)
}

func (v *View) pickFinding() {
	options, counts := []string{"all attempts"}, []int{len(v.spots)}
	digits := len(format.Count(len(v.spots)))
	for _, finding := range rounds.Findings() {
		count := 0
		for _, s := range v.spots {
			if s.attempt != nil && finding.Shows(s.attempt) {
				count++
			}
		}
		options, counts = append(options, fmt.Sprintf("%-24s %*s", finding.Name, digits, format.Count(count))), append(counts, count)
	}
	v.env.Pick("Show attempts", options, v.finding, func(i int) {
		if counts[i] == 0 {
			v.env.Tell("there are none of those")
			return
		}
		if v.finding = i; !v.shows(v.selected) {
			v.choose(v.spots[max(slices.IndexFunc(v.spots, v.shows), 0)])
		}
	})
}

func (v *View) step(direction int) {
	if v.hits.Active() {
		v.hits.Step(direction)
		return
	}
	from := slices.Index(v.spots, v.selected)
	for i := 1; i <= len(v.spots); i++ {
		s := v.spots[(from+i*direction+2*len(v.spots))%len(v.spots)]
		if a := s.attempt; a != nil && v.shows(s) && (v.finding > 0 || a.Fixed() || a.Lost()) {
			v.choose(s)
			return
		}
	}
	v.env.Tell("no answer was fixed or lost")
}

func (v *View) askAttempt() {
	v.env.Ask(kit.Question{Label: "go to", Example: "p3, or p3-t0-b1-r2", Accept: func(answer string) error {
		found := append(v.study.Find(answer), v.study.Find("p"+answer)...)
		if len(found) == 0 {
			return fmt.Errorf("no attempt is %q", answer)
		}
		v.choose(spot{found[0].Branch, found[0]})
		return nil
	}})
}
