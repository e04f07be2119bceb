package diff

import (
	"fmt"
	"slices"
	"strings"
)

// commonCalls say little about what code does.
var commonCalls = wordSet(`abs all any append array asarray astype copy dict enumerate float format get int isinstance items
	len list max min print push push_back range set size str sum tuple valueerror zeros zip`)

// describeLines describes statements that were replaced by others. A small change is quoted, and
// a larger one is told by the names that came and went. had and has are the names of the two versions.
func describeLines(gone, come []string, had, has map[string]bool) string {
	const longestQuote = 60
	switch {
	case len(gone) == 1 && len(come) == 1 && gone[0] != come[0]:
		return describeReplacement(gone[0], come[0])
	case len(gone) == 0 && len(come) == 1:
		return "adds " + clipped(come[0], longestQuote)
	case len(gone) == 1 && len(come) == 0:
		return "drops " + clipped(gone[0], longestQuote)
	case slices.Equal(slices.Sorted(slices.Values(gone)), slices.Sorted(slices.Values(come))):
		return "reorders lines"
	}
	var clauses []string
	if names := notableNames(come, had); len(names) > 0 {
		clauses = append(clauses, "adds "+strings.Join(names[:min(len(names), 3)], ", "))
	}
	if names := notableNames(gone, has); len(names) > 0 {
		clauses = append(clauses, "drops "+strings.Join(names[:min(len(names), 2)], ", "))
	}
	switch targets := assignedNames(come); {
	case len(clauses) > 0:
		return strings.Join(clauses, ", ")
	case len(come) == 0:
		return fmt.Sprintf("drops %d lines from %s", len(gone), clipped(gone[0], longestQuote))
	case len(targets) > 0:
		return "changes " + listed(targets, 3)
	case len(come) == 1:
		return "now " + clipped(come[0], longestQuote)
	}
	return fmt.Sprintf("%d lines from %s", len(come), clipped(come[0], longestQuote))
}

// describeReplacement quotes the words in which two lines differ.
func describeReplacement(before, after string) string {
	const longest = 44
	a, b := strings.Fields(before), strings.Fields(after)
	if len(a) == 1 || len(b) == 1 {
		return clipped(before, longest) + " → " + clipped(after, longest)
	}
	shared := 0
	for min(len(a), len(b)) > 1 && a[0] == b[0] && a[1] == b[1] || min(len(a), len(b)) > 1 && a[0] == b[0] && a[0] == "=" {
		a, b = a[1:], b[1:]
		shared++
	}
	for min(len(a), len(b)) > 2 && slices.Equal(a[len(a)-2:], b[len(b)-2:]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	change := clipped(strings.Join(a, " "), longest) + " → " + clipped(strings.Join(b, " "), longest)
	if target := assignedName(codeTokens(after)); shared > 0 && target != "" {
		return "in " + target + " " + change
	}
	return change
}

// namesIn returns the names that some lines use, and some more that are to count as known.
func namesIn(lines []statementLine, known []string) map[string]bool {
	names := map[string]bool{}
	for _, line := range lines {
		for _, token := range codeTokens(line.text) {
			if isName(token) {
				names[lastPart(token)] = true
			}
		}
	}
	for _, name := range known {
		names[strings.TrimSuffix(name, "()")] = true
	}
	return names
}

// lastPart returns the "dot" of "np.dot", which stays the same when a variable is renamed.
func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// notableNames returns the functions that some lines call and then the variables that they set, but for those known.
func notableNames(lines []string, known map[string]bool) []string {
	const shortest = 3
	var calls []string
	for _, line := range lines {
		tokens := codeTokens(line)
		for i, token := range tokens {
			isCall := i+1 < len(tokens) && tokens[i+1] == "(" && isName(token)
			if name := lastPart(token); isCall && !known[name] && !commonCalls[strings.ToLower(name)] {
				calls = appendNew(calls, name+"()")
			}
		}
	}
	variables := slices.DeleteFunc(assignedNames(lines), func(name string) bool { return known[lastPart(name)] || len(name) < shortest })
	return append(calls, variables...)
}

func assignedNames(lines []string) []string {
	var names []string
	for _, line := range lines {
		if name := assignedName(codeTokens(line)); name != "" {
			names = appendNew(names, name)
		}
	}
	return names
}

// assignedName returns what a statement assigns to, or "". For table["key"] that is the key.
func assignedName(tokens []string) string {
	name, depth := "", 0
	for i, token := range tokens {
		switch {
		case token == "(" || controlWords[token]:
			return ""
		case token == "[":
			depth++
		case token == "]":
			depth--
		case depth == 0 && slices.Contains([]string{"=", ":=", "+=", "-=", "*=", "/="}, token):
			return name
		case depth == 0 && isName(token) && (name == "" || tokens[i-1] != ":" && tokens[i-1] != ","):
			name = token
		case depth == 1 && isLiteral(token) && !isNumber(token):
			name = strings.Trim(token, `"'`)
		}
	}
	return ""
}

// isProse reports whether a program is text for a model to read, and not code.
func isProse(text string) bool {
	words, symbols := 0, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if definition.MatchString(line) && strings.ContainsAny(line, "({") {
			return false
		}
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			words += len(strings.Fields(line))
			symbols += strings.Count(line, "=") + strings.Count(line, "(") + strings.Count(line, ";") + strings.Count(line, "{")
		}
	}
	const wordsPerSymbol = 7
	return words > 0 && words >= wordsPerSymbol*symbols
}

// describeProse counts the sentences that came and went, and quotes the first.
func describeProse(before, after string) string {
	const longestQuote = 110
	old, updated := allSentences(before), allSentences(after)
	come, gone := without(updated, old), without(old, updated)
	verb, changed := "adds", come
	if len(come) == 0 {
		verb, changed = "drops", gone
	}
	if len(changed) == 0 {
		return "only order and spacing changed"
	}
	first := max(slices.IndexFunc(changed, func(s string) bool { return informative(s) && !furniture.MatchString(s) }), 0)
	line := verb + ` "` + clipped(changed[first], longestQuote) + `"`
	if len(changed) > 1 {
		line += fmt.Sprintf(" and %d more", len(changed)-1)
	}
	if len(come) > 0 && len(gone) > 0 {
		line += fmt.Sprintf(", in place of %d", len(gone))
	}
	return line
}

func allSentences(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		all = append(all, sentences(line[len(listMarker.FindString(line)):])...)
	}
	return all
}

// without returns the items of a list that another lacks.
func without(list, other []string) []string {
	has := make(map[string]bool, len(other))
	for _, item := range other {
		has[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return has[item] })
}
