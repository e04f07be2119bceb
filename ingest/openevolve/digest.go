package openevolve

import (
	"bytes"
	"unsafe"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/diff"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// rawTexts are a record's long strings, undecoded and still in the read buffer.
type rawTexts struct {
	code, parentCode, prompt, response []byte
	template                           string
}

// parsePrompt reads {system, user, responses}.
func (t *rawTexts) parsePrompt(r *fieldReader) {
	for key := range r.Keys {
		switch {
		case string(key) == "user":
			t.prompt = r.raw(key)
		case string(key) == "responses" && r.Peek() == jsontree.Array:
			for range r.Items {
				if response := r.RawString(); len(t.response) == 0 {
					t.response = response
				}
			}
		default:
			r.Skip()
		}
	}
}

// digester identifies a record's code and its parent's while the record is in
// memory, rebuilding them if need be. That is how identical programs and evicted
// migrants are found without keeping any text.
type digester struct{ parent, other []byte }

var codeHeading = []byte(`\n# Current Program`)

// decode returns a string that lasts only until buf is used again.
func decode(buf *[]byte, raw []byte) string {
	*buf = pyjson.Unescape((*buf)[:0], raw)
	return unsafe.String(unsafe.SliceData(*buf), len(*buf))
}

func (d *digester) describe(f *lineage.Fact, t *rawTexts) {
	f.HasCode, f.HasParentCode, f.HasResponse = len(t.code) > 0, len(t.parentCode) > 0, len(t.response) > 0
	if f.HasCode {
		f.Code = lineage.DigestOf(decode(&d.other, t.code))
	}
	var parent, language string
	known := false
	if !f.HasParentCode || !f.HasCode {
		parent, language, known = d.quotedCode(t.prompt)
	}
	if f.HasParentCode {
		language = string([]byte(language)) // its buffer is about to be reused
		parent, known = decode(&d.parent, t.parentCode), true
	}
	if !known {
		return
	}
	f.ParentCode = lineage.DigestOf(parent)
	if !f.HasCode && f.HasResponse {
		exchange := lineage.Exchange{Template: t.template, Response: decode(&d.other, t.response)}
		f.Code = exchange.ReplayDigest(parent, language)
	}
}

// quotedCode finds the parent's code in a prompt, decoding only its last part if that will do.
func (d *digester) quotedCode(prompt []byte) (code, language string, ok bool) {
	last := 0
	for at := 0; ; {
		i := bytes.Index(prompt[at:], codeHeading[2:])
		if i < 0 {
			break
		}
		if at += i + 1; at >= 3 && bytes.HasPrefix(prompt[at-3:], codeHeading) {
			last = at - 1
		}
	}
	if code, language, ok = diff.PromptCode(decode(&d.parent, prompt[last:])); !ok && last > 0 {
		return diff.PromptCode(decode(&d.parent, prompt))
	}
	return code, language, ok
}
