package programs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"evoscope/keymap"
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// ideasPane is the ledger of ideas. It groups the tries in the background, for as long as it is in view.
type ideasPane struct {
	*View
	list kit.List
	at   string // the name of the idea under the cursor, or "" until the user has moved it

	finder   ideas.Finder
	loader   kit.Loader[int, ideas.Grouping]
	progress atomic.Int32 // in per cent
	round    int
	work     func(context.Context) ideas.Grouping // nil between rounds
	planned  stamp
	startKey string          // of the start that grouping is of
	grouping *ideas.Grouping // nil until the first round has ended
	counted  kit.Memo[ledgerKey, ideas.Ledger]
	laidOut  kit.Memo[ledgerKey, []text.Line]
}

type ledgerKey struct {
	grouping *ideas.Grouping
	filter   string
	width    int
}

func newIdeasPane(v *View) *ideasPane {
	p := &ideasPane{View: v}
	p.finder.Progress = func(share float64) {
		if percent := int32(100 * share); p.progress.Swap(percent) != percent {
			v.env.Tasks.Wake()
		}
	}
	return p
}

// regroup keeps the grouping up with the run. A round that has begun is let end, or a live run would never show one.
func (p *ideasPane) regroup() {
	if key := p.start.Key(); p.startKey != key {
		p.startKey = key
		p.grouping, p.work, p.planned = nil, nil, stamp{}
	}
	for p.work != nil || p.planned != p.stamp() && !p.env.Loading {
		if p.work == nil {
			p.work = p.finder.Plan(p.start)
			p.planned = p.stamp()
			p.round++
		}
		grouping, ready := p.loader.Get(p.env.Tasks, p.round, p.work)
		if !ready {
			return
		}
		p.grouping, p.work = &grouping, nil
	}
}

func (p *ideasPane) key(width int) ledgerKey {
	return ledgerKey{p.grouping, p.filter.text, width}
}

// ledger counts the tries that pass the filter, and keeps the cursor on its idea.
func (p *ideasPane) ledger() ideas.Ledger {
	if p.grouping == nil {
		return ideas.Ledger{}
	}
	ledger := p.counted.Get(p.key(0), func() ideas.Ledger { return p.grouping.Ledger(p.filter.matches) })
	at := slices.IndexFunc(ledger.Entries, func(e ideas.Entry) bool { return e.Name == p.at })
	p.list.Place(max(at, 0), len(ledger.Entries), false)
	return ledger
}

func (*ideasPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Lists, keymap.Moving} }

func (p *ideasPane) Do(action keymap.Action) bool {
	entries := p.ledger().Entries
	index, moved := p.list.Move(action)
	switch {
	case len(entries) == 0:
		return false
	case moved:
		p.at = entries[index].Name
	case action == keymap.Open:
		p.open(entries[p.list.Cursor()])
	default:
		return false
	}
	return true
}

func (p *ideasPane) open(e ideas.Entry) {
	p.at = e.Name
	p.showTries(e.Name, func() []lineage.Try { return e.Tries }, e.Tries[0])
}

func (p *ideasPane) Click(_, y int) {
	entries := p.ledger().Entries
	if index, ok := p.list.At(y - 1); ok {
		p.at = entries[index].Name
	}
}

func (p *ideasPane) Draw(width, height int, focused bool) kit.Frame {
	p.regroup()
	if p.grouping == nil {
		return kit.Frame{Title: kit.Title("Ideas"), Body: kit.Empty(fmt.Sprintf("Reading the tries… %d%%", p.progress.Load()), width, height)}
	}
	ledger := p.ledger()
	if len(ledger.Entries) == 0 {
		return kit.Frame{Title: kit.Title("Ideas", p.filter.text), Body: kit.Empty(words.NoIdeas(ledger), width, height)}
	}
	lines := p.laidOut.Get(p.key(width), func() []text.Line { return text.Columns(words.IdeaTable(ledger.Entries, width)) })
	from, to := p.list.Window(height - 1)
	frame := kit.Frame{
		Title: kit.Title("Ideas", format.Count(len(ledger.Entries))+" inferred", p.filter.text),
		Note:  text.New(theme.Muted, words.Ungrouped(ledger)),
		Body:  slices.Concat(lines[:1], lines[1+from:1+to]),
	}
	if !frame.NoteFits(width) {
		frame.Note = text.New(theme.Muted, words.UngroupedCount(ledger))
	}
	if focused {
		frame.Cursor = p.list.Row() + 1
		frame.Foot = text.New(theme.Muted, aboutIdea(ledger.Entries[p.list.Cursor()])).Clip(width - len("  1,000/1,000"))
	}
	frame.Foot = frame.Foot.Then("  ", p.list.Position())
	return frame
}

// aboutIdea says what a narrow table has no room for.
func aboutIdea(e ideas.Entry) string {
	facts := []string{words.Iterations(e)}
	if e.CameBack {
		facts = append(facts, words.CameBackMark+" removed, and came back")
	}
	if e.Dollars > 0 {
		facts = append(facts, words.Dollars(e.Dollars))
	}
	if e.Cause != "" {
		facts = append(facts, format.Count(e.FailedByCause)+" × "+e.Cause)
	}
	return strings.Join(facts, " · ")
}
