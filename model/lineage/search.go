package lineage

import (
	"strings"

	"evoscope/model/pattern"
)

// Search returns the first match in each of a program's texts. A migrant is a
// copy, and has none. Any goroutine may call it.
func (r *Run) Search(p *Program, query *pattern.Pattern, in pattern.Parts) (hits []pattern.Hit, err error) {
	if r.trailOf(p).migrant {
		return nil, nil
	}
	if in&pattern.InCode != 0 {
		code := r.Code(p)
		hits, err = query.AppendHit(hits, "code", code.Text), code.Err
	}
	if in&^pattern.InCode == 0 {
		return hits, err
	}
	t := r.Texts(p)
	if t.Err != nil {
		err = t.Err
	}
	if in&pattern.InPrompt != 0 {
		hits = query.AppendHit(query.AppendHit(hits, "system", t.System), "prompt", t.Prompt)
	}
	if in&pattern.InResponse != 0 {
		hits = query.AppendHit(hits, "response", t.Response)
	}
	if in&pattern.InArtifacts != 0 {
		hits = query.AppendHit(hits, "artifacts", t.ArtifactText())
	}
	return hits, err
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
