package samples

import (
	"cmp"
	"context"
	"math"
	"slices"

	"evoscope/keymap"
	"evoscope/model/format"
	"evoscope/model/rollouts"
	"evoscope/model/secret"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

const (
	conversationTab = "Conversation"
	recordTab       = "Record"
)

var inspectorTabs = []string{conversationTab, doc.DiffTab, doc.PromptTab, doc.ResponseTab, recordTab}

// reader is the inspector, with the keys that suit a completion.
type reader struct {
	*doc.Inspector[pageKey]
	of *browser
}

// Hides leaves the footer to the list until a completion is being read.
func (r reader) Hides(action keymap.Action) bool {
	if !r.of.isReading() || action == keymap.ShowPrompt {
		return true
	}
	return action != keymap.Compare && r.Inspector.Hides(action)
}

func (r reader) Do(action keymap.Action) bool {
	switch {
	case action == keymap.Compare && r.Tab == doc.DiffTab:
		r.Tab = conversationTab
	case action == keymap.Compare && r.Tab != doc.PromptTab:
		r.Tab = doc.DiffTab
	default:
		return r.Inspector.Do(action)
	}
	return true
}

type pageKey struct {
	shown, base *rollouts.Sample
	stacked     bool
}

func (b *browser) page(mode doc.Mode) doc.Page[pageKey] {
	r := b.completions.current()
	if r == nil {
		return doc.Page[pageKey]{Build: func(context.Context) *doc.Document { return doc.Nothing("There is no completion to show.") }}
	}
	if b.beforePage != nil {
		b.beforePage(r)
	}
	base := b.mark
	if base == nil || base.Sample == r.Sample {
		base = b.rival(r)
	}
	page := doc.Page[pageKey]{Key: pageKey{shown: r.Sample, stacked: b.stacked}, Subject: r.ID(), Label: r.ID(), Headline: b.headline(r, mode)}
	if base != nil {
		page.Key.base = base.Sample
	}
	page.Build = func(context.Context) *doc.Document { return build(r, base, mode, page.Key.stacked) }
	return page
}

func (b *browser) headline(r *rollouts.Rollout, mode doc.Mode) text.Line {
	line := text.New(theme.Muted, "reward ").Add(b.rewardStyle(r.Reward)|theme.Bold, format.Short(r.Reward))
	if r.Source.Summed {
		line = line.Add(theme.Muted, " (summed)")
	}
	if mode.Tab == doc.DiffTab {
		return line
	}
	if advantage := r.Advantage(); !math.IsNaN(advantage) {
		line = line.Add(theme.Muted, " · advantage ").Add(theme.Plain, signed(advantage))
		if math.IsNaN(r.RecordedAdvantage) {
			line = line.Add(theme.Muted, " (computed)")
		}
	}
	for _, score := range r.Scores {
		line = line.Add(theme.Muted, " · "+score.Name+" ").Add(theme.Plain, format.Short(score.Value))
	}
	return line
}

func build(r, base *rollouts.Rollout, mode doc.Mode, stacked bool) *doc.Document {
	t, err := r.Text()
	if err != nil {
		return doc.Nothing(err.Error())
	}
	what, textOf := "response", func(t rollouts.Text) string { return t.Completion }
	switch mode.Tab {
	case conversationTab:
		return conversationOf(t, stacked)
	case recordTab:
		return doc.Tree(secret.Masked(t.Raw), "record.json")
	case doc.PromptTab:
		what, textOf = "prompt", func(t rollouts.Text) string { return t.Prompt }
	}
	if mode.Tab != doc.DiffTab && !mode.Compare {
		if textOf(t) == "" {
			return doc.Nothing(cmp.Or(t.Note, "The "+what+" is empty."))
		}
		d := &doc.Document{Plain: textOf(t), File: what + ".txt", Prose: true}
		d.AddText(theme.Plain, d.Plain)
		return d
	}
	if base == nil {
		return doc.Nothing("This is its group's only completion. Mark any other to compare the two.")
	}
	other, err := base.Text()
	switch {
	case err != nil:
		return doc.Nothing(err.Error())
	case t.Missing() || other.Missing():
		return doc.Nothing("The text of " + r.ID() + " or of " + base.ID() + " was not saved.")
	}
	// With a last newline on both, a line that ends only one of them still counts as the same.
	d := doc.Diff(what, textOf(other)+"\n", textOf(t)+"\n", doc.DiffStyle{SideBySide: mode.SideBySide, Bare: true})
	d.Notes = text.New(theme.Accent, "against "+base.ID()).Add(theme.Muted, " (reward "+format.Short(base.Reward)+")").Then(" ", d.Notes)
	return d
}

// conversationOf opens at the completion if the pane is small, since that is what differs within a group.
func conversationOf(t rollouts.Text, small bool) *doc.Document {
	if t.Missing() {
		return doc.Nothing(t.Note)
	}
	request, reply := t.Turns()
	d := &doc.Document{Plain: slices.Concat(request, reply).Flatten(), File: "conversation.txt", Prose: true}
	if t.Note != "" {
		d.AddText(theme.Muted, t.Note)
	}
	if tools := len(t.Tools.Items); tools > 0 {
		heading := text.New(theme.Accent|theme.Bold, "Tools").Add(theme.Muted, "  "+format.Plural(tools, "schema"))
		d.Section(heading, "tools", true, func() { d.AddTree(t.Tools, nil) })
	}
	d.AddConversation(request)
	if small {
		d.Hunks = true
		for i := range d.Rows {
			d.Rows[i].Stop = false
		}
	}
	d.AddConversation(reply)
	d.FoldThinking()
	if len(reply) == 0 {
		d.Add(text.New(theme.Warn, "The completion is empty."))
	}
	if t.Truth != "" {
		const long = 200
		d.Add(nil)
		d.Section(text.New(theme.Bold, "Right answer"), "truth", len(t.Truth) > long, func() { d.AddText(theme.Good, t.Truth) })
	}
	return d
}
