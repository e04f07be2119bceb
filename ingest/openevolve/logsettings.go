package openevolve

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evoscope/ingest/internal/pylog"
	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// launchSettings are those that a log mentions. OpenEvolve saves no config.
type launchSettings struct {
	models  []string
	workers int
	values  []jsontree.Value
	changed bool
}

// set keeps a setting's first value: workers and the evaluator's own ensemble say theirs later.
func (s *launchSettings) set(name string, value jsontree.Value) {
	if !slices.ContainsFunc(s.values, func(v jsontree.Value) bool { return v.Key == name }) {
		s.values = append(s.values, value.Named(name))
		s.changed = true
	}
}

func (s *launchSettings) setNumber(name string, m pylog.Cursor) int {
	n, ok := m.Number()
	if ok {
		s.set(name, jsontree.Float(float64(n)))
	}
	return n
}

// take returns all the settings if any is new, or else null.
func (s *launchSettings) take() jsontree.Value {
	if !s.changed {
		return jsontree.Value{}
	}
	s.changed = false
	return jsontree.Value{Kind: jsontree.Object, Items: slices.Clone(s.values)}
}

// onlyModel returns the ensemble's model if it has just one, or else "".
func (s *launchSettings) onlyModel() string {
	if len(s.models) == 1 {
		return s.models[0]
	}
	return ""
}

// known returns the ensemble's own string for a model, so that programs share it.
func (s *launchSettings) known(model string) string {
	if i := slices.Index(s.models, model); i >= 0 {
		return s.models[i]
	}
	return secret.MaskText(model)
}

var weightedModel = regexp.MustCompile(`(?:^|, )(.+?) \(weight: ([\d.]+)\)`)

func (r *logReader) onEnsemble(_ pylog.Entry, m pylog.Cursor) {
	s := &r.settings
	if s.models != nil {
		return
	}
	var names []string
	weights := jsontree.Value{Kind: jsontree.Array}
	for _, match := range weightedModel.FindAllStringSubmatch(secret.MaskText(string(m)), -1) {
		weight, _ := strconv.ParseFloat(match[2], 64) // the pattern admits little else
		names = append(names, match[1])
		weights.Items = append(weights.Items, jsontree.Float(weight))
		if !slices.Contains(s.models, match[1]) {
			s.models = append(s.models, match[1])
		}
	}
	if names != nil {
		s.set("models", jsontree.Value{Kind: jsontree.String, Text: strings.Join(names, "+")})
		s.set("weights", weights)
	}
}

func (r *logReader) onWorkers(_ pylog.Entry, m pylog.Cursor) {
	r.settings.workers = r.settings.setNumber("workers", m)
}

func (r *logReader) onIslands(_ pylog.Entry, m pylog.Cursor) { r.settings.setNumber("islands", m) }

func (r *logReader) onRandomSeed(_ pylog.Entry, m pylog.Cursor) { r.settings.setNumber("seed", m) }
