package ideas

import (
	"slices"
	"strings"

	"evoscope/model/explain"
)

// usage is how the tries of a group have one term.
type usage struct {
	term
	tries int
	// spoken are its spellings in sentences, and coded the others.
	spoken, coded []string
	sequels       []string
}

// nameOf returns the term of a group that most of its tries have. That is also its name, unless it is a word
// that they often put beside another. An acronym says enough alone, and takes a second word only by habit.
func nameOf(g group, tries []*evidence) (core term, name *usage) {
	usages := usagesIn(g, tries)
	for _, u := range usages {
		isChosen := slices.ContainsFunc(g.terms, func(t term) bool { return t == u.term || t.essence() == u.term })
		if isChosen && (name == nil || u.tries > name.tries || u.tries == name.tries && u.isPair()) {
			name = u
		}
	}
	if name.isPair() {
		return name.term, name
	}
	core = name.term
	most := min(max(name.tries/3, 1), name.tries-1)
	if spelling := name.spelling(); spelling == strings.ToUpper(spelling) {
		most = max(name.tries*2/3, 1)
	}
	for _, u := range usages {
		if u.isPair() && (u.first == core.first || u.second == core.first) && u.tries > most {
			name, most = u, u.tries
		}
	}
	return core, name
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
			u.sequels = append(u.sequels, c.sequel)
			if c.spoken {
				u.spoken = append(u.spoken, c.text)
			} else {
				u.coded = append(u.coded, c.text)
			}
		}
	}
	return usages
}

// spelling returns the commonest, in small letters but for acronyms and names such as "KDTree".
func (u *usage) spelling() (commonest string) {
	counts := map[string]int{}
	spellings := u.spoken
	if len(spellings) == 0 {
		spellings = u.coded
	}
	for _, text := range spellings {
		text = tidy(text)
		counts[text]++
		if counts[text] > counts[commonest] {
			commonest = text
		}
	}
	return commonest
}

// phrase is the spelling, and the word that ends it if the tries agree on one, as "climbing" ends "greedy hill".
func (u *usage) phrase() string {
	counts := map[string]int{}
	for _, sequel := range u.sequels {
		stem := explain.Stem(strings.TrimSpace(sequel))
		counts[stem]++
		if sequel != "" && counts[stem] > 1 && 3*counts[stem] >= 2*u.tries {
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
		isJoined := start > 0 && isLetter(text[start-1]) || end < len(text) && isLetter(text[end])
		if !isAcronym && !isJoined {
			copy(tidied[start:], strings.ToLower(word))
		}
	}
	return string(tidied)
}
