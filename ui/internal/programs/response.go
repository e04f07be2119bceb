package programs

import (
	"fmt"
	"strings"

	"evoscope/model/edits"
	"evoscope/model/explain"
	"evoscope/model/lineage"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// response shows what the diff bears out, and then the model's words, with each of its edits as a small diff under a verdict.
func (b builder) response(change *lineage.Change) *doc.Document {
	if change.Response+change.Title+change.Description+change.Thinking == "" {
		return doc.Nothing(b.own.Missing("response", change.Err))
	}
	d := &doc.Document{Plain: change.Response, File: "response.md", Prose: true}
	addGist(d, explain.GistOf(change))
	addIntent(d, change.Exchange)
	if change.Response == "" {
		d.AddText(theme.Muted, b.own.Missing("response", change.Err))
	}
	misses := change.Misses()
	at := 0
	for i, edit := range change.Edits {
		addProse(d, change.Response[at:edit.Start], true)
		at = edit.End
		d.Section(editHeading(change, i), "", false, func() {
			b.addEdit(d, change, edit)
			if misses != nil && misses[i].Why != "" {
				b.addMiss(d, edit, misses[i])
			}
		})
		d.Add(nil)
	}
	addProse(d, change.Response[at:], len(change.Edits) > 0)
	return d
}

// addGist adds what the diff shows, to read the response against.
func addGist(d *doc.Document, gist explain.Gist) {
	if gist.Description != "" {
		d.Add(text.New(theme.Muted, words.Described(gist).String()))
	}
	if from := gist.Borrowed.From; from.Program != nil {
		line := words.Borrowing(gist.Borrowed).Add(theme.Muted, ", which "+borrowedLines(gist.Borrowed))
		d.AddRow(doc.Row{Cell: doc.Cell{Line: line}, Target: from.ID})
	}
	if len(d.Rows) > 0 {
		d.Add(nil)
	}
}

// addProse drops a fence at either end of words beside an edit: models fence
// their edits, and a fence whose edit is drawn apart would never close.
func addProse(d *doc.Document, part string, besideEdit bool) {
	var kept []string
	all := strings.Split(strings.Trim(part, "\r\n"), "\n")
	for i, line := range all {
		if !besideEdit || i > 0 && i < len(all)-1 || !strings.HasPrefix(line, "```") {
			kept = append(kept, line)
		}
	}
	if part = strings.Trim(strings.Join(kept, "\n"), "\r\n"); part != "" {
		d.AddMarkdown(part)
		d.Add(nil)
	}
}

func (b builder) addEdit(d *doc.Document, change *lineage.Change, edit edits.Block) {
	if edit.Search == edit.Replace {
		d.Add(text.New(theme.Warn, "It replaces the text with itself:"))
	}
	d.AddDiff(edit.Search+"\n", edit.Replace+"\n", doc.DiffStyle{Language: b.language(change.Code.Text), SideBySide: b.mode.SideBySide, Bare: true})
}

// addMiss says why an edit matched nothing, and compares what it sought with the nearest lines.
func (b builder) addMiss(d *doc.Document, edit edits.Block, miss edits.Miss) {
	d.Add(text.New(theme.Warn, "Why: "+miss.Why+"."))
	if miss.Nearest == "" {
		return
	}
	d.Add(text.New(theme.Muted, fmt.Sprintf("- is what it sought, + is the code from line %d:", miss.Line)))
	sought, found := edit.Search, miss.Nearest
	if miss.Spacing {
		visible := strings.NewReplacer(" ", "·", "\t", "→", "\r", "↩")
		sought, found = visible.Replace(sought), visible.Replace(found)
	}
	d.AddDiff(sought+"\n", found+"\n", doc.DiffStyle{SideBySide: b.mode.SideBySide, Bare: true})
}

func editHeading(change *lineage.Change, i int) text.Line {
	heading := text.New(theme.Bold, fmt.Sprintf("Edit %d of %d  ", i+1, len(change.Edits)))
	switch {
	case change.Applied == nil && change.Comparable():
		return heading.Add(theme.Muted, "no verdict: replaying the edits does not give the recorded code")
	case change.Applied == nil:
		return heading.Add(theme.Muted, "no verdict: the code is not on record")
	case change.Applied[i]:
		return heading.Add(theme.Good, "✓ applied")
	}
	return heading.Add(theme.Bad|theme.Bold, "✗ not matched").Add(theme.Muted, ", so it was skipped")
}
