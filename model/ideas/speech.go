package ideas

import (
	"strings"

	"evoscope/model/explain"
	"evoscope/model/lex"
)

// readResponse reports whether the response is so short that all of it is its lead.
func (x *examiner) readResponse(sentences []string) bool {
	lead := 400 // bytes
	x.begin(0)
	for _, sentence := range sentences {
		sentence = withoutShunned(sentence)
		if lead > 0 {
			x.note(sentence, inSpeech, inResponse, inLead)
		} else {
			x.note(sentence, inSpeech, inResponse)
		}
		lead -= len(sentence)
	}
	return lead > 0 && len(sentences) > 0
}

var (
	// shunning words are followed by what a try gets away from.
	shunning = lex.Set(`avoid avoids avoiding avoided prevent prevents preventing eliminate eliminates eliminating remove removes
		removed removing replace replaces replaced replacing reduce reduces reducing without instead than unlike vs no not`)
	// aiming words are followed by what a step is for, or like.
	aiming = lex.Set("for like as helps")
	// turning words end what either kind has begun, as a sign does.
	turning = lex.Set("with by to and but so via using use while")
	// equipping words are followed by what a program is made with, or for.
	equipping = lex.Set("with using via for")
)

// withoutShunned takes "the sort" out of "keep a heap to avoid the sort".
func withoutShunned(sentence string) string { return withoutClauses(sentence, shunning) }

// withoutAsides leaves "load in bf16" of "load in bf16 (half the bytes) for the tensor cores".
func withoutAsides(sentence string) string { return withoutClauses(withoutBrackets(sentence), aiming) }

func withoutBrackets(sentence string) string {
	pieces := strings.Split(sentence, " (")
	for i := 1; i < len(pieces); i++ {
		_, pieces[i], _ = strings.Cut(pieces[i], ")")
	}
	return strings.Join(pieces, ";")
}

// withoutClauses takes out each of some words, and what follows it up to a sign or one of the turning words.
func withoutClauses(sentence string, openers map[string]bool) string {
	var kept strings.Builder
	from, isInClause := 0, false
	for start, end := explain.NextWord(sentence, 0); start < end; start, end = explain.NextWord(sentence, end) {
		word := strings.ToLower(sentence[start:end])
		if isInClause && !turning[word] && !strings.ContainsAny(sentence[from:start], ".,;:()") {
			from = end
			continue
		}
		isInClause = openers[word] && strings.HasPrefix(sentence[end:], " ")
		if isInClause {
			kept.WriteString(sentence[from:start] + ";")
			from = end
		}
	}
	if from == 0 {
		return sentence
	}
	return kept.String() + sentence[from:]
}

// subjectOf tells what a program is from what it is made with: it returns "GDSF " of "GDSF with a heap".
func subjectOf(headline string) string {
	for start, end := explain.NextWord(headline, 0); start < end; start, end = explain.NextWord(headline, end) {
		if equipping[headline[start:end]] {
			return headline[:start]
		}
	}
	return headline
}
