package model

import (
	"path/filepath"

	"evoscope/model/lineage"
)

// The kinds of run that need no description.
const (
	OpenEvolve  Kind = "openevolve"
	Metrics     Kind = "metrics"
	AlphaApollo Kind = "alphaapollo"
)

// DefaultProducer describes a run whose batches name only its kind.
func DefaultProducer(kind Kind) *Producer {
	p := &Producer{Kind: kind, Title: string(kind)}
	switch kind {
	case OpenEvolve:
		p.Part = LineagePart
		p.Title = "OpenEvolve"
		p.Rules = lineage.DefaultRules()
		p.RunName = func(parent, name string) string {
			if name == "openevolve_output" {
				return parent
			}
			return name
		}
	case Metrics:
		p.Part = CurvesPart
		p.Title = "training logs"
	case AlphaApollo:
		p.Part = RoundsPart
		p.Title = "AlphaApollo"
		p.RunName = func(tag, model string) string {
			if filepath.Ext(model) == ".json" { // one problem's file
				return model
			}
			return tag + "/" + model
		}
	}
	return p
}
