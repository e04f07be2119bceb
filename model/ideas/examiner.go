package ideas

import (
	"cmp"
	"slices"
	"strings"

	"evoscope/model/explain"
	"evoscope/model/lineage"
	"evoscope/model/outline"
)

// examiner reads tries, one at a time.
type examiner struct {
	words     lexicon
	sightings []sighting
	index     map[term]int
	edit      edit
	// parent is as much of its text as is known.
	parent string
	// passage is the one being read.
	passage passage
	// evolvesCode is true if the initial program is known, and defines something.
	evolvesCode bool
}

// edit is what a mention is measured against.
type edit struct {
	// lines counts those that it adds: of code, or of text in a prompt.
	lines int
	// isPrompt is true if the program is text for a model, and isTold if the response is short enough to speak of nothing else.
	isPrompt, isTold bool
	// hasSubject is true if its headline names a method that the parent lacks.
	hasSubject bool
}

// isSmall is true of an edit that its first comment speaks for, wherever that stands.
func (e *edit) isSmall() bool {
	const mostLines = 20
	return e.lines <= mostLines
}

// passage is a line of code or a comment, and the number of new lines that it speaks for.
type passage struct{ number, reach int }

func (x *examiner) begin(reach int) { x.passage = passage{x.passage.number + 1, reach} }

func newExaminer(evolvesCode bool) *examiner {
	return &examiner{words: lexicon{}, index: map[term]int{}, evolvesCode: evolvesCode}
}

func (x *examiner) examine(change *lineage.Change) evidence {
	const mostLines = 2000 // of a larger rewrite, these tell as much as all
	change = change.Masked()
	before, after := explain.Sides(change)
	if before == after && change.Comparable() {
		return evidence{unchanged: true}
	}
	x.sightings = x.sightings[:0]
	clear(x.index)
	x.edit = edit{}
	x.parent = cmp.Or(change.ParentCode.Text, before)
	if before != "" {
		syntax := outline.SyntaxOf(change.Language, after)
		old, updated := syntax.Lines(before), syntax.Lines(after)
		if x.evolvesCode && change.Comparable() && isResponse(updated) {
			return evidence{} // the model only talked, or was cut short, and its words were taken for the program
		}
		come := codeOnlyIn(updated, old)
		if constant, scopes, onlyTuned := explain.Tuned(codeOnlyIn(old, updated), come); onlyTuned {
			return evidence{tuned: tuningName(constant, scopes)}
		}
		if len(come) == 0 && !syntax.Prose && after != "" {
			return evidence{} // comments alone try nothing
		}
		come = come[:min(len(come), mostLines)]
		x.edit = edit{lines: len(come), isPrompt: syntax.Prose}
		if syntax.Prose {
			x.readPrompt(updated, old)
		} else {
			x.readCode(come)
			x.readComments(commentsOnlyIn(updated, old, come))
		}
	}
	x.edit.isTold = x.readResponse(explain.Prose(change))
	x.note(change.Title, inSpeech, inTitle)
	x.markInherited()
	x.edit.hasSubject = slices.ContainsFunc(x.sightings, func(s sighting) bool { return s.isSubject() })
	return evidence{clues: x.clues()}
}

// markInherited finds the terms that the parent has too, and the phrases that only put its words together anew.
func (x *examiner) markInherited() {
	for m := range x.words.mentions(x.parent, inSpeech) {
		if at, seen := x.index[m.term]; seen {
			x.sightings[at].inherited = true
		}
	}
	isInherited := func(word stem) bool {
		at, seen := x.index[term{first: word}]
		return seen && x.sightings[at].inherited
	}
	for i := range x.sightings {
		s := &x.sightings[i]
		if s.isPair() && !s.isCoded() && isInherited(s.first) && (isPlain(s.second) || isInherited(s.second)) {
			s.inherited = true
		}
	}
}

// isResponse reports whether what should be code defines nothing, or has the mark of an edit.
func isResponse(program []outline.Line) bool {
	defines := slices.ContainsFunc(program, func(line outline.Line) bool { return line.Defines })
	hasEdit := slices.ContainsFunc(program, func(line outline.Line) bool { return strings.HasPrefix(line.Code, "<<<<<<<") })
	return !defines || hasEdit
}

func tuningName(constant string, scopes []string) string {
	switch {
	case constant != "":
		return "tuning " + constant
	case len(scopes) > 1:
		return "tuning constants in several places"
	case scopes[0] != "":
		return "tuning constants in " + scopes[0]
	}
	return "tuning constants at the top level"
}

// note counts the terms of a text in one place, and in any that it is also part of.
func (x *examiner) note(text, joiners string, where place, also ...place) {
	for m := range x.words.mentions(text, joiners) {
		// In a prompt, Adam and Taylor are people.
		if m.plain && !m.isPair() || m.isOneWord && x.edit.isPrompt {
			continue
		}
		at, seen := x.index[m.term]
		if !seen {
			at = len(x.sightings)
			x.index[m.term] = at
			x.sightings = append(x.sightings, sighting{mention: m, edit: &x.edit})
		}
		s := &x.sightings[at]
		if s.isBetterSpelledBy(m, where) {
			s.mention = m
		}
		s.counts[where]++
		for _, other := range also {
			s.counts[other]++
		}
		s.isCalled = s.isCalled || where == inCall && m.text == text
		if s.lastPassage != x.passage.number {
			s.lastPassage = x.passage.number
			s.reach += x.passage.reach
		}
	}
}
