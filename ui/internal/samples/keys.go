package samples

import "evoscope/keymap"

// keys handles the actions that are the same on every screen.
type keys struct{ *browser }

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Rollouts} }

func (k keys) Hides(action keymap.Action) bool {
	switch action {
	case keymap.NextSplit:
		return k.splitLabel() == ""
	case keymap.Mark:
		return !k.opened
	case keymap.FollowPrompt:
		return k.browser == &k.prompts.browser || k.split() == nil || len(k.split().Steps) == 1
	}
	return false
}

func (k keys) Do(action keymap.Action) bool {
	switch {
	case action == keymap.Back && k.mark != nil:
		k.mark = nil
	case action == keymap.Mark:
		k.toggleMark()
	case action == keymap.Search:
		k.habits.ask(k.screen)
	case action == keymap.NextSplit:
		k.nextSplit()
	case action == keymap.FollowPrompt:
		k.prompts.follow(k.screen, k.completions.current())
	default:
		return false
	}
	return true
}

func (k keys) toggleMark() {
	switch selected := k.completions.current(); {
	case selected == nil:
	case k.mark != nil && k.mark.Sample == selected.Sample:
		k.mark = nil
	default:
		k.mark = selected
		k.env.Tell("marked " + selected.ID() + "; select another completion, and " + k.env.Key(keymap.ShowDiff) + " compares the two")
	}
}
