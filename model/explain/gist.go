// Package explain says why a step of a lineage gained: the model's reason where the diff bears it out, what
// the diff shows, which programs the prompt held and which of them lent code, and the story from a root to a program.
package explain

import (
	"cmp"
	"fmt"
	"strings"

	"evoscope/model/edits"
	"evoscope/model/lineage"
)

// ReasonSource says whose words explain a step.
type ReasonSource string

// The sources of a reason.
const (
	FromResponse ReasonSource = "response"
	FromTitle    ReasonSource = "title"
	FromDiff     ReasonSource = "diff"
)

// Gist is a step in a line.
type Gist struct {
	// Reason is the model's own, or "" if it gave none that the diff bears out.
	Reason string
	// Description is what the diff shows, or "" if the code is the same or not known.
	Description string
	// Source says which of the two explains the step, and is "" if neither does.
	Source ReasonSource
	// Unchecked is true if there is no diff to hold the reason against.
	Unchecked bool
	// Answered is true if the response is on record. If not, Changes may be: the producer's own summary.
	Answered bool
	Changes  string
	// Added and Removed count lines, if Compared.
	Added, Removed int
	Compared       bool
	Borrowed       Borrowing
}

// Why returns the line that explains the step, or "".
func (g Gist) Why() string {
	if g.Source == FromDiff {
		return fmt.Sprintf("%s, +%d -%d", g.Description, g.Added, g.Removed)
	}
	return g.Reason
}

// GistOf sums up a change. Any goroutine may call it.
func GistOf(c *lineage.Change) Gist {
	c = c.Masked()
	g := checkedGist(c)
	// A log's note needs no proof from the diff: a try may change only its command line.
	if c.Run != nil && c.Run.Rules().NotesOnly && c.Title != "" && c.Parent != nil {
		g.Reason, g.Source, g.Unchecked = strings.Clone(firstLine(c.Title)), FromTitle, false
	}
	return g
}

func checkedGist(c *lineage.Change) Gist {
	g := Gist{Answered: c.Response != "", Changes: firstLine(c.Changes), Compared: c.Comparable()}
	before, after := Sides(c)
	if g.Compared && before == after {
		return g
	}
	e := newEvidence(c.Language, before, after)
	if g.Compared {
		g.Added, g.Removed = e.diff.Added, e.diff.Removed
		g.Description = strings.Clone(describe(e))
		g.Borrowed = BorrowingOf(c, ContextOf(c))
	}
	isRoot := c.Program != nil && c.Parent == nil // it has no step to explain, whatever its title
	if g.Description != onlyComments && !isRoot {
		g.Reason, g.Source = reasonOf(c, e)
	}
	g.Unchecked = g.Reason != "" && !g.Compared
	if g.Reason == "" && g.Description != "" {
		g.Source = FromDiff
	}
	return g
}

// reasonOf returns the model's words, in a string that does not keep the record in memory.
func reasonOf(c *lineage.Change, e *evidence) (string, ReasonSource) {
	if title := titleLine(c, e); title != "" {
		return strings.Clone(title), FromTitle
	}
	if reason := reasonIn(c.Response, e); reason != "" {
		return strings.Clone(reason), FromResponse
	}
	return "", ""
}

// titleLine joins the name that the model gave its edit and the best sentence of its description.
func titleLine(c *lineage.Change, e *evidence) string {
	title := strings.ReplaceAll(firstLine(c.Title), "_", " ")
	sentence := reasonIn(c.Description, e)
	if title == "" || sentence == "" {
		return cmp.Or(title, sentence)
	}
	return title + ": " + sentence
}

// Sides returns the code before and after or, where that is not known, what the response meant to change.
func Sides(c *lineage.Change) (before, after string) {
	if c.Comparable() {
		return c.ParentCode.Text, c.Code.Text
	}
	if len(c.Edits) == 0 {
		return c.ParentCode.Text, cmp.Or(c.Code.Text, edits.Rewrite(c.Response, ""))
	}
	var searched, replaced strings.Builder
	for _, edit := range c.Edits {
		searched.WriteString(edit.Search + "\n")
		replaced.WriteString(edit.Replace + "\n")
	}
	return searched.String(), replaced.String()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
