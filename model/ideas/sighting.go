package ideas

import (
	"math"
	"slices"
)

// place is where a try mentions a term.
type place uint8

const (
	inTitle place = iota
	inImport
	inDefinition
	inCall
	inString
	inVariable
	inComment
	inResponse
	// inLead is a headline or the opening of the response, where a model says its main point.
	inLead
	// inSubject is the part of a headline that says what the program is.
	inSubject
	places
)

// worth says how strongly a first mention in each place suggests that a term is the try's idea.
var worth = [places]float64{inTitle: 5, inImport: 4, inDefinition: 3.5, inCall: 3, inString: 1.5, inVariable: 0.8, inComment: 1.2, inResponse: 1.2, inLead: 1.5, inSubject: 2}

// sighting counts a try's mentions of one term.
type sighting struct {
	mention
	counts [places]int
	// reach counts the new lines that have the term, or that a comment or definition with it speaks for.
	reach, lastPassage int
	// inherited is true if the parent has the term too.
	inherited bool
	// isCalled is true if it is the whole name of a function that the try calls.
	isCalled bool
	edit     *edit
}

// isBetterSpelledBy prefers a full name to an acronym, and a noun in a sentence to a name in code, as a researcher would.
func (s *sighting) isBetterSpelledBy(m mention, where place) bool {
	switch {
	case m.technique && s.acronym:
		return true
	case m.method != s.method:
		return m.method
	}
	return !m.technique && where >= inComment && !s.isSpoken()
}

func (s *sighting) isSpoken() bool {
	return s.counts[inTitle]+s.counts[inComment]+s.counts[inResponse] > 0
}

func (s *sighting) isNamed() bool {
	return s.counts[inTitle]+s.counts[inImport]+s.counts[inDefinition]+s.counts[inCall]+s.counts[inString] > 0
}

func (s *sighting) isCoded() bool { return slices.Max(s.counts[inImport:inComment]) > 0 }

func (s *sighting) isWritten() bool { return s.isCoded() || s.counts[inComment] > 0 }

// isDone is false for what a try only mentions, in its response or in a comment by the way.
func (s *sighting) isDone() bool {
	return s.isCoded() || s.counts[inTitle] > 0 || s.counts[inComment] > 0 && s.isCentral()
}

// Shares of an edit's new lines. Code that names a well-known technique is surer evidence than a comment or another name, and needs less.
const largeShare, fairShare = 1.0 / 4, 1.0 / 12

func (s *sighting) share() float64 { return float64(s.reach) / float64(max(s.edit.lines, 1)) }

// isSubject is true of a new method that a headline names first.
func (s *sighting) isSubject() bool {
	return s.counts[inSubject] > 0 && !s.inherited && !s.isPart && (s.technique || s.isPair() && s.isProven())
}

// isCentral is false for a small part of a large edit, for what only serves its subject, and for what a long response only speaks of.
func (s *sighting) isCentral() bool {
	isAnnounced := s.counts[inLead] > 0 && !s.edit.isPrompt
	switch {
	case s.counts[inTitle] > 0, s.counts[inSubject] > 0 && !s.isPart:
		return true
	case s.edit.hasSubject:
		return false
	case !s.technique && !s.isPair() && !s.isCoded(): // one word in a sentence may be about anything
		return false
	case s.isPart:
		fillsSmallEdit := s.isWritten() && s.edit.isSmall() && (isAnnounced || s.share() >= largeShare)
		return fillsSmallEdit || s.isCoded() && s.counts[inSubject] > 0
	case !s.isWritten():
		return isAnnounced && (s.edit.isTold || s.edit.lines == 0)
	case isAnnounced, s.counts[inImport] > 0 && (s.technique || s.isSpoken()):
		return true
	case s.technique && s.isCoded() && !s.edit.isPrompt:
		return s.share() >= fairShare
	}
	return s.share() >= largeShare
}

// isProven tells the name of a method from that of a helper or a variable, and from two words that happen to meet.
func (s *sighting) isProven() bool {
	isDefined := s.counts[inDefinition] > 0
	isAnnounced := s.counts[inLead] > 0
	isSaidAndCoded := s.isSpoken() && s.isCoded()
	switch {
	case s.technique:
		return true
	case s.edit.isPrompt: // its ideas head its lines, and one word is too little for one
		return s.isPair() && !s.plain && isDefined
	case s.counts[inTitle]+s.counts[inImport]+s.counts[inString] > 0:
		return true
	case s.method:
		return isDefined || s.counts[inComment] > 0 || isSaidAndCoded
	case s.isPair():
		return isSaidAndCoded && (isAnnounced || s.device)
	case s.acronym && s.isSpoken() && isDefined:
		return true
	}
	return isAnnounced && (isDefined || s.counts[inCall] > 0)
}

// weight grows slowly with repeats, and most where code and words agree.
func (s *sighting) weight() (weight float64) {
	const agreement, technique, acronym, methodPair, pair, plainPair = 1.5, 2.5, 1.5, 1.6, 1.1, 0.8
	const announcement, aside, mostRepeats = 2, 0.5, 4
	if s.inherited {
		return worth[inTitle] * float64(min(s.counts[inTitle], 1))
	}
	for where, count := range s.counts {
		if count > 0 {
			weight += worth[where] * (1 + math.Log(float64(min(count, mostRepeats)))/2)
		}
	}
	if s.isSpoken() && s.isCoded() {
		weight *= agreement
	}
	if !s.isCentral() {
		weight *= aside
	}
	if s.technique && s.isWritten() && s.counts[inLead]+s.counts[inTitle] > 0 { // of the many that a rewrite uses, it is about this one
		weight *= announcement
	}
	switch {
	case s.technique && s.isDone():
		return weight * technique
	case s.technique && s.counts[inComment] > 0, !s.technique && s.acronym && s.isSpoken():
		return weight * acronym
	case s.plain:
		return weight * plainPair
	case s.isPair() && s.method:
		return weight * methodPair
	case s.isPair():
		return weight * pair
	}
	return weight
}
