package sim

import (
	"fmt"
	"strings"
	"time"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

// program is one OpenEvolve program. It names its parent rather than pointing to
// it, so that an endless run forgets what it evicts.
type program struct {
	evaluation
	id, parentID                  string
	parentMetrics                 py.Object
	design                        design
	code                          string
	generation, iteration, island int
	found                         time.Time
	migrant                       bool
	seconds                       float64
	system, user, response        string
	changes                       string
}

func (p *program) descendFrom(parent *program) {
	p.parentID, p.parentMetrics, p.generation = parent.id, parent.metrics, parent.generation+1
}

func (p *program) parentOrNull() any {
	if p.parentID == "" {
		return nil
	}
	return p.parentID
}

func (p *program) prompt() py.Object {
	return py.Object{"system", p.system, "user", p.user, "responses", py.List{p.response}}
}

// record is the content of the program's file in a checkpoint.
func (p *program) record() py.Object {
	var metadata py.Object
	if p.changes != "" {
		metadata = py.Object{"changes", p.changes, "parent_metrics", p.parentMetrics}
	}
	metadata = append(metadata, "island", p.island)
	if p.migrant {
		metadata = append(metadata, "migrant", true)
	}
	var prompts, artifacts any
	if p.response != "" {
		prompts = py.Object{"diff_user", p.prompt()}
	}
	if p.artifacts != nil && !p.migrant {
		artifacts = string(py.Dumps(p.artifacts))
	}
	return py.Object{
		"id", p.id, "code", p.code, "changes_description", nil, "language", "python",
		"parent_id", p.parentOrNull(), "generation", p.generation, "timestamp", common.Epoch(p.found),
		"iteration_found", p.iteration, "metrics", p.metrics, "complexity", 0.0, "diversity", 0.0,
		"metadata", metadata, "prompts", prompts, "artifacts_json", artifacts, "artifact_dir", nil, "embedding", nil,
	}
}

// traceLine is the program's line in the trace.
func (p *program) traceLine() py.Object {
	line := py.Object{
		"iteration", p.iteration, "timestamp", common.Epoch(p.found), "parent_id", p.parentID, "child_id", p.id,
		"parent_metrics", p.parentMetrics, "child_metrics", p.metrics,
	}
	if p.response == "" {
		return append(line, "island_id", p.island, "generation", p.generation)
	}
	delta := py.Object{}
	for i := 0; i < min(len(p.metrics), len(p.parentMetrics)); i += 2 {
		if p.metrics[i] == p.parentMetrics[i] {
			delta = append(delta, p.metrics[i], number(p.metrics[i+1])-number(p.parentMetrics[i+1]))
		}
	}
	line = append(line, "prompt", p.prompt(), "llm_response", p.response, "improvement_delta", delta,
		"island_id", p.island, "generation", p.generation)
	if p.artifacts != nil {
		line = append(line, "artifacts", p.artifacts)
	}
	return append(line, "metadata", py.Object{"iteration_time", p.seconds, "changes", p.changes})
}

// number converts a metric as Python's float does.
func number(v any) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case int:
		return float64(v)
	case bool:
		if v {
			return 1
		}
	}
	return 0
}

// formatMetrics writes metrics as the log does.
func formatMetrics(metrics py.Object) string {
	var parts []string
	for i := 0; i < len(metrics); i += 2 {
		parts = append(parts, fmt.Sprintf("%s=%s", metrics[i], strings.ToLower(fmt.Sprintf("%.4f", number(metrics[i+1])))))
	}
	return strings.Join(parts, ", ")
}
