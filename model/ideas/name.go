package ideas

import (
	"cmp"
	"slices"
	"strings"

	"evoscope/model/explain"
	"evoscope/model/lex"
)

// usage is how the tries of a group have one term.
type usage struct {
	term
	// calls counts those of the tries that call a function of that name.
	tries, calls int
	// Its spellings are nouns for a method, others in sentences, or coded.
	nouns, spoken, coded []string
	sequels              []string
	// techniques are the names by which they call a well-known one, abbreviations aside.
	techniques  []string
	isTechnique bool
	// isDeclared is true if a try imports it, or has it as a phrase of its title.
	isDeclared bool
}

// speaksForItself is false for a lone word and for the name of a thing, which may be chance.
func (u *usage) speaksForItself() bool {
	return u.isTechnique || u.isDeclared || u.isPair() && len(u.nouns) > 0
}

// nameOf returns the term of a group that most of its tries have. That is also its name, unless it is a word
// that they often put beside another.
func nameOf(g group, tries []*evidence) (core term, name *usage) {
	usages := usagesIn(g, tries)
	for _, u := range usages {
		isChosen := slices.ContainsFunc(g.terms, func(t term) bool { return t == u.term || t.essence() == u.term })
		if isChosen && (name == nil || u.tries > name.tries || u.tries == name.tries && u.isPair()) {
			name = u
		}
	}
	if name.isPair() || name.isTechnique {
		return name.term, name
	}
	inFull := name.inFull(usages)
	if !inFull.isPair() && !slices.Contains(g.terms, name.term) { // no try chose the word alone
		inFull = cmp.Or(commonest(usages, 0, func(u *usage) bool { return slices.Contains(g.terms, u.term) }), inFull)
	}
	return name.term, inFull
}

// inFull returns the pair in which a word is often used, or else the word. An acronym says enough alone, and takes a second word only by habit.
func (u *usage) inFull(usages []*usage) *usage {
	if u.isAcronym() {
		return cmp.Or(commonest(usages, max(u.tries*2/3, 1), u.isNarrowedBy), u)
	}
	pair := commonest(usages, min(max(u.tries/3, 1), u.tries-1), u.isNarrowedBy)
	if pair == nil && len(u.nouns) == 0 { // alone it says little, so fewer need to agree on what it qualifies
		pair = commonest(usages, u.tries/4, func(other *usage) bool { return other.first == u.first && other.isPair() })
	}
	return cmp.Or(pair, u)
}

// commonest returns the fitting usage that most tries have, if those are more than a few, or nil.
func commonest(usages []*usage, few int, fits func(*usage) bool) (found *usage) {
	for _, u := range usages {
		if u.tries > few && fits(u) {
			found = u
			few = u.tries
		}
	}
	return found
}

func (u *usage) isAcronym() bool {
	spelling := u.spelling()
	return spelling == strings.ToUpper(spelling)
}

// isNarrowedBy reports whether a pair says more exactly what a word does. A method stays last: "capped swaps", not "swap budget".
func (u *usage) isNarrowedBy(pair *usage) bool {
	if len(u.nouns) > 0 {
		mayBeOrder := known().methods[pair.first.Value()] // as "decay momentum" is
		return pair.second == u.first && len(pair.nouns) > 0 && !mayBeOrder
	}
	return pair.isPair() && pair.first == u.first || pair.second == u.first && len(pair.spoken) > 0
}

// usagesIn returns the terms of a group's tries that share a word with its own, in the order in which they first appear.
func usagesIn(g group, tries []*evidence) (usages []*usage) {
	own := map[stem]bool{}
	for _, t := range g.terms {
		own[t.first] = true
		own[t.second] = t.isPair()
	}
	byTerm := map[term]*usage{}
	for _, i := range g.members {
		for _, c := range tries[i].clues {
			if !own[c.first] && !own[c.second] {
				continue
			}
			u := byTerm[c.term]
			if u == nil {
				u = &usage{term: c.term}
				byTerm[c.term] = u
				usages = append(usages, u)
			}
			u.tries++
			if c.called {
				u.calls++
			}
			u.isDeclared = u.isDeclared || c.imported || c.titled && c.isPair()
			u.isTechnique = c.technique
			if c.technique && !c.abbreviated {
				u.techniques = append(u.techniques, c.text)
			}
			u.sequels = append(u.sequels, c.sequel)
			switch {
			case c.method:
				u.nouns = append(u.nouns, c.text)
			case c.spoken:
				u.spoken = append(u.spoken, c.text)
			default:
				u.coded = append(u.coded, c.text)
			}
		}
	}
	return usages
}

// spelling returns the commonest, in small letters but for acronyms and names such as "KDTree".
func (u *usage) spelling() string {
	spellings := u.nouns
	if len(spellings) == 0 {
		spellings = u.spoken
	}
	if len(spellings) == 0 {
		spellings = u.coded
	}
	tidied := make([]string, len(spellings))
	for i, text := range spellings {
		tidied[i] = tidy(text)
	}
	return mostOf(tidied)
}

// mostOf returns the text that first became the commonest.
func mostOf(texts []string) (usual string) {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
		if counts[text] > counts[usual] {
			usual = text
		}
	}
	return usual
}

// phrase is the spelling, and the method that ends it if the tries agree on one, as "compensation" ends "predictive momentum".
func (u *usage) phrase() string {
	if len(u.techniques) > 0 {
		return mostOf(u.techniques)
	}
	if !u.isPair() && len(u.nouns) == 0 && 2*u.calls > u.tries {
		return u.spelling() + "()"
	}
	counts := map[string]int{}
	for _, sequel := range u.sequels {
		counts[sequel]++
		if sequel != "" && counts[sequel] > 1 && 2*counts[sequel] >= u.tries {
			return u.spelling() + sequel
		}
	}
	return u.spelling()
}

var plainHyphens = strings.NewReplacer("\u2010", "-", "\u2011", "-")

func tidy(text string) string {
	text = plainHyphens.Replace(text)
	if strings.Contains(text, "_") {
		return strings.ToLower(strings.ReplaceAll(text, "_", " "))
	}
	tidied := []byte(text)
	for start, end := explain.NextWord(text, 0); start < end; start, end = explain.NextWord(text, end) {
		word := text[start:end]
		isAcronym := len(word) <= longestAcronym && word == strings.ToUpper(word)
		isJoined := start > 0 && lex.IsLetter(text[start-1]) || end < len(text) && lex.IsLetter(text[end])
		if !isAcronym && !isJoined {
			copy(tidied[start:], strings.ToLower(word))
		}
	}
	return string(tidied)
}
