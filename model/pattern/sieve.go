package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// sieve spares a regular expression the text that cannot match. Package regexp reads
// tens of megabytes a second when it ignores case, and runs hold gigabytes.
type sieve struct {
	// words are in lower case, and every match holds one of them. With none, nothing is known.
	words []string
	// byLine says that a match lies within a line, and does not depend on the others.
	byLine bool
}

func sieveOf(source string) sieve {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return sieve{}
	}
	words := requiredIn(parsed)
	slices.Sort(words)
	words = slices.Compact(words)
	all := slices.Clone(words)
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.ContainsFunc(all, func(part string) bool { return part != word && strings.Contains(word, part) })
	})
	return sieve{words, !crossesLines(parsed)}
}

func requiredIn(re *syntax.Regexp) (words []string) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, run := range strings.FieldsFunc(string(re.Rune), func(r rune) bool { return r >= utf8.RuneSelf }) {
			words = rarer(words, []string{strings.ToLower(run)})
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, part := range re.Sub {
			words = rarer(words, requiredIn(part))
		}
	case syntax.OpAlternate:
		for _, branch := range re.Sub {
			required := requiredIn(branch)
			if required == nil {
				return nil
			}
			words = append(words, required...)
		}
	}
	return words
}

// rarer returns the set whose shortest word is longer.
func rarer(a, b []string) []string {
	shortest := func(words []string) int {
		if words == nil {
			return 0
		}
		return len(slices.MinFunc(words, func(x, y string) int { return len(x) - len(y) }))
	}
	if shortest(b) > shortest(a) {
		return b
	}
	return a
}

func crossesLines(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, crossesLines)
}

// MayMatchEncoded reports whether a record of JSON could hold a match once it is decoded. It is far quicker than decoding.
func (p *Pattern) MayMatchEncoded(record string) bool {
	mayBeEscaped := func(r rune) bool { return r < ' ' || strings.ContainsRune("\"\\/<>&'=+`\x7f", r) }
	return p.sieve.words == nil || slices.ContainsFunc(p.sieve.words, func(word string) bool {
		return strings.ContainsFunc(word, mayBeEscaped) || indexFolded(record, word) < len(record)
	})
}

// stretches yields the start and end of each part of a text that may hold a match, in order.
func (s sieve) stretches(text string, yield func(from, to int) bool) {
	if s.words == nil {
		yield(0, len(text))
		return
	}
	next := make([]int, len(s.words)) // where each word is, at or after the last line tried
	for i := range next {
		next[i] = -1
	}
	for at := 0; at < len(text); {
		for i, word := range s.words {
			if next[i] < at {
				next[i] = at + indexFolded(text[at:], word)
			}
		}
		found := slices.Min(next)
		if found == len(text) {
			return
		}
		if !s.byLine {
			yield(0, len(text))
			return
		}
		line, _, _ := strings.Cut(text[found:], "\n")
		at = found + len(line) + 1
		if !yield(strings.LastIndexByte(text[:found], '\n')+1, at-1) {
			return
		}
	}
}

// indexFolded returns where an ASCII word first is, in either case, or the text's length.
func indexFolded(text, word string) int {
	for at := nextLike(text, word, 0); at+len(word) <= len(text); at = nextLike(text, word, at+1) {
		if strings.EqualFold(text[at:at+len(word)], word) {
			return at
		}
	}
	return len(text)
}
