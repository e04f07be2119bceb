package lineage

import (
	"cmp"
	"slices"

	"evoscope/model/diff"
	"evoscope/model/jsontree"
)

// Store reads records back. It fails if the bytes on disk are no longer the
// fact's record, and is safe for concurrent use.
type Store interface {
	Load(f *Fact) (*Record, error)
	// Artifacts reads the files in a record's artifact folder.
	Artifacts(id, folder string) []Artifact
}

// Artifact is a side result of an evaluation, such as its error output.
type Artifact struct {
	Name, Text string
	// Note stands in for content that is not text or could not be read.
	Note string
}

// Exchange is what the model was told and what it answered. "" is not recorded.
type Exchange struct {
	Template, System, Prompt, Response string
	// Changes is OpenEvolve's own summary of the edit.
	Changes string
}

// Record is one source's whole record of a program.
type Record struct {
	Exchange
	Code, ParentCode string
	Artifacts        []Artifact
	ArtifactFolder   string
	// Raw is the record as written. Mask it before it is shown.
	Raw jsontree.Value
	// Size is its length on disk.
	Size int
}

// Provenance says where a program's code came from.
type Provenance uint8

// The ways in which code is known.
const (
	NotRecorded Provenance = iota
	Recorded
	Quoted   // rebuilt from a child's prompt
	Replayed // rebuilt by applying the response to the parent's code
)

func (p Provenance) String() string {
	return [...]string{"not recorded", "recorded", "rebuilt", "rebuilt"}[p]
}

// Code is a program's code.
type Code struct {
	Text string
	From Provenance
	// Err says why code that was recorded could not be read.
	Err error
}

// Texts is all the long text about a program, joined from its records.
type Texts struct {
	Exchange
	Artifacts []Artifact
	Raw       jsontree.Value
	// Err says why no record could be read.
	Err error
}

// trail is a copy of the links that lead to a program's text.
type trail struct {
	facts     []*Fact
	codeChild *Fact
	parent    *Program
	migrant   bool
	seed      bool
}

func (r *Run) trailOf(p *Program) trail {
	r.mu.RLock()
	defer r.mu.RUnlock()
	t := trail{codeChild: p.codeChild, parent: p.Parent, migrant: p.Migrant, seed: p.Seed()}
	for f := p.facts; f != nil; f = f.next {
		if f.Source.Store != nil {
			t.facts = append(t.facts, f)
		}
	}
	return t
}

// Texts loads a program's prompt, response and artifacts. Any goroutine may call it.
func (r *Run) Texts(p *Program) Texts {
	var t Texts
	trail := r.trailOf(p)
	for _, f := range trail.facts {
		record, err := r.load(f)
		if err != nil {
			t.Err = cmp.Or(t.Err, err)
			continue
		}
		t.Template, t.Changes = cmp.Or(t.Template, record.Template), cmp.Or(t.Changes, record.Changes)
		t.System, t.Prompt, t.Response = cmp.Or(t.System, record.System), cmp.Or(t.Prompt, record.Prompt), cmp.Or(t.Response, record.Response)
		if t.Raw.Kind == jsontree.Null {
			t.Raw = record.Raw
		}
		t.addArtifacts(record.Artifacts)
		if record.ArtifactFolder != "" {
			t.addArtifacts(f.Source.Store.Artifacts(f.ID, record.ArtifactFolder))
		}
	}
	if t.Raw.Kind != jsontree.Null {
		t.Err = nil
	}
	if trail.migrant {
		t.Changes = "" // copied from the original
	}
	return t
}

func (t *Texts) addArtifacts(more []Artifact) {
	for _, a := range more {
		if !slices.ContainsFunc(t.Artifacts, func(have Artifact) bool { return have.Name == a.Name }) {
			t.Artifacts = append(t.Artifacts, a)
		}
	}
}

// Code loads a program's code, or rebuilds it. Any goroutine may call it.
func (r *Run) Code(p *Program) Code {
	// Climb until some code is known, then replay the responses back down.
	var pending []Exchange
	var code Code
	var failure error
	epoch := r.texts.now()
	for at := p; at != nil && code.From == NotRecorded; {
		trail := r.trailOf(at)
		if code = r.knownCode(at, trail); code.From != NotRecorded {
			break
		}
		failure = cmp.Or(failure, code.Err)
		if at = trail.parent; trail.migrant {
			pending = append(pending, Exchange{})
			continue
		}
		record := r.firstRecord(trail.facts, func(f *Fact) bool { return f.HasResponse }, &failure)
		if record == nil {
			break
		}
		pending = append(pending, record.Exchange)
		code = record.parentCode()
	}
	if code.From == NotRecorded {
		return Code{Err: failure}
	}
	for _, exchange := range slices.Backward(pending) {
		if code.From = Replayed; exchange.Response != "" {
			_, language, _ := diff.PromptCode(exchange.Prompt)
			code.Text = exchange.replay(code.Text, language)
		}
	}
	if len(pending) > 1 {
		r.texts.keep(p, code.Text, epoch)
	}
	return code
}

// knownCode returns code that takes no replay: the program's own or what a child says it was.
func (r *Run) knownCode(p *Program, t trail) Code {
	var failure error
	if record := r.firstRecord(t.facts, func(f *Fact) bool { return f.HasCode }, &failure); record != nil {
		return Code{Text: record.Code, From: Recorded}
	}
	if t.codeChild != nil {
		switch record, err := r.load(t.codeChild); {
		case err != nil:
			failure = cmp.Or(failure, err)
		case t.codeChild.Migrant && record.Code != "":
			return Code{Text: record.Code, From: Recorded}
		case !t.codeChild.Migrant:
			return record.parentCode()
		}
	}
	if text, ok := r.texts.replayed(p); ok {
		return Code{Text: text, From: Replayed}
	}
	return Code{Err: failure}
}

func (r *Run) firstRecord(facts []*Fact, wanted func(*Fact) bool, failure *error) *Record {
	for _, f := range facts {
		if wanted(f) {
			record, err := r.load(f)
			if err == nil {
				return record
			}
			*failure = cmp.Or(*failure, err)
		}
	}
	return nil
}

func (record *Record) parentCode() Code {
	if record.ParentCode != "" {
		return Code{Text: record.ParentCode, From: Recorded}
	}
	if code, _, ok := diff.PromptCode(record.Prompt); ok {
		return Code{Text: code, From: Quoted}
	}
	return Code{}
}

// Edits returns the response's SEARCH/REPLACE blocks; a full rewrite has none.
func (e Exchange) Edits() []diff.Edit {
	if e.Template == "full_rewrite_user" {
		return nil
	}
	return diff.Edits(e.Response)
}

// replay returns the code that OpenEvolve makes of the response and the parent's
// code. language is the tag of the prompt's fences, or "".
func (e Exchange) replay(parent, language string) string {
	if edits := e.Edits(); len(edits) > 0 {
		code, _ := diff.Apply(parent, edits)
		return code
	}
	return diff.Rewrite(e.Response, cmp.Or(language, "python"))
}
