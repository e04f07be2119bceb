package lineage

import (
	"cmp"
	"strings"

	"evoscope/model/pattern"
)

// Search returns the first match in each text of a program, or of a try that gave none. A migrant is a
// copy, and has no match. Any goroutine may call it.
func (r *Run) Search(try Try, query *pattern.Pattern, in pattern.Parts) ([]pattern.Hit, error) {
	var c Change
	switch {
	case try.Lost != nil:
		c = r.ChangeOf(try)
	case r.trailOf(try.Program).migrant:
		return nil, nil
	default:
		if in&pattern.InCode != 0 {
			c.Code = r.Code(try.Program)
		}
		if in&^pattern.InCode != 0 {
			c.Texts = r.Texts(try.Program)
		}
	}
	var hits []pattern.Hit
	if in&pattern.InCode != 0 {
		hits = query.AppendHit(hits, "code", c.Code.Text)
	}
	if in&pattern.InPrompt != 0 {
		hits = query.AppendHit(hits, "system", c.System)
		hits = query.AppendHit(hits, "prompt", c.Prompt)
	}
	if in&pattern.InResponse != 0 {
		hits = query.AppendHit(hits, "response", cmp.Or(c.Response, c.Title))
	}
	if in&pattern.InArtifacts != 0 {
		hits = query.AppendHit(hits, "artifacts", c.ArtifactText())
	}
	return hits, cmp.Or(c.Err, c.Code.Err)
}

// ArtifactText returns all the artifacts as one text, each under its name.
func (t *Texts) ArtifactText() string {
	var parts []string
	for _, a := range t.Artifacts {
		body := a.Text
		if a.Note != "" {
			body += "(" + a.Note + ")"
		}
		parts = append(parts, strings.TrimSuffix("# "+a.Name+"\n"+body, "\n")+"\n")
	}
	return strings.Join(parts, "\n")
}
