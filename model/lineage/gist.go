package lineage

import (
	"cmp"
	"fmt"
	"strings"

	"evoscope/model/diff"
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

// Gist sums up a change.
func (c *Change) Gist() Gist {
	g := Gist{Answered: c.Response != "", Changes: firstLine(c.Changes), Compared: c.Comparable()}
	if g.Compared {
		d := diff.Lines(c.ParentCode.Text, c.Code.Text)
		g.Added, g.Removed = d.Added, d.Removed
		if c.ParentCode.Text == c.Code.Text {
			return g
		}
		g.Description = strings.Clone(diff.Describe(c.ParentCode.Text, c.Code.Text))
		g.Borrowed = c.Borrowed(c.Context())
	}
	if g.Description != diff.OnlyComments && !c.isRoot() {
		g.Reason, g.Source = c.reason()
	}
	g.Unchecked = g.Reason != "" && !g.Compared
	if g.Reason == "" && g.Description != "" {
		g.Source = FromDiff
	}
	return g
}

// isRoot reports whether there is no step to explain, whatever title the producer gave the program.
func (c *Change) isRoot() bool { return c.run != nil && c.run.trailOf(c.program).parent == nil }

// reason returns the model's words, in a string that does not keep the record in memory.
func (c *Change) reason() (string, ReasonSource) {
	before, after := c.sides()
	if title := c.titleLine(before, after); title != "" {
		return strings.Clone(title), FromTitle
	}
	if reason := diff.CheckedReason(c.Response, before, after); reason != "" {
		return strings.Clone(reason), FromResponse
	}
	return "", ""
}

// titleLine joins the name that the model gave its edit and the best sentence of its description.
func (c *Change) titleLine(before, after string) string {
	title := strings.ReplaceAll(firstLine(c.Title), "_", " ")
	sentence := diff.CheckedReason(c.Description, before, after)
	if title == "" || sentence == "" {
		return cmp.Or(title, sentence)
	}
	return title + ": " + sentence
}

// sides returns the code before and after or, where that is not known, what the response meant to change.
func (c *Change) sides() (before, after string) {
	if c.Comparable() {
		return c.ParentCode.Text, c.Code.Text
	}
	if len(c.Edits) == 0 {
		return c.ParentCode.Text, cmp.Or(c.Code.Text, diff.Rewrite(c.Response, ""))
	}
	var searched, replaced strings.Builder
	for _, edit := range c.Edits {
		searched.WriteString(edit.Search + "\n")
		replaced.WriteString(edit.Replace + "\n")
	}
	return searched.String(), replaced.String()
}

// Misses explains each edit that did not match. It is nil if all did, or if that is not known.
func (c *Change) Misses() []diff.Miss {
	if c.AppliedCount() == len(c.Applied) {
		return nil
	}
	misses := diff.Misses(c.ParentCode.Text, c.Edits)
	for i, applied := range c.Applied {
		if applied {
			misses[i] = diff.Miss{} // it may have matched beside the code
		}
	}
	return misses
}
