package lineage

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// Ref is a copy of what names a program, which work in the background may keep. The zero Ref is no program.
type Ref struct {
	Program   *Program
	ID, Label string
}

// ref needs the run's lock, or its owner.
func (p *Program) ref() Ref {
	if p == nil {
		return Ref{}
	}
	named := p
	for named.Migrant && named.Parent != nil {
		named = named.Parent
	}
	return Ref{Program: p, ID: p.ID, Label: named.Label()}
}

// Shown is another program that a child's prompt held.
type Shown struct {
	Excerpt
	// Ref is zero if the program could not be identified.
	Ref
	// Inferred is true if the producer did not record the id.
	Inferred bool
}

// Context returns the programs in the prompt, other than the one to be changed: those that the producer
// recorded, or else those found in its text. Any goroutine may call it.
func (c *Change) Context() []Shown {
	if c.run == nil {
		return nil
	}
	if recorded := c.run.linked(c.program); len(recorded) > 0 {
		return c.locate(recorded)
	}
	var context []Shown
	for _, excerpt := range c.run.rules.Excerpts(c.Prompt) {
		context = append(context, Shown{Excerpt: excerpt, Ref: c.run.identify(excerpt, c.program), Inferred: true})
	}
	return context
}

// linked returns the programs that a program's links name.
func (r *Run) linked(p *Program) []Shown {
	r.mu.RLock()
	defer r.mu.RUnlock()
	var context []Shown
	for _, link := range p.Detail().Links {
		shown := Shown{Excerpt: Excerpt{Role: link.Role, Score: math.NaN()}, Ref: Ref{ID: link.ID}, Inferred: link.Inferred}
		if other := r.programs[link.ID]; other != nil && other.Start != nil {
			shown.Ref = other.ref()
		}
		context = append(context, shown)
	}
	return context
}

// locate adds to recorded links the programs' code, and where the prompt has that in a fence of its own.
func (c *Change) locate(context []Shown) []Shown {
	for i := range context {
		shown := &context[i]
		if shown.Program == nil {
			continue
		}
		shown.Code = c.run.Code(shown.Program).Text
		if shown.Code != c.ParentCode.Text {
			shown.Start, shown.End = fencedRange(c.Prompt, shown.Code, context[:i])
		}
	}
	return context
}

// fencedRange finds the first fenced block that is some code, and is not taken.
func fencedRange(prompt, code string, taken []Shown) (start, end int) {
	code = strings.TrimSpace(code)
	for at := 0; code != ""; {
		i := strings.Index(prompt[at:], code)
		if i < 0 {
			break
		}
		before := strings.TrimRight(prompt[:at+i], " \n")
		at += i + len(code)
		after, closed := strings.CutPrefix(strings.TrimLeft(prompt[at:], " \n"), "```")
		start = strings.LastIndexByte(before, '\n') + 1
		isTaken := slices.ContainsFunc(taken, func(s Shown) bool { return s.End > 0 && s.Start == start })
		if closed && strings.HasPrefix(before[start:], "```") && !isTaken {
			return start, len(prompt) - len(after)
		}
	}
	return 0, 0
}

// identify finds the program that an excerpt in a child's prompt shows. Of several
// with the same code it takes the parent, or else the first.
func (r *Run) identify(excerpt Excerpt, child *Program) Ref {
	if !excerpt.Cut {
		if exact := r.withCode(DigestOf(excerpt.Code), child); exact.Program != nil {
			return exact
		}
	}
	var found Ref
	for _, candidate := range r.withScore(excerpt.Score, child) {
		code := r.Code(candidate.Program)
		fits := code.From == NotRecorded || excerpt.Cut && strings.HasPrefix(code.Text, excerpt.Code)
		switch {
		case code.From != NotRecorded && code.Text == excerpt.Code:
			return candidate
		case fits && found.Program != nil:
			return Ref{}
		case fits:
			found = candidate
		}
	}
	return found
}

func (r *Run) withCode(code Digest, child *Program) Ref {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if child.Parent != nil && child.Parent.code == code {
		return child.Parent.ref()
	}
	if child.Start == nil {
		return Ref{}
	}
	if first := child.Start.byCode[code]; first != nil && first.Before(child) {
		return first.ref()
	}
	return Ref{}
}

// scoreIndex finds programs by the score that a prompt gives them, at four decimals. That is
// their own or, in older versions, the mean of all their metrics.
type scoreIndex struct {
	mu       sync.Mutex
	programs memo[map[float64][]*Program]
}

// withScore returns the programs before a child, each with other code, that a prompt could give
// a score. It returns none if there are too many to tell apart.
func (r *Run) withScore(score float64, child *Program) []Ref {
	const most = 16
	r.mu.RLock()
	defer r.mu.RUnlock()
	r.byScore.mu.Lock()
	defer r.byScore.mu.Unlock()
	var candidates []Ref
	for _, p := range r.byScore.programs.get(r, r.indexScores)[score] {
		if !p.Before(child) {
			break
		}
		if p.Start == child.Start {
			candidates = append(candidates, p.ref())
		}
		if len(candidates) > most {
			return nil
		}
	}
	return candidates
}

func (r *Run) indexScores() map[float64][]*Program {
	index := map[float64][]*Program{}
	for _, p := range r.order {
		if p.Migrant || p.Twin != nil {
			continue
		}
		var sum, count float64
		for _, m := range p.Metrics {
			if m.Other == nil {
				sum += m.Number
				count++
			}
		}
		own, mean := round4(p.Metrics.Number(r.rules.Score)), round4(sum/count)
		if finite(own) {
			index[own] = append(index[own], p)
		}
		if finite(mean) && mean != own {
			index[mean] = append(index[mean], p)
		}
	}
	return index
}
