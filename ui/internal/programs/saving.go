package programs

import (
	"cmp"
	"errors"

	"evoscope/model/diff"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/words"
)

// savings are the choices that write a program's text as it is: the same bytes that the show command prints.
func (v *View) savings(p *lineage.Program) []kit.ExportChoice {
	choices := []kit.ExportChoice{{
		Label: p.Label() + "'s code, as a file",
		Text:  func() (string, string, error) { return v.codeFile(p) },
	}}
	if p.Parent == nil {
		return choices
	}
	return append(choices, kit.ExportChoice{
		Label: p.Label() + "'s diff from its parent, as a patch",
		Text:  func() (string, string, error) { return v.patchFile(p) },
	})
}

func (v *View) recordedCode(p *lineage.Program) (string, error) {
	code := v.lineage.Code(p)
	if code.From == lineage.NotRecorded {
		return "", errors.New(p.Label() + ": " + words.StandingOf(v.run, p).Missing("code", code.Err))
	}
	return code.Text, nil
}

func (v *View) codeFile(p *lineage.Program) (name, content string, err error) {
	code, err := v.recordedCode(p)
	language := syntax.For(cmp.Or(v.lineage.Extension(), p.Language()), code)
	return "program" + language.Extension, code, err
}

func (v *View) patchFile(p *lineage.Program) (name, content string, err error) {
	after, afterErr := v.recordedCode(p)
	before, beforeErr := v.recordedCode(p.Parent)
	if err := cmp.Or(afterErr, beforeErr); err != nil {
		return "", "", err
	}
	if before == after {
		return "", "", errors.New(p.Label() + " has the same code as its parent")
	}
	patch := diff.Unified("a/code", "b/code", before, after)
	if components := v.lineage.Texts(p).Components; len(components) > 1 {
		patch = lineage.ComponentPatch(v.lineage.Texts(p.Parent).Components, components)
	}
	return "program.patch", patch, nil
}
