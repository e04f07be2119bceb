package explain

import (
	"slices"
	"strings"
	"unicode"

	"evoscope/model/lex"
)

// stock holds the stems of words that could introduce any change to any program.
var stock = stems(`
	a about above after again all also an and any are as at be been below both but by can certainly could do does each
	even few first for from further had has have hello here how however i if in into is it its just let may me might more
	most much my need no not now of okay on one or our out over please several should so some still sure than that the
	their them then there these they this those three to two up upon us very want was we well were what when which while
	will with would you your
	diversity keep perhaps performer slight slightly top twist
	achieve address aim algorithm analyse analysis analyze apply approach area attempt base best better block change code
	complete consider create current design detail diff different effective end enhance enhancement exact expect
	explain explanation explore file final fitness focus follow format full give goal good great help high higher history
	idea impact implement implementation improve improvement increase insight key level look main maintain make
	maximise maximize metric modification modify module new notice optimise optimize original overall performance
	possible potential potentially previous program propose provide rationale reason replace result review revise
	rewrite rewritten room score search see set significant significantly solution sophisticated specific specifically
	start step strategy suggest suggestion summary target think try update use version way work`)

// changeVerbs holds the stems of verbs that, leading a clause, describe a change.
var changeVerbs = stems(`
	add adjust allow avoid cache cap change clamp combine convert decrease drop enable ensure expand extend fix implement
	increase introduce limit lower merge modify move precompute raise reduce refactor refine reject remove reorder
	replace restore revert rewrite simplify simplified skip swap switch tighten try tune use vectorise vectorize widen`)

// intentions are phrases with which a model turns from review to proposal.
var intentions = []string{
	"i'll ", "i will ", "i've ", "i propose", "i suggest", "i recommend", "i'm going to", "we'll ", "we will ",
	"we can ", "we could ", "let's ", "let me ", "the idea is", "this change ", "the new ",
	"this version", "this implementation", "this approach",
}

// recaps are phrases of sentences that repeat the scores in the prompt.
var recaps = []string{"fitness score", "score of", "scores of", "feature coordinates", "focus areas", "code length"}

// informative reports whether a sentence says anything particular to this change.
func informative(sentence string) bool {
	lower := fold(sentence)
	if containsAny(lower, recaps) && !proposes(sentence) {
		return false
	}
	const enoughForAny = 5
	all, particular := 0, 0
	for _, word := range wordsOf(lower) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			return true // no word list applies
		}
		all++
		if word, _, _ = strings.Cut(word, "'"); !stock[Stem(word)] {
			particular++
		}
		if particular == enoughForAny {
			return true
		}
	}
	if strings.HasSuffix(sentence, ":") || strings.HasPrefix(lower, "here") {
		return false // an introduction to what follows must earn its place
	}
	return particular >= 3 || particular > 0 && all >= 2 && particular*3 >= all
}

// proposes reports whether a sentence states a change rather than an observation.
func proposes(sentence string) bool {
	lower := fold(sentence)
	if containsAny(lower, []string{"let's analy", "let me analy", "let's look", "let me look", "we can see"}) {
		return false
	}
	_, afterLabel, _ := strings.Cut(lower, ": ")
	return leadsWithChange(lower) || leadsWithChange(afterLabel) || containsAny(lower, intentions)
}

func leadsWithChange(clause string) bool {
	verb, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(clause, "i "), "we "), " ")
	return changeVerbs[Stem(verb)]
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '_'
}

func containsAny(s string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s, phrase) })
}

func stems(words string) map[string]bool { return lex.SetOf(words, Stem) }

func fold(sentence string) string { return strings.ReplaceAll(strings.ToLower(sentence), "’", "'") }
