package ideas

import (
	"strings"

	"evoscope/model/outline"
)

// readPrompt reads the lines that a prompt's parent lacks. A heading reaches over the new lines of its section.
func (x *examiner) readPrompt(lines, parent []outline.Line) {
	had := saidIn(parent)
	for i, line := range lines {
		if had[line.Comment] {
			continue
		}
		x.edit.lines++
		reach := 1
		if isHeading(line) {
			for _, under := range until(lines[i+1:], isHeading) {
				if !had[under.Comment] {
					reach++
				}
			}
		}
		x.begin(reach)
		x.note(withoutAsides(withoutShunned(line.Comment)), inSpeech, inComment)
		x.note(headingOf(line.Comment), inSpeech, inDefinition)
	}
}

func isHeading(line outline.Line) bool {
	return strings.HasPrefix(line.Comment, "#") || strings.HasSuffix(strings.TrimRight(line.Comment, "*"), ":")
}

// headingOf returns the few words that a line of a prompt is, or that head it before a colon, or "".
func headingOf(line string) string {
	const mostWords = 5
	heading, _, isCut := strings.Cut(line, ":")
	if !isCut && !strings.HasPrefix(line, "#") || len(strings.Fields(heading)) > mostWords {
		return ""
	}
	return heading
}
