package ideas

import (
	"cmp"
	"slices"
	"strings"
)

// evidence is what is kept of one try's texts.
type evidence struct {
	// clues are the weightiest terms that its parent lacks, the weightiest first.
	clues []clue
	// tuned names what it tuned, if it changed only constants.
	tuned string
	// unchanged is true if its code is its parent's.
	unchanged bool
	// textless is true if there was nothing to read, and unreadable if that is worth another attempt.
	textless, unreadable bool
}

// clue is a term that a try brought.
type clue struct {
	term
	// text is how it is written, and sequel the word after a pair.
	text, sequel string
	weight       float32
	// named is true if it names something, such as a function, and spoken if it is in a sentence or a title.
	named, spoken, imported, titled bool
	// called is true if it is the whole name of a function that the try calls.
	called bool
	// written is true if it is in the program, and coded if that is outside its comments.
	written, coded bool
	// central is true if the try is largely about it.
	central bool
	// inherited is true for a word of the title that the parent has too.
	inherited bool
	// technique is true for a well-known one, and method if the text ends in one of the methodWords.
	technique, method bool
	// abbreviated is true if the text is an acronym.
	abbreviated bool
	// proven is true if this try shows it to be a way of doing something.
	proven bool
}

func (e *evidence) clueOf(t term) *clue {
	for i := range e.clues {
		if e.clues[i].term == t {
			return &e.clues[i]
		}
	}
	return nil
}

// leastShare is the part of a try's greatest weight that a clue needs to be its idea.
const leastShare = 0.4

// clues returns the terms that may be the try's idea, and the slighter ones that may help to name or join it, the weightiest first.
func (x *examiner) clues() (clues []clue) {
	const mostIdeas, most = 16, 24
	type weighed struct {
		*sighting
		weight float64
		order  int
	}
	all := make([]weighed, 0, len(x.sightings))
	for i := range x.sightings {
		if weight := x.sightings[i].weight(); weight > 0 {
			all = append(all, weighed{&x.sightings[i], weight, i})
		}
	}
	slices.SortFunc(all, func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.order-b.order) })
	var words []stem
	for i, w := range all {
		mayBeIdea := i < mostIdeas && w.weight >= leastShare*all[0].weight
		if mayBeIdea && !w.isPair() {
			words = append(words, w.first)
		}
		if len(clues) < most && (mayBeIdea || i < mostIdeas/2 || slices.Contains(words, w.first) || slices.Contains(words, w.second)) {
			clues = append(clues, x.clueOf(w.sighting, w.weight))
		}
	}
	return slices.Clone(clues)
}

// clueOf copies the texts, so that they keep no record in memory.
func (x *examiner) clueOf(s *sighting, weight float64) clue {
	c := clue{
		term: s.term, text: strings.Clone(s.text), weight: float32(weight),
		named:       s.technique || s.isNamed() || s.isSpoken() && (s.acronym || s.isCoded()),
		spoken:      s.isSpoken(),
		called:      s.isCalled,
		titled:      s.counts[inTitle] > 0,
		imported:    s.counts[inImport] > 0,
		written:     !s.inherited && s.isWritten(),
		coded:       s.isCoded() || s.edit.isPrompt,
		central:     s.isCentral(),
		inherited:   s.inherited,
		method:      s.method,
		technique:   s.technique,
		abbreviated: s.acronym,
		proven:      s.isProven(),
	}
	if s.isPair() {
		c.sequel = x.words.sequel(s.mention)
	}
	return c
}
