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
	sieve  sieve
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
		p.sieve = sieveOf(source)
		return p, nil
	}
	flags := "(?m)"
	if p.folded {
		flags = "(?mi)"
	}
	p.sieve = sieveOf(flags + source)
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
func (p *Pattern) Find(text string, limit int) (found [][]int) {
	if p.expr == nil {
		return p.findText(text, limit)
	}
	p.sieve.stretches(text, func(from, to int) bool {
		for _, match := range p.findExpression(text[from:to], limit-len(found)) {
			found = append(found, []int{from + match[0], from + match[1]})
		}
		return len(found) != limit
	})
	return found
}

func (p *Pattern) findExpression(text string, limit int) [][]int {
	empty := func(match []int) bool { return match[0] == match[1] }
	found := p.expr.FindAllStringIndex(text, limit)
	if limit < 0 || !slices.ContainsFunc(found, empty) {
		return slices.DeleteFunc(found, empty)
	}
	found = p.findExpression(text, -1)
	return found[:min(limit, len(found))]
}

func (p *Pattern) findText(text string, limit int) (found [][]int) {
	for at := 0; len(found) != limit; at += len(p.Text) {
		var skipped int
		if p.folded {
			skipped = indexFolded(text[at:], p.Text)
		} else {
			skipped = strings.Index(text[at:], p.Text)
		}
		at += skipped
		if skipped < 0 || at == len(text) {
			break
		}
		found = append(found, []int{at, at + len(p.Text)})
	}
	return found
}
