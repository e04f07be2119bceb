package ideas

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"evoscope/model/outline"
)

// comment is a sentence of one that the parent lacks.
type comment struct {
	text string
	// reach counts the new lines that it speaks for. It is 0 over the parent's code, which it may only put in other words.
	reach int
	// isHeadline is true if it opens the description of the program, or of a definition that the parent has too.
	isHeadline bool
}

// commentsOnlyIn returns the new comments of a program.
func commentsOnlyIn(lines, parent, newCode []outline.Line) (comments []comment) {
	had, isNew := saidIn(parent), map[string]bool{}
	for _, line := range newCode {
		isNew[line.Code] = true
	}
	isFirst := true
	var above outline.Line // the last line of code
	for at := 0; at < len(lines); {
		block := blockAt(lines, at)
		at += max(len(block), 1)
		if len(block) == 0 {
			above = lines[at-1]
			isFirst = isFirst && above.Imports()
			continue
		}
		sentences := sentencesOf(block, had)
		if slices.ContainsFunc(sentences, func(sentence string) bool { return sentence != "" }) {
			reach, headsOldDefinition := reachOf(block, above, lines[at:], isNew)
			headsProgram := isFirst && block[0].Code == "" && !above.Defines
			comments = append(comments, commentsOf(sentences, reach, headsProgram || headsOldDefinition)...)
		}
		isFirst = isFirst && len(sentences) == 0
		if block[0].Code != "" {
			above = block[0]
		}
	}
	return comments
}

// reachOf counts the new lines up to the next comment, or in the whole definition that a comment describes.
// It also reports whether the parent has that definition too.
func reachOf(block []outline.Line, above outline.Line, below []outline.Line, isNew map[string]bool) (reach int, headsOldDefinition bool) {
	switch {
	case block[0].Code != "":
		return countNew(block, isNew), false
	case above.Defines:
		return countNew(bodyOf(above, below), isNew), !isNew[above.Code]
	case len(below) > 0 && below[0].Defines:
		return countNew(bodyOf(below[0], below[1:]), isNew), !isNew[below[0].Code]
	}
	return countNew(stepUnder(block[0], below), isNew), false
}

// commentsOf gives a block's reach to its opening sentence. What follows that is detail.
func commentsOf(sentences []string, reach int, isHeadline bool) (comments []comment) {
	for i, sentence := range sentences {
		switch {
		case sentence == "":
		case i == 0:
			comments = append(comments, comment{sentence, reach, isHeadline})
		default:
			comments = append(comments, comment{text: sentence, reach: min(reach, 1)})
		}
	}
	return comments
}

func saidIn(lines []outline.Line) map[string]bool {
	said := map[string]bool{}
	for _, line := range lines {
		if line.Comment != "" {
			said[line.Comment] = true
		}
	}
	return said
}

// blockAt returns the lines of the comment that begins at a line, or none. One beside code is a block of its own.
func blockAt(lines []outline.Line, at int) []outline.Line {
	if lines[at].Code != "" && lines[at].Comment != "" {
		return lines[at : at+1]
	}
	return until(lines[at:], func(line outline.Line) bool { return line.Code != "" })
}

// sentencesOf joins a block's wrapped lines, and leaves out its rules and marks. What the parent has said becomes "".
func sentencesOf(block []outline.Line, had map[string]bool) (sentences []string) {
	var newLines [][]string // of each sentence
	for _, line := range block {
		text := line.Comment
		if !strings.ContainsFunc(text, unicode.IsLetter) || strings.Contains(text, "EVOLVE-BLOCK") {
			continue
		}
		if first, _ := utf8.DecodeRuneInString(text); len(newLines) == 0 || !unicode.IsLower(first) {
			newLines = append(newLines, nil)
		}
		if last := len(newLines) - 1; !had[text] {
			newLines[last] = append(newLines[last], text)
		}
	}
	for _, lines := range newLines {
		sentences = append(sentences, strings.Join(lines, " "))
	}
	return sentences
}

// bodyOf returns the lines that are indented under one.
func bodyOf(head outline.Line, below []outline.Line) []outline.Line {
	return until(below, func(line outline.Line) bool { return line.Indent <= head.Indent && !strings.HasPrefix(line.Code, ")") })
}

// stepUnder returns the lines up to the next comment or definition. Those in a loop or branch that it begins with do not end it.
func stepUnder(comment outline.Line, below []outline.Line) []outline.Line {
	if len(below) == 0 {
		return nil
	}
	first := 1 + len(bodyOf(below[0], below[1:]))
	rest := until(below[first:], func(line outline.Line) bool { return line.Code == "" || line.Defines || line.Indent < comment.Indent })
	return below[:first+len(rest)]
}

func until(lines []outline.Line, ends func(outline.Line) bool) []outline.Line {
	if end := slices.IndexFunc(lines, ends); end >= 0 {
		return lines[:end]
	}
	return lines
}

func countNew(lines []outline.Line, isNew map[string]bool) (count int) {
	for _, line := range lines {
		if isNew[line.Code] {
			count++
		}
	}
	return count
}

func (x *examiner) readComments(comments []comment) {
	const mostHeadlines = 2 // an edit that describes everything anew has no one point
	headlines := 0
	for i, c := range comments {
		text := withoutShunned(c.text)
		point := withoutAsides(text)
		x.begin(c.reach)
		switch {
		case c.isHeadline && headlines < mostHeadlines:
			headlines++
			x.note(point, inSpeech, inComment, inLead)
			x.note(subjectOf(text), inSpeech, inSubject)
		case i == 0 && x.edit.isSmall():
			point = withoutBrackets(text) // what so small an edit is for is its idea
			x.note(point, inSpeech, inComment, inLead)
		case c.reach == 0:
			point = ""
		default:
			x.note(point, inSpeech, inComment)
		}
		if point != text {
			x.begin(0)
			x.note(text, inSpeech, inResponse)
		}
	}
}
