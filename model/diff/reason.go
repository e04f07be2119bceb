package diff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxReasonRunes = 200
	// maxSentences bounds how far into a response a reason is sought.
	maxSentences = 80
)

// Reason returns the model's own reason for a response, as one line of at most
// 200 characters without Markdown. It is taken from the prose outside code, edit
// blocks and <think>, or failing that from a comment that an edit adds. It is ""
// if there is none: the comments of a full rewrite may be its parent's.
func Reason(response string) string {
	response = withoutThinking(strings.ReplaceAll(response, "\r\n", "\n"))
	edits := Edits(response)
	if reason := summarise(paragraphs(response, edits)); reason != "" {
		return reason
	}
	return summarise(addedComments(edits))
}

// summarise quotes from the first sentence that says something. Long answers
// open by reviewing the parent, so if that sentence and its neighbours propose
// nothing, the first that does is preferred.
func summarise(paragraphs []string) string {
	first, seen := "", 0
	for _, paragraph := range paragraphs {
		list := sentences(paragraph)
		for i, sentence := range list {
			if seen++; seen > maxSentences {
				return first
			}
			if !informative(sentence) {
				continue
			}
			quoted := fitting(list[i:])
			line := oneLine(quoted)
			// A fragment from a list does not displace a whole sentence.
			if slices.ContainsFunc(quoted, proposes) && (first == "" || strings.HasSuffix(line, ".") || len(line) > maxReasonRunes/3) {
				return line
			}
			if first == "" {
				first = line
			}
		}
	}
	return first
}

// fitting returns the first sentence and those after it that fit, up to any filler.
func fitting(list []string) []string {
	length := utf8.RuneCountInString(list[0])
	for i := 1; i < len(list); i++ {
		length += 1 + utf8.RuneCountInString(list[i])
		if length > maxReasonRunes || !informative(list[i]) {
			return list[:i]
		}
	}
	return list
}

func oneLine(list []string) string {
	line := strings.TrimRight(strings.Join(list, " "), ": ")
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
