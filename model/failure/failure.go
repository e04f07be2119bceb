// Package failure turns the message of a failure into its cause: a short line that repeats of one failure share.
package failure

import (
	"regexp"
	"strings"
)

var (
	httpStatus = regexp.MustCompile(`(?:Error code:|[Ss]tatus(?:[ _]code)?[:=]?|HTTP(?:/[\d.]+)?|generation failed:) ?([45]\d\d)\b`)
	apiMessage = regexp.MustCompile(`['"]message['"]: (?:'([^']*)'|"([^"]*)")`)
	nameList   = regexp.MustCompile(`\[('[^']*'(, )?)*\]`)
	// figure is a number, or an id or an address with digits in it.
	figure = regexp.MustCompile(`\b(?:0x)?[0-9a-f-]*\d[0-9a-f.,-]*[0-9a-f]\b|\d+(?:\.\d+)?`)
)

// statusWords name the HTTP statuses that say all there is to say.
var statusWords = map[string]string{
	"401": "not authorised",
	"402": "out of credit",
	"403": "forbidden",
	"408": "the model timed out",
	"429": "rate limited",
	"500": "server error",
	"502": "bad gateway",
	"503": "service unavailable",
	"504": "gateway timeout",
	"529": "overloaded",
}

// Brief makes one short line for a person of a failure's full text.
func Brief(cause string) string {
	const longest = 160
	line := strings.TrimSpace(cause)
	if strings.Contains(line, "Traceback (most recent call last)") || strings.Contains(line, "\n  File \"") {
		line = line[strings.LastIndexByte(line, '\n')+1:]
	}
	line = firstLine(line)
	if match := httpStatus.FindStringSubmatch(line); match != nil {
		line = briefStatus(match[1], cause)
	}
	if letters := []rune(line); len(letters) > longest {
		return string(letters[:longest-1]) + "…"
	}
	return line
}

func briefStatus(status, cause string) string {
	switch message := apiMessage.FindStringSubmatch(cause); {
	case strings.Contains(cause, "insufficient_quota"):
		return "out of quota (" + status + ")"
	case statusWords[status] != "":
		return statusWords[status] + " (" + status + ")"
	case message != nil:
		return "request refused (" + status + "): " + message[1] + message[2]
	}
	return "request refused (" + status + ")"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// patternWords splits a brief cause, with its lists of names emptied so that repeats have equally many words.
func patternWords(brief string) []string {
	if strings.Contains(brief, "[") {
		brief = nameList.ReplaceAllString(brief, "[…]")
	}
	return strings.Fields(brief)
}

// causeKey drops what differs between repeats of one failure: ids, sizes, times, line
// numbers and lists of names. A status in brackets, or a number after "code", is part of the cause.
func causeKey(brief string) string {
	words := patternWords(brief)
	for i, word := range words {
		isStatus := len(word) >= 5 && word[0] == '(' && word[4] == ')' || i > 0 && strings.HasPrefix(words[i-1], "code")
		if strings.ContainsAny(word, "0123456789") && !isStatus {
			words[i] = "#"
		}
	}
	return strings.Join(words, " ")
}

// Merge returns what two brief causes with one key have in common, with N where their numbers differ.
func Merge(a, b string) string {
	if a == "" || a == b {
		return b
	}
	words, others := patternWords(a), patternWords(b)
	for i := range min(len(words), len(others)) {
		if words[i] == others[i] {
			continue
		}
		words[i] = figure.ReplaceAllString(words[i], "N")
		if words[i] != figure.ReplaceAllString(others[i], "N") {
			words[i] = "N"
		}
	}
	return strings.Join(words, " ")
}
