package programs

import (
	"context"
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model/failure"
	"evoscope/model/lineage"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

var proposalTabs = []string{doc.DiffTab, doc.PromptTab, doc.ResponseTab, doc.CodeTab, artifactsTab}

// proposalsPane lists what was tried and gave no program. Its screen opens from an event, and has its own inspector.
type proposalsPane struct {
	*View
	screen, from *kit.Screen
	reader       *doc.Inspector[proposalKey]
	list         kit.List
	listed       kit.Memo[stamp, []lineage.Proposal]
	at           lineage.Proposal // under the cursor
}

type proposalKey struct {
	fact   *lineage.Fact
	parent lineage.Stamp
}

// showProposal opens the screen of proposals at one of them.
func (v *View) showProposal(fact *lineage.Fact) {
	for v.hits.Dismiss() { // a search has the place of the extra screen
		continue
	}
	p := &proposalsPane{View: v, from: v.deck.Current(), at: lineage.Proposal{Fact: fact}}
	p.reader = doc.NewInspector(v.env, proposalTabs, p.page)
	if fact.HasResponse {
		p.reader.Tab = doc.ResponseTab
	}
	p.screen = &kit.Screen{Name: "Proposals", Panes: []kit.Pane{p, p.reader}, Layout: kit.ListAndDetail, Shared: []kit.Handler{p.reader.Beside()}}
	v.deck.SetExtra(p.screen)
}

// proposals keeps the cursor on its proposal, which a producer may have stated anew.
func (p *proposalsPane) proposals() []lineage.Proposal {
	all := p.listed.Get(p.stamp(), p.start.Proposals)
	isCurrent := func(other lineage.Proposal) bool { return other.ID == p.at.ID && other.Iteration == p.at.Iteration }
	cursor := p.list.Cursor()
	if cursor >= len(all) || !isCurrent(all[cursor]) {
		if i := slices.IndexFunc(all, isCurrent); i >= 0 {
			cursor = i
		}
	}
	p.list.Place(cursor, len(all), false)
	if len(all) > 0 {
		p.at = all[p.list.Cursor()]
	}
	return all
}

func (*proposalsPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

func (p *proposalsPane) Do(action keymap.Action) bool {
	all := p.proposals()
	index, moved := p.list.Move(action)
	switch {
	case moved:
		p.at = all[index]
	case action == keymap.Open:
		p.screen.Focus(p.reader)
	case action == keymap.Back:
		p.deck.SetExtra(nil)
		p.deck.Show(p.from)
	default:
		return false
	}
	return true
}

func (p *proposalsPane) Click(_, y int) {
	all := p.proposals()
	if index, ok := p.list.At(y); ok {
		p.at = all[index]
	}
}

func (p *proposalsPane) Draw(width, height int, _ bool) kit.Frame {
	all := p.proposals()
	frame := kit.Frame{Title: kit.Title("Failed or rejected")}
	if len(all) == 0 {
		frame.Body = kit.Empty("No proposal is on record any longer.", width, height)
		return frame
	}
	from, to := p.list.Window(height)
	labelWidth := len(proposalLabel(all[len(all)-1]))
	for _, proposal := range all[from:to] {
		mark, style := proposalMark(proposal.Rejected)
		row := fmt.Sprintf("%s %-*s %s", mark, labelWidth, proposalLabel(proposal), failure.Brief(proposal.Cause))
		frame.Body = append(frame.Body, text.New(style, row))
	}
	frame.Cursor = p.list.Row()
	frame.Foot = p.list.Position()
	return frame
}

func proposalLabel(p lineage.Proposal) string { return fmt.Sprint("#", p.Iteration) }

// proposalMark tells a rejection, which is the search at work, from a failure.
func proposalMark(rejected bool) (string, theme.Style) {
	if rejected {
		return "−", theme.Muted
	}
	return "✗", theme.Bad
}

// page says what the inspector shows of the proposal under the cursor.
func (p *proposalsPane) page(mode doc.Mode) doc.Page[proposalKey] {
	p.proposals()
	proposal := p.at
	parent := p.lineage.Program(proposal.Parent)
	_, style := proposalMark(proposal.Rejected)
	headline := text.New(style, text.OneLine(proposal.Cause))
	if parent != nil {
		headline = headline.Then(" · ", text.New(theme.Muted, "from "+words.Name(parent)))
	}
	own := subject{label: proposalLabel(proposal), asked: true, Standing: words.StandingOfProposal(p.run, proposal)}
	b := builder{run: p.lineage, mode: mode, own: own, base: p.subjectOf(parent)}
	if detail := proposal.Detail; detail != nil {
		b.own.language = detail.Language
		for _, fact := range workFacts(*detail) {
			headline = headline.Then(" · ", text.New(theme.Muted, fact.value))
		}
	}
	return doc.Page[proposalKey]{
		Key:      proposalKey{fact: proposal.Fact, parent: parent.Stamp()},
		Subject:  proposal.ID,
		Label:    own.label,
		Headline: headline,
		Build: func(context.Context) *doc.Document {
			change := b.run.ProposedChange(proposal)
			return b.document(&change)
		},
	}
}
