package rollouts

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"evoscope/model/crash"
)

// Phrase is a text whose share of the completions grew.
type Phrase struct {
	Text        string
	Early, Late float64
}

func (p Phrase) growth() float64 { return p.Late - p.Early }

// Window is some steps at one end of a run, and how many of their completions were read.
type Window struct{ From, To, Read, Samples int }

// Rising is the phrases that spread most from early to late.
type Rising struct {
	Phrases     []Phrase
	Early, Late Window
}

const (
	mostPhrases = 8
	mostWords   = 10
	leastGrowth = 0.15
	// leastProblems keeps out the words of one task that happened to come late.
	leastProblems = 3
)

// RisingIn compares the first steps of a split with the last. It reads a bounded sample of each.
func RisingIn(ctx context.Context, split *Split) Rising {
	if len(split.Steps) < 2 {
		return Rising{}
	}
	width := windowWidth(split.Steps)
	var early corpus
	var reading sync.WaitGroup
	reading.Go(crash.Guarded(func() { early = readCorpus(ctx, split.Steps[:width]) }))
	late := readCorpus(ctx, split.Steps[len(split.Steps)-width:])
	reading.Wait()
	rising := Rising{Early: early.Window, Late: late.Window}
	if early.Read > 0 && late.Read > 0 {
		rising.Phrases = distinct(candidates(early, late))
	}
	return rising
}

// windowWidth is a tenth of the steps, so that a late habit is not diluted, or up to a quarter where steps are small.
func windowWidth(steps []*Step) int {
	const enough = 128
	perStep := len(steps[0].Rollouts)
	return max(len(steps)/10, min((enough+perStep-1)/perStep, len(steps)/4), 1)
}

// candidate is a phrase that the late completions have.
type candidate struct {
	Phrase
	early, late usage
	// first is where it was first seen, and parts are the two phrases that are one word shorter.
	first    location
	parts    [2]*candidate
	absorbed bool
}

// usage counts the completions that have a phrase, and up to leastProblems of their problems.
type usage struct {
	documents int
	last      *document
	problems  [leastProblems]Digest
	varied    int
}

func (u *usage) note(d *document) {
	if u.last == d {
		return
	}
	u.last = d
	u.documents++
	if u.varied < leastProblems && !slices.Contains(u.problems[:u.varied], d.problem) {
		u.problems[u.varied] = d.problem
		u.varied++
	}
}

// level is the common phrases of one length, and how many of that length were tried.
type level struct {
	phrases map[string]*candidate
	tried   int
}

// candidates finds the phrases that grew, one length after another. The early
// corpus is searched for one length while the late one gives the next.
func candidates(early, late corpus) (grown []*candidate) {
	levels := make(chan level, mostWords)
	go crash.Guarded(func() {
		defer close(levels)
		for words := 1; words <= mostWords; words++ {
			levels <- late.common(words)
		}
	})()
	words := 0
	for l := range levels {
		words++
		early.extend(words, l.phrases)
		for _, c := range l.phrases {
			c.Early = float64(c.early.documents) / float64(early.Read)
			if c.stands(early, late, deviationsFor(l.tried)) {
				c.absorbParts()
				grown = append(grown, c)
			}
		}
	}
	return slices.DeleteFunc(grown, func(c *candidate) bool { return c.absorbed })
}

// common returns the phrases of a length that are frequent enough to have grown. Only those are extended.
func (c corpus) common(words int) level {
	phrases := c.extend(words, nil)
	tried := len(phrases)
	for text, phrase := range phrases {
		phrase.Late = float64(phrase.late.documents) / float64(c.Read)
		if phrase.Late < leastGrowth {
			delete(phrases, text)
		}
	}
	return level{phrases, tried}
}

// absorbParts lets a phrase stand for its shorter parts, unless they grew clearly more.
func (c *candidate) absorbParts() {
	const nearly = 0.9
	for _, part := range c.parts {
		if part != nil && c.growth() >= nearly*part.growth() {
			part.absorbed = true
		}
	}
}

// deviationsFor returns a growth, in standard errors, that none of so many phrases is likely to reach by chance.
func deviationsFor(tried int) float64 {
	const risk = 0.05
	return math.Sqrt(2 * math.Log(float64(tried)/risk))
}

// stands reports whether the growth is large, beyond chance, and not of one task.
func (c *candidate) stands(early, late corpus, deviations float64) bool {
	a, b := early.weight(), late.weight()
	pooled := (c.Early*a + c.Late*b) / (a + b)
	noise := math.Sqrt(pooled * (1 - pooled) * (1/a + 1/b))
	return c.growth() >= max(leastGrowth, deviations*noise) && c.late.varied >= min(leastProblems, late.problems)
}

// distinct returns those that grew most, and of one line of text only the first.
func distinct(grown []*candidate) (phrases []Phrase) {
	slices.SortFunc(grown, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.growth(), a.growth()), cmp.Compare(len(b.Text), len(a.Text)), cmp.Compare(a.Text, b.Text))
	})
	var chosen []*candidate
	for _, c := range grown {
		repeats := slices.ContainsFunc(chosen, func(other *candidate) bool {
			return other.first == c.first || strings.Contains(other.Text, c.Text) || strings.Contains(c.Text, other.Text)
		})
		if !repeats && len(chosen) < mostPhrases {
			chosen = append(chosen, c)
			phrases = append(phrases, Phrase{strings.Clone(c.Text), c.Early, c.Late})
		}
	}
	return phrases
}
