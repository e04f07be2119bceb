package failure

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	nameList = regexp.MustCompile(`\[('[^']*'(, )?)*\]`)
	// figure is a number, or an id or an address with digits in it.
	figure = regexp.MustCompile(`\b(?:0x)?[0-9a-f-]*\d[0-9a-f.,-]*[0-9a-f]\b|\d+(?:\.\d+)?`)
	// label is what one source puts before an error and another does not: "evaluation crashed: ", or its class.
	label = regexp.MustCompile(`^(?:` + Crashed + `)?(?:[\w.]*(?:[Ee]rror|Exception): )?`)
)

// splitLabel takes a brief cause apart.
func splitLabel(brief string) (opening, rest string) {
	opening = label.FindString(brief)
	return opening, brief[len(opening):]
}

// classOf returns the class of exception that a brief cause opens with, as in "KeyError: ", or "".
func classOf(brief string) string {
	opening, _ := splitLabel(brief)
	return strings.TrimPrefix(opening, Crashed)
}

// patternWords splits a brief cause, with its lists of names emptied so that repeats have equally many words.
func patternWords(brief string) []string {
	if strings.Contains(brief, "[") {
		brief = nameList.ReplaceAllString(brief, "[…]")
	}
	return strings.Fields(brief)
}

// keyOf drops what differs between repeats of one failure: labels, ids, sizes, times, line
// numbers and lists of names. A status in brackets, or a number after "code", is part of the cause.
func keyOf(brief string) string {
	_, rest := splitLabel(brief)
	words := patternWords(rest)
	for i, word := range words {
		isStatus := len(word) >= 5 && word[0] == '(' && word[4] == ')' || i > 0 && strings.HasPrefix(words[i-1], "code")
		if strings.ContainsAny(word, "0123456789") && !isStatus {
			words[i] = "#"
		}
	}
	return strings.Join(words, " ")
}

// Merge returns what two brief causes of one kind have in common, with N where their numbers differ.
func Merge(a, b string) string {
	if a == "" || a == b {
		return b
	}
	class := cmp.Or(classOf(a), classOf(b))
	opening, a := splitLabel(a)
	otherOpening, b := splitLabel(b)
	if opening != otherOpening {
		opening = class
	}
	words, others := patternWords(a), patternWords(b)
	for i := range min(len(words), len(others)) {
		words[i] = mergePieces(words[i], others[i])
	}
	return opening + strings.Join(words, " ")
}

// piece is a part of a path, or of a place such as "main.m2:12:3".
var piece = regexp.MustCompile(`[^/\\:]+`)

// mergePieces leaves the digits of those pieces in which two words agree.
func mergePieces(a, b string) string {
	if a == b {
		return a
	}
	others := piece.FindAllString(b, -1)
	if len(others) != len(piece.FindAllString(a, -1)) {
		return mergeWords(a, b)
	}
	return piece.ReplaceAllStringFunc(a, func(own string) string {
		other := others[0]
		others = others[1:]
		return mergeWords(own, other)
	})
}

// mergeWords keeps the brackets and quotes around a word.
func mergeWords(a, b string) string {
	if a == b {
		return a
	}
	if pattern := figure.ReplaceAllString(a, "N"); pattern == figure.ReplaceAllString(b, "N") {
		return pattern
	}
	unopened := strings.TrimLeft(a, `([{<'"`)
	bare := strings.TrimRight(unopened, `)]}>'",:;.`)
	return a[:len(a)-len(unopened)] + "N" + unopened[len(bare):]
}
