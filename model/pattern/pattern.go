// Package pattern finds what a user searches for in a text.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pattern matches its own text, and whatever that text matches as a regular
// expression: dist(a, b) finds the call without escaping. It ignores case
// unless it has a capital. It is safe for concurrent use.
type Pattern struct {
	Text   string
	folded bool
	expr   *regexp.Regexp // nil for plain ASCII text, which is far quicker to find
}

// Compile prepares a pattern. If fixed, it is only text.
func Compile(text string, fixed bool) (*Pattern, error) {
	if text == "" {
		return nil, errors.New("the pattern is empty")
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	p := &Pattern{Text: text, folded: !hasCapital(text)}
	source := regexp.QuoteMeta(text)
	if !fixed && source != text {
		if _, err := regexp.Compile(text); err != nil {
			reason := err.Error()
			if bad := new(syntax.Error); errors.As(err, &bad) {
				reason = bad.Code.String()
			}
			return nil, fmt.Errorf(`invalid pattern: %s (put \ before a symbol to find it as text)`, reason)
		}
		source += "|" + text
	} else if utf8.RuneCountInString(text) == len(text) {
		return p, nil
	}
	flags := "(?m)"
	if p.folded {
		flags = "(?mi)"
	}
	var err error
	p.expr, err = regexp.Compile(flags + source)
	return p, err
}

// hasCapital ignores the letters of escapes such as \S.
func hasCapital(text string) bool {
	escaped := false
	for _, r := range text {
		if !escaped && unicode.IsUpper(r) {
			return true
		}
		escaped = !escaped && r == '\\'
	}
	return false
}

// Find returns the start and end of up to limit matches; a negative limit means all.
// An empty match does not count: "a||b" is to find itself, not every position.
func (p *Pattern) Find(text string, limit int) [][]int {
	if p.expr != nil {
		empty := func(match []int) bool { return match[0] == match[1] }
		found := p.expr.FindAllStringIndex(text, limit)
		if limit < 0 || !slices.ContainsFunc(found, empty) {
			return slices.DeleteFunc(found, empty)
		}
		found = p.Find(text, -1)
		return found[:min(limit, len(found))]
	}
	needle := p.Text
	if p.folded {
		text, needle = lowerASCII(text), lowerASCII(needle)
	}
	var found [][]int
	for at := 0; len(found) != limit; at += len(needle) {
		i := strings.Index(text[at:], needle)
		if i < 0 {
			break
		}
		at += i
		found = append(found, []int{at, at + len(needle)})
	}
	return found
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}
