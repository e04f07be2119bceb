package programs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// prompt shows what the model was told, with each other program in it folded to a line that leads there.
func (b builder) prompt(change *lineage.Change) *doc.Document {
	if change.Prompt == "" && change.System == "" {
		return doc.Nothing(b.own.Missing("prompt", change.Err))
	}
	d := &doc.Document{Plain: cmp.Or(change.Prompt, change.System), File: "prompt.md", Prose: true}
	if change.System != "" {
		d.AddTurn(change.Conversation()[0])
	}
	if change.Prompt == "" {
		return d
	}
	context := explain.ContextOf(change)
	borrowed := explain.BorrowingOf(change, context)
	d.Notes = words.Borrowing(borrowed)
	slices.SortStableFunc(context, func(a, b explain.Shown) int { return a.End - b.End })
	for len(context) > 0 && context[0].End == 0 { // recorded, but not found in the text
		d.AddRow(doc.Row{Cell: doc.Cell{Line: shownHeading(context[0], borrowed)}, Target: context[0].ID})
		context = context[1:]
	}
	d.AddSpeaker("User", change.Template)
	at := 0
	for _, shown := range context {
		if shown.Start < at {
			continue
		}
		addTrimmed(d, change.Prompt[at:shown.Start])
		at = shown.End
		heading := len(d.Rows)
		d.Section(shownHeading(shown, borrowed), "", true, func() { b.addShown(d, shown) })
		d.Rows[heading].Target = shown.ID
	}
	addTrimmed(d, change.Prompt[at:])
	return d
}

func addTrimmed(d *doc.Document, markdown string) {
	if markdown = strings.Trim(markdown, "\r\n"); markdown != "" {
		d.AddMarkdown(markdown)
	}
}

func (b builder) addShown(d *doc.Document, shown explain.Shown) {
	d.AddCode(shown.Code, b.language(shown.Code))
	if shown.Cut {
		d.Add(text.New(theme.Muted, "the prompt shows only this much"))
	}
}

// shownHeading says which program a prompt showed, and how that is known.
func shownHeading(shown explain.Shown, borrowed explain.Borrowing) text.Line {
	heading := text.New(theme.Muted, "not identified")
	if shown.Program != nil {
		heading = text.New(theme.Accent|theme.Bold, "→ "+shown.Label)
	}
	if shown.Program != nil && shown.Inferred {
		heading = heading.Add(theme.Muted, " (inferred)")
	}
	heading = heading.Add(theme.Bold, " "+cmp.Or(shown.Heading, string(shown.Role)))
	if shown.Program != nil && shown.Program == borrowed.From.Program {
		heading = heading.Add(theme.Good, " "+borrowedLines(borrowed))
	}
	return heading
}

func borrowedLines(borrowed explain.Borrowing) string {
	return fmt.Sprintf("has %s of the %s new lines", format.Count(borrowed.Lines), format.Count(borrowed.NewLines))
}
