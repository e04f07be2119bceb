package saved

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"evoscope/model/lineage"
)

// The roles of the programs in OpenEvolve's prompts, beside Inspiration.
const (
	topRole     lineage.Role = "top"
	diverseRole lineage.Role = "diverse"
)

var (
	excerptHeading = regexp.MustCompile("^### ((Program|Inspiration) (D?)\\d+ \\([^:\n]*: ([^,)\n]*)[^\n]*)\n+```[^\n]*\n")
	// excerptEnd is what follows the fence that closes an excerpt, and no fence inside its code.
	excerptEnd = regexp.MustCompile(`^\s*(?:$|Key features:|Unique approach:|#{1,3} (?:Program|Inspiration|Diverse|Current|Task))`)
)

// excerptsIn finds the top, diverse and inspiration programs in one of OpenEvolve's prompts.
func excerptsIn(prompt string) []lineage.Excerpt {
	const longestHeading = 300
	var excerpts []lineage.Excerpt
	for at := 0; ; {
		i := strings.Index(prompt[at:], "### ")
		if i < 0 {
			return excerpts
		}
		start := at + i
		at = start + len("### ")
		match := excerptHeading.FindStringSubmatch(prompt[start:min(start+longestHeading, len(prompt))])
		if match == nil || start > 0 && prompt[start-1] != '\n' {
			continue
		}
		from := start + len(match[0])
		length, closed := fencedLength(prompt[from:])
		if !closed {
			return excerpts
		}
		at = from + length + len("\n```")
		excerpt := lineage.Excerpt{Role: topRole, Heading: match[1], Score: math.NaN(), Start: start, End: at}
		if match[2] == "Inspiration" {
			excerpt.Role = lineage.Inspiration
		} else if match[3] == "D" {
			excerpt.Role = diverseRole
		}
		if score, err := strconv.ParseFloat(match[4], 64); err == nil {
			excerpt.Score = score
		}
		excerpt.Code, excerpt.Cut = withoutCutMark(prompt[from : from+length])
		excerpts = append(excerpts, excerpt)
	}
}

// fencedLength returns the length of the code before its closing fence. Where a user's own
// template gives no sign of which fence that is, it is the first.
func fencedLength(text string) (length int, closed bool) {
	const closing, lookAhead = "\n```", 64
	first := strings.Index(text, closing)
	for at := first; at >= 0; {
		rest := text[at+len(closing):]
		if excerptEnd.MatchString(rest[:min(len(rest), lookAhead)]) {
			return at, true
		}
		next := strings.Index(rest, closing)
		if next < 0 || strings.Contains(rest[:next], "\n### ") || strings.Contains(rest[:next], "\n# Current Program") {
			break
		}
		at += len(closing) + next
	}
	return first, first >= 0
}

// withoutCutMark removes the comment with which older versions end the first lines of a program.
func withoutCutMark(code string) (start string, cut bool) {
	last := strings.LastIndexByte(code, '\n')
	if last >= 0 && strings.HasPrefix(code[last:], "\n# ... (") && strings.HasSuffix(code, ")") {
		return code[:last], true
	}
	return code, false
}
