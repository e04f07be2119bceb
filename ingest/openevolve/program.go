package openevolve

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

var errNoID = errors.New(`expected a program: an object with an "id"`)

// programParser reads the files of a checkpoint's programs folder.
type programParser struct {
	fieldReader
	digester
	scanner pyjson.Scanner
	buf     []byte
}

// parse returns a fact with no ID if the file gave none; an error beside a fact is a flaw.
func (p *programParser) parse(data []byte) (lineage.Fact, error) {
	s := &p.scanner
	s.Reset(data)
	p.begin(s)
	f := newFact()
	var texts rawTexts
	var artifacts []byte
	var language, failure string
	for key := range s.Keys {
		switch string(key) {
		case "id":
			f.ID = p.id(key)
		case "parent_id":
			f.Parent = p.id(key)
		case "language":
			language = s.Text()
		case "artifacts_json":
			artifacts = s.RawString()
		case "iteration_found", "iteration":
			f.Iteration = p.count(key)
		case "generation":
			f.Generation = p.count(key)
		case "timestamp":
			f.Time = p.time(key)
		case "metrics":
			f.Metrics = p.metrics(key)
		case "code":
			texts.code = p.raw(key)
		case "metadata":
			p.parseMetadata(&f)
		case "prompts":
			for template := range s.Keys {
				if texts.template != "" && !isEvolving(string(template)) {
					s.Skip()
					continue
				}
				texts = rawTexts{code: texts.code, template: string(template)}
				texts.parsePrompt(&p.fieldReader)
			}
		default:
			s.Skip()
		}
	}
	if err := cmp.Or(s.End(), p.refusal); err != nil || f.ID == "" {
		return lineage.Fact{}, cmp.Or(err, errNoID)
	}
	p.describe(&f, &texts)
	if mayTellOfFailure(artifacts) {
		failure = failureIn(pyjson.Unescape(nil, artifacts), f.Metrics)
	}
	f.Detail = detailOf(failure, language)
	return f, p.flaw
}

// isEvolving tells the prompt that asked for the program from one that had a model judge it.
func isEvolving(template string) bool { return !strings.Contains(template, "eval") }

func (p *programParser) parseMetadata(f *lineage.Fact) {
	for key := range p.Keys {
		switch string(key) {
		case "island":
			f.Island = p.count(key)
		case "migrant":
			f.Migrant = p.Bool()
		case "parent_metrics":
			f.ParentMetrics = p.metrics(key)
		default:
			p.Skip()
		}
	}
}

// Load implements lineage.Store. If the file has gone, another checkpoint may have it.
func (c *checkpoint) Load(f *lineage.Fact) (*lineage.Record, error) {
	c.mu.Lock()
	name := cmp.Or(c.oddNames[f.ID], f.ID+".json")
	folders := slices.Clone(c.folders)
	c.mu.Unlock()
	slices.Reverse(folders)
	for _, folder := range append([]string{c.programs}, folders...) {
		data, err := tail.ReadWhole(filepath.Join(folder, name), nil)
		if err != nil {
			continue
		}
		if v, err := pyjson.Parse(data); err == nil && v.Get("id").Text == f.ID {
			return programRecord(v, len(data)), nil
		}
	}
	return nil, fmt.Errorf("%s has gone or changed, and no other checkpoint has it", filepath.Join(c.programs, name))
}

func programRecord(v jsontree.Value, size int) *lineage.Record {
	record := &lineage.Record{Code: text(v.Get("code")), ArtifactFolder: text(v.Get("artifact_dir")), Raw: v, Size: size}
	for i, prompt := range v.Get("prompts").Items {
		if i == 0 || isEvolving(prompt.Key) {
			record.Exchange = exchangeOf(prompt)
			record.Template = prompt.Key
		}
	}
	record.Changes = cmp.Or(text(v.Get("metadata", "changes")), text(v.Get("changes_description")))
	if encoded := text(v.Get("artifacts_json")); encoded != "" {
		artifacts, err := pyjson.Parse([]byte(encoded))
		if record.Artifacts = artifactsOf(artifacts); err != nil {
			record.Artifacts = []lineage.Artifact{{Name: "artifacts_json", Text: encoded + "\n", Note: err.Error()}}
		}
	}
	return record
}
