package ideas

import (
	_ "embed"
	"strings"
	"unique"

	"evoscope/model/explain"
)

//go:embed techniques.txt
var techniqueList string

// spelling is one way to write a technique.
type spelling struct {
	text string
	// technique is its first name, and name the one that this spelling stands for.
	technique, name string
	isPart          bool
}

// isExact is true where any other form would mean something else, as "arc" does.
func (s spelling) isExact() bool {
	return s.text != strings.ToLower(s.text) || strings.Contains(s.text, "_")
}

// isAbbreviation is true of "CMS", which may be a count-min sketch or content management, and so is shown as it is.
func (s spelling) isAbbreviation() bool { return s.text == strings.ToUpper(s.text) }

func listedSpellings() (list []spelling) {
	for line := range strings.Lines(techniqueList) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		line, isPart := strings.CutPrefix(line, "+ ")
		names, others, _ := strings.Cut(line, ": ")
		technique, _, _ := strings.Cut(names, " | ")
		for name := range strings.SplitSeq(names, " | ") {
			if !strings.ContainsAny(name, "*'é") { // without its sign, "A* search" would be any search
				list = append(list, spelling{strings.ToLower(name), technique, name, isPart})
			}
		}
		for text := range strings.SplitSeq(others, ", ") {
			if text != "" {
				list = append(list, spelling{text, technique, technique, isPart})
			}
		}
	}
	return list
}

// phrase is a node in the tree of spellings, which has a level for each word.
type phrase struct {
	next map[string]*phrase
	// spelling is the one that ends here, or nil.
	spelling *spelling
}

// readTechniques enters each spelling word by word, and as one word.
func readTechniques() *phrase {
	root := &phrase{}
	for _, s := range listedSpellings() {
		var words []string
		for start, end := explain.NextWord(s.text, 0); start < end; start, end = explain.NextWord(s.text, end) {
			words = append(words, strings.ToLower(spelledOut(s.text, start, end)))
		}
		root.extendedBy(words).spelling = &s
		root.extendedBy([]string{strings.Join(words, "")}).spelling = &s
	}
	return root
}

func (p *phrase) extendedBy(words []string) *phrase {
	for _, word := range words {
		key := uninflected(word)
		if p.next == nil {
			p.next = map[string]*phrase{}
		}
		if p.next[key] == nil {
			p.next[key] = &phrase{}
		}
		p = p.next[key]
	}
	return p
}

// uninflected returns a word in lower case without its plural or tense. A stem would cut too much: "vector" is no "vectorization".
func uninflected(word string) string {
	const shortest = 3
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		if rest := strings.TrimSuffix(word, ending); len(rest) > shortest || ending == "s" && len(rest) == shortest {
			word = rest
		}
	}
	return word
}

// techniqueAt returns the longest spelling of a technique that begins with a word of a text, and where that ends.
func (l lexicon) techniqueAt(first word, text string, start, end int, joiners string) (found *spelling, itsEnd int) {
	for p := first.opens; p != nil; {
		if s := p.spelling; s != nil && (!s.isExact() || s.text == text[start:end]) {
			found, itsEnd = s, end
		}
		nextStart, nextEnd := explain.NextWord(text, end)
		gap := text[end:nextStart]
		if p.next == nil || nextStart == nextEnd || gap != "." && !joins(gap, joiners) {
			break
		}
		p = p.next[l.lookUp(text[nextStart:nextEnd]).form]
		end = nextEnd
	}
	return found, itsEnd
}

// mention returns what a text has said by using a spelling.
func (s spelling) mention() mention {
	m := mention{term: term{first: unique.Make(s.technique)}, text: s.name, technique: true, isPart: s.isPart}
	m.isOneWord = !strings.ContainsAny(s.text, " -")
	if s.isAbbreviation() {
		m.text = s.text
		m.acronym = true
	}
	return m
}
