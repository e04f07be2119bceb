// Package ideas groups the tries of a run by what they tried, with no model and no network.
//
// A try's clues are the words and pairs of words that it has and its parent lacks: in imports, definitions, calls
// and comments, and in the model's title or response. A clue can be an idea if it is a well-known technique, a library,
// a phrase that ends in a method's noun, or what the model both announces and codes. It must also be central to the
// try: in its title or headline, or over a good share of its new lines. Each try joins the one that weighs most in it
// and that other tries share, or stays ungrouped. Edits that change only constants are grouped by what they tune.
package ideas

import (
	"context"
	"slices"
	"sync"

	"evoscope/model/lineage"
	"evoscope/model/outline"
	"evoscope/model/parallel"
)

// Finder finds the ideas of a run. It remembers what it has read, so a new program costs only its own text. The zero value is ready.
type Finder struct {
	// Progress, if set, is told the share of the texts that has been read, by one goroutine at a time.
	Progress func(share float64)

	mu       sync.Mutex
	examined map[tryKey]*evidence
}

// tryKey changes whenever a try's texts may have.
type tryKey struct {
	stamp    lineage.Stamp // its parent's, if it gave no program
	proposal *lineage.Fact
}

func keyOf(try lineage.Try) tryKey {
	if try.Lost == nil {
		return tryKey{stamp: try.Stamp()}
	}
	if try.HasTexts() {
		return tryKey{try.Parent.Stamp(), try.Lost.Proposal}
	}
	return tryKey{}
}

// Grouping is the tries of a start, by idea.
type Grouping struct {
	Tries []lineage.Try
	// Ideas are in no useful order; Ledger ranks them.
	Ideas []Idea
	// textless are the tries of which no code and no response is on record, or could be read.
	textless []lineage.Try
	// unchanged are those whose code is their parent's.
	unchanged []lineage.Try
}

// Names returns the name of each grouped try's idea.
func (g Grouping) Names() map[*lineage.Program]string {
	names := map[*lineage.Program]string{}
	for _, idea := range g.Ideas {
		for _, try := range idea.Tries {
			names[try.Program] = idea.Name
		}
	}
	return names
}

// Idea is something that tries had in common.
type Idea struct {
	Name  string
	Tries []lineage.Try
	// Tuning is true if they changed only constants.
	Tuning bool
	InBest Presence
	// broughtBy holds the programs that have the idea where their parents lack it.
	broughtBy map[*lineage.Program]bool
}

// Presence says whether a program has an idea.
type Presence uint8

// Untold is for an idea that leaves no name in the code, such as tuning, for one of which only a side word
// is left, and for a program whose code is not known.
const (
	Untold Presence = iota
	Present
	Absent
)

// Plan notes the tries of a start, and returns the work of grouping them, which any goroutine may do.
// If the context ends, the work returns nothing, and keeps what it has read for the next time.
func (f *Finder) Plan(start *lineage.Start) func(context.Context) Grouping {
	tries := start.Tries()
	keys := make([]tryKey, len(tries))
	leads := make([]bool, len(tries))
	for i, try := range tries {
		keys[i] = keyOf(try)
		leads[i] = try.NewBest
	}
	run, seed, best := start.Run(), start.Seed, start.CurrentBest()
	return func(ctx context.Context) Grouping {
		f.mu.Lock()
		defer f.mu.Unlock()
		ofSeed := vocabularyOf(run, seed)
		found := f.examine(ctx, run, tries, keys, ofSeed.isCode)
		if ctx.Err() != nil {
			return Grouping{}
		}
		grouping := Grouping{Tries: tries}
		inBest := vocabularyOf(run, best)
		for _, g := range groupsOf(found, leads, ofSeed) {
			grouping.Ideas = append(grouping.Ideas, ideaOf(g, tries, found, inBest))
		}
		for i, e := range found {
			switch {
			case e.textless:
				grouping.textless = append(grouping.textless, tries[i])
			case e.unchanged:
				grouping.unchanged = append(grouping.unchanged, tries[i])
			}
		}
		return grouping
	}
}

