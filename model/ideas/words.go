package ideas

import (
	"iter"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/kljensen/snowball/english"

	"evoscope/model/explain"
	"evoscope/model/lex"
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
	case isPlain(t.first) && !isPlain(t.second):
		return term{first: t.second}
	case isPlain(t.second) && !isPlain(t.first):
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
	filler, plain, method, device, acronym, plural bool
	// form is as techniques are looked up.
	form string
	// opens holds the techniques whose spelling begins with it.
	opens *phrase
}

const shortestWord, longestAcronym = 3, 5

// lexicon remembers words by their spelling, since stemming is slow. It is for one goroutine.
type lexicon map[string]word

func (l lexicon) lookUp(spelling string) word {
	const mostWords, longestWord = 1 << 17, 24
	w, seen := l[spelling]
	if seen {
		return w
	}
	lower := strings.ToLower(spelling)
	base := explain.Stem(lower)
	letters := len(strings.Trim(lower, "0123456789"))
	inCapitals := spelling != lower && spelling == strings.ToUpper(spelling)
	w.stem = unique.Make(base)
	w.form = strings.Clone(uninflected(lower))
	w.plain = known().plain[strings.TrimRight(base, "0123456789")] || letters < shortestWord
	w.method = known().methods[singular(lower)]
	w.device = known().devices[singular(lower)]
	w.plural = looksPlural(spelling)
	w.opens = known().techniques.next[w.form]
	w.acronym = inCapitals && !w.plain && letters <= longestAcronym
	isSymbol := len(spelling) == 1 || letters < shortestWord && !inCapitals || len(spelling) > longestWord
	isAdverb := len(lower) > len("apply") && strings.HasSuffix(lower, "ly")
	w.filler = isSymbol || isAdverb || known().filler[base] && !w.method || english.IsStopWord(lower) || outline.IsKeyword(lower)
	if len(l) >= mostWords {
		clear(l)
	}
	l[strings.Clone(spelling)] = w
	return w
}

// looksPlural is true of "hits", and false of "bias", "axis", "stress" and "radius".
func looksPlural(spelling string) bool {
	rest, endsInS := strings.CutSuffix(spelling, "s")
	return endsInS && strings.TrimRight(rest, "acisuACISU") == rest
}

// mention is one occurrence of a term.
type mention struct {
	term
	// text is the term as it is written there, and rest is all that follows.
	text, rest string
	// plain is true if it has only plain words.
	plain, acronym bool
	// technique is true for a well-known one, whose name is then the text, and isOneWord if one word stood for it.
	technique, isOneWord bool
	// isPart is true for a technique that mostly serves another.
	isPart bool
	// method and device are true if it ends in one of the methodWords or deviceWords.
	method, device bool
}

// The signs that join two words into a phrase. Some models write a hyphen that does not break.
const (
	inNames  = "_"
	inSpeech = "_- \u2010\u2011\u2013"
)

// joins reports whether what stands between two words is nothing, or one of some signs.
func joins(gap, joiners string) bool {
	sign, size := utf8.DecodeRuneInString(gap)
	return gap == "" || size == len(gap) && strings.ContainsRune(joiners, sign)
}

// mentions yields the well-known techniques in a text, each other word that is no filler, and each two of those that are joined.
func (l lexicon) mentions(text, joiners string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		var last word
		lastStart, lastEnd := -1, -1
		for start, end := explain.NextWord(text, 0); start < end; start, end = explain.NextWord(text, end) {
			w := word{filler: true}
			if spelling := spelledOut(text, start, end); lex.IsLetter(spelling[0]) {
				w = l.lookUp(spelling)
			}
			if found, itsEnd := l.techniqueAt(w, text, start, end, joiners); found != nil {
				if !yield(found.mention()) {
					return
				}
				lastStart, end = -1, l.endOfPhrase(text, itsEnd, joiners)
				continue
			}
			if w.filler {
				lastStart = -1
				continue
			}
			if !yield(mention{term: term{first: w.stem}, text: text[start:end], rest: text[end:], plain: w.plain, acronym: w.acronym, method: w.method}) {
				return
			}
			if lastStart >= 0 && last.stem != w.stem && joins(text[lastEnd:start], joiners) {
				pair := mention{term: term{last.stem, w.stem}, text: text[compoundStart(text, lastStart):end], rest: text[end:], plain: last.plain && w.plain}
				pair.method = w.method
				pair.device = w.device
				if !yield(pair) {
					return
				}
			}
			last, lastStart, lastEnd = w, start, end
			if w.plural { // "hits promote" is a sentence, and no name
				lastStart = -1
			}
		}
	}
}

// compoundStart goes back over a hyphen, since "time compensation" is only a part of "setup-time compensation".
func compoundStart(text string, start int) int {
	const hyphens = "-\u2010\u2011"
	sign, size := utf8.DecodeLastRuneInString(text[:start])
	if size == 0 || !strings.ContainsRune(hyphens, sign) {
		return start
	}
	for at := start - size; at > 0 && lex.IsLetter(text[at-1]); at-- {
		start = at - 1
	}
	return start
}

// endOfPhrase passes the words that only round off a technique's name, as in "hexagonal lattice packing".
func (l lexicon) endOfPhrase(text string, end int, joiners string) int {
	for {
		start, next := explain.NextWord(text, end)
		if start == next || !joins(text[end:start], joiners) {
			return end
		}
		if w := l.lookUp(text[start:next]); w.opens != nil || !w.plain && !w.method {
			return end
		}
		end = next
	}
}

// sequel returns the method that goes on a mention's phrase, after a space, or "".
func (l lexicon) sequel(m mention) string {
	start, end := explain.NextWord(m.rest, 0)
	if start == end || !joins(m.rest[:start], inSpeech) || !l.lookUp(m.rest[start:end]).method {
		return ""
	}
	return " " + strings.ToLower(m.rest[start:end])
}

// spelledOut reads the digit of "2-opt" as a word, as a name in code mostly does.
func spelledOut(text string, start, end int) string {
	if end == start+1 && end+1 < len(text) && (text[end] == '-' || text[end] == '_') && lex.IsLetter(text[end+1]) && '2' <= text[start] && text[start] <= '4' {
		return [...]string{"two", "three", "four"}[text[start]-'2']
	}
	return text[start:end]
}
