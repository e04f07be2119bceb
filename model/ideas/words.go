package ideas

import (
	"iter"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/kljensen/snowball/english"

	"evoscope/model/explain"
	"evoscope/model/outline"
)

// stem is what the forms of a word share: "anneal" of "annealing".
type stem = unique.Handle[string]

// term is a word, or two in a row. It is what tries are grouped by.
type term struct{ first, second stem }

func (t term) isPair() bool { return t.second != stem{} }

// essence leaves out a plain word beside one that is not, and is the same for two words in either order.
func (t term) essence() term {
	switch {
	case !t.isPair():
		return t
	case plain[t.first.Value()] && !plain[t.second.Value()]:
		return term{first: t.second}
	case plain[t.second.Value()] && !plain[t.first.Value()]:
		return term{first: t.first}
	case t.first.Value() > t.second.Value():
		return term{t.second, t.first}
	}
	return t
}

// senses returns the essences of the names that say no more than a term does.
func (t term) senses() []term {
	if !t.isPair() {
		return []term{t}
	}
	return []term{t.essence(), {first: t.first}, {first: t.second}}
}

// word is what is known of one spelling.
type word struct {
	stem
	filler, plain, acronym bool
}

const shortestWord, longestAcronym = 3, 5

// lexicon remembers words by their spelling, since stemming is slow. It is for one goroutine.
type lexicon map[string]word

func (l lexicon) lookUp(spelling string) word {
	const mostWords, longestWord = 1 << 17, 24
	w, known := l[spelling]
	if known {
		return w
	}
	lower := strings.ToLower(spelling)
	base := explain.Stem(lower)
	letters := len(strings.Trim(lower, "0123456789"))
	inCapitals := spelling != lower && spelling == strings.ToUpper(spelling)
	w = word{stem: unique.Make(base), plain: plain[base] || letters < shortestWord}
	w.acronym = inCapitals && !w.plain && letters <= longestAcronym
	isSymbol := letters < shortestWord && !inCapitals || len(spelling) > longestWord
	isAdverb := len(lower) > len("apply") && strings.HasSuffix(lower, "ly")
	w.filler = isSymbol || isAdverb || filler[base] || english.IsStopWord(lower) || outline.IsKeyword(lower)
	if len(l) >= mostWords {
		clear(l)
	}
	l[strings.Clone(spelling)] = w
	return w
}

// mention is one occurrence of a term.
type mention struct {
	term
	// text is the term as it is written there, and rest is all that follows.
	text, rest string
	// plain is true if it has only plain words.
	plain, acronym bool
}

// The signs that join two words into a phrase. Some models write a hyphen that does not break.
const (
	inNames  = "_"
	inSpeech = "_- \u2010\u2011"
)

// joins reports whether what stands between two words is nothing, or one of some signs.
func joins(gap, joiners string) bool {
	sign, size := utf8.DecodeRuneInString(gap)
	return gap == "" || size == len(gap) && strings.ContainsRune(joiners, sign)
}

// mentions yields each word of a text that is no filler, and each two of them that are joined.
func (l lexicon) mentions(text, joiners string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		var last word
		lastStart, lastEnd := -1, -1
		for start, end := explain.NextWord(text, 0); start < end; start, end = explain.NextWord(text, end) {
			w := word{filler: true}
			if spelling := spelledOut(text, start, end); len(spelling) > 1 && isLetter(spelling[0]) {
				w = l.lookUp(spelling)
			}
			if w.filler {
				lastStart = -1
				continue
			}
			if !yield(mention{term: term{first: w.stem}, text: text[start:end], rest: text[end:], plain: w.plain, acronym: w.acronym}) {
				return
			}
			if lastStart >= 0 && last.stem != w.stem && joins(text[lastEnd:start], joiners) {
				pair := mention{term: term{last.stem, w.stem}, text: text[lastStart:end], rest: text[end:], plain: last.plain && w.plain}
				pair.acronym = w.acronym && text[lastEnd] == '-' // as "S3-FIFO" is
				if !yield(pair) {
					return
				}
			}
			last, lastStart, lastEnd = w, start, end
		}
	}
}

// sequel returns the word that goes on a mention's phrase, after a space, or "".
func (l lexicon) sequel(m mention) string {
	start, end := explain.NextWord(m.rest, 0)
	if end-start < shortestWord || !joins(m.rest[:start], inSpeech) || l.lookUp(m.rest[start:end]).filler {
		return ""
	}
	return " " + strings.ToLower(m.rest[start:end])
}

// spelledOut reads the digit of "2-opt" as a word, which is how a name in code has to spell it.
func spelledOut(text string, start, end int) string {
	if end == start+1 && end+1 < len(text) && text[end] == '-' && isLetter(text[end+1]) && '2' <= text[start] && text[start] <= '4' {
		return [...]string{"two", "three", "four"}[text[start]-'2']
	}
	return text[start:end]
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
