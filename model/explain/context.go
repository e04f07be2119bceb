package explain

import (
	"math"
	"slices"
	"strings"

	"evoscope/model/lineage"
)

// Shown is another program that a child's prompt held.
type Shown struct {
	lineage.Excerpt
	// Ref is zero if the program could not be identified.
	lineage.Ref
	// Inferred is true if the producer did not record the id.
	Inferred bool
}

// ContextOf returns the programs in a change's prompt, other than the one to be changed: those that the
// producer recorded, or else those found in its text. Any goroutine may call it.
func ContextOf(c *lineage.Change) []Shown {
	if c.Run == nil {
		return nil
	}
	if recorded := recordedContext(c); len(recorded) > 0 {
		return recorded
	}
	var context []Shown
	for _, excerpt := range c.Run.Rules().Excerpts(c.Prompt) {
		context = append(context, Shown{Excerpt: excerpt, Ref: c.Run.Identify(excerpt, c.Program), Inferred: true})
	}
	return context
}

// recordedContext returns the linked programs with their code, and where the prompt has that in a fence of its own.
func recordedContext(c *lineage.Change) []Shown {
	var context []Shown
	links, named := c.Run.Linked(c.Program)
	for i, link := range links {
		excerpt := lineage.Excerpt{Role: link.Role, Score: math.NaN()}
		if other := named[i].Program; other != nil {
			excerpt.Code = c.Run.Code(other).Text
		}
		if excerpt.Code != c.ParentCode.Text {
			excerpt.Start, excerpt.End = fencedRange(c.Prompt, excerpt.Code, context)
		}
		context = append(context, Shown{Excerpt: excerpt, Ref: named[i], Inferred: link.Inferred})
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
		after, closed := strings.CutPrefix(strings.TrimLeft(prompt[at:], " \n"), fence)
		start = strings.LastIndexByte(before, '\n') + 1
		isTaken := slices.ContainsFunc(taken, func(s Shown) bool { return s.End > 0 && s.Start == start })
		if closed && strings.HasPrefix(before[start:], fence) && !isTaken {
			return start, len(prompt) - len(after)
		}
	}
	return 0, 0
}
