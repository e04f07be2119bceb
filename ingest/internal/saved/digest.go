package saved

import (
	"bytes"
	"unsafe"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pyjson"
	"evoscope/model/edits"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// RawTexts are a record's long strings, undecoded and still in the read buffer.
type RawTexts struct {
	Code, ParentCode, Prompt, Response []byte
	Template                           string
}

// ParsePrompt reads {system, user, responses}.
func (t *RawTexts) ParsePrompt(r *fields.Reader) {
	for key := range r.Keys {
		switch {
		case string(key) == "user":
			t.Prompt = r.Raw(key)
		case string(key) == "responses" && r.Peek() == jsontree.Array:
			for range r.Items {
				if response := r.RawString(); len(t.Response) == 0 {
					t.Response = response
				}
			}
		default:
			r.Skip()
		}
	}
}

// Digester identifies a record's code and its parent's while the record is in
// memory, rebuilding them if need be. That is how identical programs and evicted
// migrants are found without keeping any text.
type Digester struct {
	parent, other []byte
	// quoted, if set, finds the code in a prompt that is not OpenEvolve's.
	quoted func(prompt string) (code, language string, found bool)
}

var codeHeading = []byte(`\n# Current Program`)

// decode returns a string that lasts only until buf is used again.
func decode(buf *[]byte, raw []byte) string {
	*buf = pyjson.Unescape((*buf)[:0], raw)
	return unsafe.String(unsafe.SliceData(*buf), len(*buf))
}

// Describe says in a fact what its record holds.
func (d *Digester) Describe(f *lineage.Fact, t *RawTexts) {
	f.HasCode, f.HasParentCode, f.HasResponse = len(t.Code) > 0, len(t.ParentCode) > 0, len(t.Response) > 0
	if f.HasCode {
		f.Code = lineage.DigestOf(decode(&d.other, t.Code))
	}
	var parent, language string
	known := false
	if !f.HasParentCode || !f.HasCode {
		parent, language, known = d.quotedCode(t.Prompt)
	}
	if f.HasParentCode {
		language = string([]byte(language)) // its buffer is about to be reused
		parent, known = decode(&d.parent, t.ParentCode), true
	}
	if !known {
		return
	}
	f.ParentCode = lineage.DigestOf(parent)
	if !f.HasCode && f.HasResponse {
		exchange := lineage.Exchange{Template: t.Template, Response: decode(&d.other, t.Response)}
		f.Code = replayDigest(exchange, parent, language)
	}
}

// quotedCode finds the parent's code in a prompt, decoding only its last part if that will do.
func (d *Digester) quotedCode(prompt []byte) (code, language string, ok bool) {
	if d.quoted != nil {
		return d.quoted(decode(&d.parent, prompt))
	}
	last := lastHeading(prompt)
	if code, language, ok = edits.PromptCode(decode(&d.parent, prompt[last:])); !ok && last > 0 {
		return edits.PromptCode(decode(&d.parent, prompt))
	}
	return code, language, ok
}

// lastHeading returns where the last heading of the current program stands in an undecoded
// prompt, or 0. It looks from the end, a stretch at a time, since bytes.LastIndex is not vectorised.
func lastHeading(prompt []byte) int {
	const stretch, lineBreak = 2 << 10, len(`\n`)
	for end := len(prompt); end > lineBreak; end -= stretch {
		last := 0
		within := prompt[:min(end+len(codeHeading), len(prompt))]
		for at := max(end-stretch, lineBreak); ; at++ {
			i := bytes.Index(within[at:], codeHeading[lineBreak:])
			if i < 0 {
				break
			}
			at += i
			if bytes.HasPrefix(prompt[at-lineBreak:], codeHeading) {
				last = at
			}
		}
		if last > 0 {
			return last
		}
	}
	return 0
}
