package attempts

import (
	"context"
	"fmt"
	"strings"

	"evoscope/model/conversation"
	"evoscope/model/rounds"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

const (
	attemptTab   = "Attempt"
	verifiersTab = "Verifiers"
	recordTab    = "Record"
)

var inspectorTabs = []string{attemptTab, verifiersTab, doc.PromptTab, doc.ResponseTab, recordTab}

type pageKey struct {
	spot
	base *rounds.Attempt
}

// page says what the inspector shows of the selection. Problems never change, so the builder may hold them.
func (v *View) page(mode doc.Mode) doc.Page[pageKey] {
	s, a := v.selected, v.selected.attempt
	page := doc.Page[pageKey]{Key: pageKey{spot: s}, Subject: s.id(), Label: s.id()}
	if a == nil {
		page.Build = func(context.Context) *doc.Document { return withoutRounds(s.branch) }
		return page
	}
	base := a.Parent
	if mark := v.byID[v.markID].attempt; mark != nil && mark != a {
		base, page.Subject = mark, page.Subject+" against "+v.markID
	}
	page.Key.base, page.Headline = base, headline(a)
	page.Build = func(context.Context) *doc.Document { return build(a, base, mode) }
	return page
}

func headline(a *rounds.Attempt) text.Line {
	line := text.New(theme.Bad, "✗ wrong")
	switch {
	case a.Fixed():
		line = text.New(theme.Good, "✓ right, fixed in this round")
	case a.Correct:
		line = text.New(theme.Good, "✓ right")
	case a.Lost():
		line = text.New(theme.Bad, "✗ wrong, lost in this round")
	}
	return line.Add(theme.Muted, ": ").Add(theme.Bold, words.Answer(a)).Then(" · ", words.Votes(a))
}

func withoutRounds(b *rounds.Branch) *doc.Document {
	if b == nil || b.Error == "" {
		return doc.Nothing("There is no attempt to show.")
	}
	d := &doc.Document{Plain: b.Error, File: "error.txt", Prose: true, Notes: text.New(theme.Bad, "✗ this branch crashed: "+b.Model())}
	d.AddText(theme.Plain, b.Error)
	return d
}

func build(a, base *rounds.Attempt, mode doc.Mode) *doc.Document {
	t, err := a.Transcript()
	switch {
	case err != nil:
		return doc.Nothing(err.Error())
	case mode.Tab == attemptTab:
		return attempt(a, t)
	case mode.Tab == verifiersTab:
		return reviews(a, t)
	case mode.Tab == recordTab:
		return doc.Tree(t.Raw, "steps.json")
	}
	what, textOf := "prompt", (*rounds.Transcript).Prompt
	if mode.Tab == doc.ResponseTab {
		what, textOf = "response", (*rounds.Transcript).Response
	}
	if !mode.Compare || base == nil {
		d := &doc.Document{Plain: textOf(t), File: what + ".md", Prose: true}
		if d.AddMarkdown(strings.TrimLeft(d.Plain, "\n")); mode.Compare {
			d.Notes = text.New(theme.Muted, "the first round: nothing to compare with")
		}
		return d
	}
	other, err := base.Transcript()
	if err != nil {
		return doc.Nothing(err.Error())
	}
	d := doc.Diff(what, textOf(other), textOf(t), doc.DiffStyle{SideBySide: mode.SideBySide})
	d.Notes = text.New(theme.Accent, what+" against "+base.ID()).Then(" ", d.Notes)
	return d
}

func attempt(a *rounds.Attempt, t *rounds.Transcript) *doc.Document {
	problem := a.Branch.Problem
	d := &doc.Document{Plain: t.Response(), File: "response.md", Prose: true}
	d.Section(text.New(theme.Bold, "Question"), "question", false, func() { d.AddText(theme.Plain, problem.Question) })
	d.Add(text.New(theme.Bold, "Ground truth  ").Add(theme.Good, text.OneLine(problem.Truth)))
	for _, turn := range t.Policy.Reply() {
		if turn.Role == conversation.Assistant {
			d.Add(nil)
		}
		d.AddTurn(turn)
	}
	if t.Report != "" {
		d.Add(nil)
		d.Section(text.New(theme.Bold, "Aggregate report  ").Then("", words.Votes(a)), "aggregate", false, func() { d.AddText(theme.Plain, t.Report) })
	}
	return d
}

func reviews(a *rounds.Attempt, t *rounds.Transcript) *doc.Document {
	if len(t.Reviews) == 0 && t.Report == "" {
		return doc.Nothing("No verifier looked at this attempt: the policy gave no answer, or enable_verify is false.")
	}
	d := &doc.Document{Plain: t.Reports(), File: "reports.md", Prose: true}
	d.Section(text.New(theme.Accent|theme.Bold, "Aggregate report  ").Then("", words.Votes(a)), "aggregate", false, func() { d.AddText(theme.Plain, t.Report) })
	for i, review := range t.Reviews {
		vote := text.New(theme.Muted, "no vote")
		if verdict := review.Vote(); verdict != rounds.Unverified {
			if vote = text.New(theme.Plain, verdict.String()); (verdict == rounds.Accepted) != a.Correct {
				vote = text.New(theme.Warn, verdict.String()+", wrongly")
			}
		}
		d.Add(nil)
		d.Section(text.New(theme.Accent|theme.Bold, fmt.Sprintf("Verifier %d  ", i+1)).Then("", vote), "verifier", false, func() {
			for _, turn := range review.Turns.Reply() {
				d.AddTurn(turn)
			}
			if review.Turns.Last(conversation.Assistant) != review.Report {
				d.AddTurn(conversation.Turn{Role: conversation.Assistant, Text: review.Report})
			}
		})
	}
	return d
}
