package explain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxReasonRunes = 200

// oneLine cuts a text that is too long for a reason, at a word.
func oneLine(text string) string {
	line := strings.TrimRight(text, ": ")
	runes := []rune(line)
	if len(runes) <= maxReasonRunes {
		return line
	}
	line = string(runes[:maxReasonRunes-1])
	if space := strings.LastIndexByte(line, ' '); space > len(line)/2 {
		line = line[:space]
	}
	return strings.TrimRight(line, " ,;:(") + "…"
}

// sentences splits a paragraph whose words are separated by single spaces.
func sentences(paragraph string) []string {
	var list []string
	start := 0
	for i, r := range paragraph {
		end := i + utf8.RuneLen(r)
		switch r {
		case '.', '!', '?':
			rest, spaced := strings.CutPrefix(paragraph[end:], " ")
			next, _ := utf8.DecodeRuneInString(rest)
			if !spaced || unicode.IsLower(next) || isAbbreviation(paragraph[:i]) {
				continue
			}
		case '。', '！', '？':
		default:
			continue
		}
		list, start = append(list, strings.TrimSpace(paragraph[start:end])), end
	}
	if rest := strings.TrimSpace(paragraph[start:]); rest != "" {
		list = append(list, rest)
	}
	return list
}

// isAbbreviation reports whether a full stop after text would not end a sentence.
func isAbbreviation(text string) bool {
	return slices.ContainsFunc([]string{"e.g", "i.e", " vs", " cf", " approx", " et al"}, func(a string) bool {
		return strings.HasSuffix(text, a)
	})
}
