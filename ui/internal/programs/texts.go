package programs

import (
	"cmp"
	"context"

	"evoscope/model/lineage"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// subject is a program as work in the background may know it: a pointer to hand to the
// model's thread-safe methods, and copies of what to say about it.
type subject struct {
	program *lineage.Program
	label   string
	words.Standing
	language     string // "" unless the producer states it
	patch        string
	asked        bool // a model was asked for it, so it is no seed or copy
	examples     []lineage.Example
	otherParents []subject
}

func (v *View) subjectOf(p *lineage.Program) subject {
	if p == nil {
		return subject{}
	}
	detail := p.Detail()
	s := subject{program: p, label: p.Label(), Standing: words.StandingOf(v.run, p), language: detail.Language, examples: detail.Examples}
	s.patch = detail.Patch
	s.asked = p.Transition()
	for _, other := range p.OtherParents() {
		s.otherParents = append(s.otherParents, subject{program: other, label: other.Label()})
	}
	return s
}

// builder makes the inspector's documents of text, in the background.
type builder struct {
	run       *lineage.Run
	mode      doc.Mode
	own, base subject
	extension string
}

func (b builder) build(context.Context) *doc.Document {
	change := b.run.Change(b.own.program)
	return b.document(&change)
}

// document shows the part of a change that the tab asks for.
func (b builder) document(change *lineage.Change) *doc.Document {
	var d *doc.Document
	switch tab := b.mode.Tab; {
	case tab == doc.DiffTab:
		d = b.diff(change)
	case tab == doc.CodeTab:
		d = b.code(change)
	case tab == artifactsTab:
		d = b.artifacts(change)
	case b.mode.Compare && b.base.program != nil:
		d = b.compareText(change)
	default:
		d = b.ownText(change)
	}
	if b.mode.Tab == doc.DiffTab && b.own.asked {
		d.Notes = editNote(b.own.patch, change.Exchange).Then(" · ", d.Notes)
	}
	if verdict := change.Verdict(); verdict != "" {
		style := theme.Muted
		if change.Applied != nil && change.AppliedCount() < len(change.Edits) {
			style = theme.Warn
		}
		d.Notes = text.New(style, verdict).Then(" · ", d.Notes)
	}
	return d
}

func (b builder) language(code string) syntax.Language {
	return syntax.For(cmp.Or(b.extension, b.own.language), code)
}

func rebuilt(codes ...lineage.Code) text.Line {
	for _, code := range codes {
		if code.From > lineage.Recorded {
			return text.New(theme.Warn, "code rebuilt")
		}
	}
	return nil
}

func (b builder) code(change *lineage.Change) *doc.Document {
	code := change.Code
	if len(change.Components) > 0 {
		return b.componentTexts(change)
	}
	if code.From == lineage.NotRecorded {
		return doc.Nothing(b.own.Missing("code", code.Err))
	}
	language := b.language(code.Text)
	d := &doc.Document{Plain: code.Text, File: "program" + language.Extension, Notes: rebuilt(code)}
	d.AddCode(code.Text, language)
	return d
}

func (b builder) diff(change *lineage.Change) *doc.Document {
	if b.base.program == nil || change.Code.From == lineage.NotRecorded {
		return b.code(change)
	}
	before := b.run.Code(b.base.program)
	if before.From == lineage.NotRecorded {
		d := b.code(change)
		d.Notes = text.New(theme.Warn, "no diff: the code of "+b.base.label+" is not on record").Then(" · ", d.Notes)
		return d
	}
	if len(change.Components) > 0 {
		return b.componentDiffs(b.run.Texts(b.base.program).Components, change.Components)
	}
	d := doc.Diff("code", before.Text, change.Code.Text, doc.DiffStyle{Language: b.language(before.Text), SideBySide: b.mode.SideBySide})
	d.Notes = d.Notes.Then(" · ", rebuilt(before, change.Code))
	return d
}

// ownText is the prompt or the response, by the tab, compared with nothing.
func (b builder) ownText(change *lineage.Change) *doc.Document {
	if b.mode.Tab == doc.PromptTab {
		return b.prompt(change)
	}
	return b.response(change)
}

func (b builder) compareText(change *lineage.Change) *doc.Document {
	own, other := change.Texts, b.run.Texts(b.base.program)
	what, before, after := "prompt", other.Prompt, own.Prompt
	if b.mode.Tab == doc.ResponseTab {
		what, before, after = "response", other.Response, own.Response
	} else if other.System != own.System && before != "" && after != "" {
		before, after = other.System+"\n\n"+before, own.System+"\n\n"+after
	}
	switch {
	case after == "":
		return doc.Nothing(b.own.Missing(what, own.Err))
	case before == "":
		d := b.ownText(change)
		why := "no diff: " + b.base.label + " has no " + what + " on record"
		if other.Err != nil {
			why = "no diff: " + other.Err.Error()
		}
		d.Notes = text.New(theme.Warn, why)
		return d
	}
	d := doc.Diff(what, before, after, doc.DiffStyle{SideBySide: b.mode.SideBySide})
	d.Notes = text.New(theme.Accent, what+" against "+b.base.label+"'s").Then(" ", d.Notes)
	return d
}

func (b builder) artifacts(change *lineage.Change) *doc.Document {
	if len(change.Artifacts) == 0 {
		return doc.Nothing(b.own.Missing("artifacts", change.Err))
	}
	d := &doc.Document{Plain: change.ArtifactText(), File: "artifacts.txt", Prose: true}
	for _, a := range change.Artifacts {
		d.Section(text.New(theme.Bold, a.Name), "", false, func() {
			if a.Text != "" {
				d.AddText(theme.Plain, a.Text)
			}
			if a.Note != "" {
				d.Add(text.New(theme.Muted, a.Note))
			}
		})
	}
	return d
}
