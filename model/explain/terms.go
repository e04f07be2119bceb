package explain

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/kljensen/snowball/english"

	"evoscope/model/outline"
)

// Stem returns what the forms of an English word in lower case share: "anneal" of "annealing". Any goroutine may call it.
func Stem(word string) string {
	const mostKept = 1 << 16
	if stem, known := knownStems.Load(word); known {
		return stem.(string)
	}
	word = strings.Clone(word)
	stem := english.Stem(american.Replace(word), true)
	if stemsKept.Add(1) <= mostKept {
		knownStems.Store(word, stem)
	}
	return stem
}

var (
	// american gives British endings the spelling that the stemmer knows.
	american = strings.NewReplacer("isation", "ization", "ise", "ize", "ising", "izing")
	// The stemmer takes microseconds for a word, and a run uses few words many times.
	knownStems sync.Map
	stemsKept  atomic.Int64
)

// NextWord finds the first word or number from an offset on; start equals end if there is none. A capital after a small
// letter begins another word, as does the T of "KDTree". Underscores part words, and so do all letters that are not ASCII.
func NextWord(text string, from int) (start, end int) {
	start = from
	for start < len(text) && !isWordByte(text[start]) {
		start++
	}
	for end = start; end < len(text) && isWordByte(text[end]); end++ {
		if end == start || !isUpper(text[end]) {
			continue
		}
		if isLower(text[end-1]) || end+2 < len(text) && isLower(text[end+1]) && isLower(text[end+2]) {
			break
		}
	}
	return start, end
}

func isUpper(c byte) bool    { return c-'A' < 26 }
func isLower(c byte) bool    { return c-'a' < 26 }
func isWordByte(c byte) bool { return isLower(c|0x20) || c-'0' < 10 }

// termsOf returns the stems of a text's particular words, its numbers in one spelling, and its Chinese characters.
func termsOf(text string) map[string]bool {
	const shortest, longest = 3, 6 // "perturb" and "perturbation" are one term
	terms := map[string]bool{}
	seen := map[string]bool{}
	for start, end := NextWord(text, 0); start < end; start, end = NextWord(text, end) {
		if outline.IsNumber(text[start:end]) {
			if start > 0 && text[start-1] == '.' {
				start--
			}
			end = start + numberLength(text[start:])
		}
		word := text[start:end]
		if seen[word] {
			continue
		}
		seen[word] = true
		if value, err := strconv.ParseFloat(word, 64); err == nil && outline.IsNumber(word) {
			terms[strconv.FormatFloat(value, 'g', -1, 64)] = true
			continue
		}
		word = strings.ToLower(strings.TrimRight(word, "0123456789"))
		if len(word) < shortest || outline.IsKeyword(word) {
			continue
		}
		if base := Stem(word); !stock[base] && !changeVerbs[base] {
			terms[base[:min(len(base), longest)]] = true
		}
	}
	for _, r := range text {
		if r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) {
			terms[string(r)] = true
		}
	}
	return terms
}

// numberLength leaves out a unit, as in "10ms", and the full stop of a sentence.
func numberLength(text string) int {
	digitsFrom := func(at int) int { return len(text) - len(strings.TrimLeft(text[at:], "0123456789")) }
	end := digitsFrom(0)
	for _, link := range []string{".", "e-", "E-", "e", "E"} {
		if rest, found := strings.CutPrefix(text[end:], link); found && digitsFrom(len(text)-len(rest)) > end+len(link) {
			end = digitsFrom(end + len(link))
		}
	}
	return end
}