// examine returns the evidence of each try, and reads on several cores what it does not have yet.
func (f *Finder) examine(ctx context.Context, run *lineage.Run, tries []lineage.Try, keys []tryKey, evolvesCode bool) []*evidence {
	found := make([]*evidence, len(tries))
	var unread []int
	for i, key := range keys {
		found[i] = f.examined[key]
		if found[i] == nil || found[i].unreadable {
			unread = append(unread, i)
		}
	}
	examiners := make([]*examiner, parallel.Workers())
	for worker := range examiners {
		examiners[worker] = newExaminer(evolvesCode)
	}
	parallel.Each(ctx, len(unread), func(worker, n int) {
		change := run.ChangeOf(tries[unread[n]])
		e := examiners[worker].examine(&change)
		e.textless = change.Code.From == lineage.NotRecorded && change.Response+change.Title == ""
		e.unreadable = change.Err != nil || change.Code.Err != nil
		found[unread[n]] = &e
		if worker == 0 && f.Progress != nil {
			f.Progress(float64(n) / float64(len(unread)))
		}
	})
	f.examined = make(map[tryKey]*evidence, len(keys))
	for i, key := range keys {
		f.examined[key] = found[i]
	}
	return found
}

// vocabulary is the terms of one program. It is zero if the code is not known.
type vocabulary struct {
	anywhere, inCode map[term]bool
	// isCode is true if it defines something, as no prompt does.
	isCode bool
}

// isOrdinary reports whether a term is two words that are each plain or the program's own.
func (v vocabulary) isOrdinary(t term) bool {
	isKnown := func(word stem) bool { return isPlain(word) || v.anywhere[term{first: word}] }
	return t.isPair() && isKnown(t.first) && isKnown(t.second)
}

func vocabularyOf(run *lineage.Run, p *lineage.Program) vocabulary {
	if p == nil {
		return vocabulary{}
	}
	code := run.Code(p)
	if code.From == lineage.NotRecorded {
		return vocabulary{}
	}
	v := vocabulary{anywhere: map[term]bool{}, inCode: map[term]bool{}}
	words := lexicon{}
	for m := range words.mentions(code.Text, inSpeech) {
		v.anywhere[m.term] = true
	}
	for _, line := range outline.SyntaxOf(run.LanguageOf(p), code.Text).Lines(code.Text) {
		v.isCode = v.isCode || line.Defines
		for _, token := range outline.Tokens(line.Code) {
			for m := range words.mentions(token, inSpeech) {
				v.inCode[m.term] = v.inCode[m.term] || outline.IsName(token)
			}
		}
	}
	return v
}

func ideaOf(g group, tries []lineage.Try, found []*evidence, best vocabulary) Idea {
	idea := Idea{Name: g.name, Tuning: len(g.terms) == 0, broughtBy: map[*lineage.Program]bool{}}
	coded := 0
	for _, i := range g.members {
		idea.Tries = append(idea.Tries, tries[i])
		if idea.Tuning {
			continue
		}
		if c := found[i].clueOf(g.core); c != nil && c.written {
			idea.broughtBy[tries[i].Program] = true
			if c.coded {
				coded++
			}
		}
	}
	isInCode := 2*coded > len(g.members)
	isNamed := func(t term) bool { return best.anywhere[t] || best.anywhere[t.essence()] }
	_, isCoded := best.inCode[g.core]
	switch {
	case best.anywhere == nil || idea.Tuning:
	case isCoded, best.anywhere[g.core] && (!isInCode || !best.isCode): // a comment may outlive its code
		idea.InBest = Present
	case isInCode && !slices.ContainsFunc(g.terms, isNamed):
		idea.InBest = Absent
	}
	return idea
}
