package openevolve

import (
	"evoscope/ingest/internal/saved"
	"evoscope/model"
	"evoscope/model/lineage"
)

const kind model.Kind = "openevolve"

func (*producer) Describe() *model.Producer {
	return &model.Producer{
		Kind:     kind,
		Part:     model.LineagePart,
		Title:    "OpenEvolve",
		Rules:    saved.Rules(),
		RunName:  runName,
		Advise:   advise,
		Remedies: remedies,
		Resume:   func(checkpoint string) string { return "--checkpoint " + checkpoint },

		IterationsFlag: "--iterations",
	}
}

// runName looks past the output folder's default name.
func runName(parent, name string) string {
	if name == "openevolve_output" {
		return parent
	}
	return name
}

// advise names the setting that would fill a gap, and never one that is on already.
func advise(gap model.Gap) string {
	switch {
	case gap.Part == "grid":
		return "OpenEvolve saves it with each checkpoint: every checkpoint_interval iterations, by default 100."
	case gap.Known&^(lineage.FromLog|lineage.FromBest) == 0:
		return adviseOnUnsaved(gap)
	case gap.Part == "code":
		return "To record it, set evolution_trace.include_code: true."
	case gap.Part == "artifacts":
		return "An evaluator can return them in an EvaluationResult."
	case gap.Known&lineage.FromTrace != 0:
		return "To record it, set evolution_trace.include_prompts: true."
	case gap.Written&lineage.FromTrace != 0:
		return "The trace does not have this program. To keep prompts in checkpoints, set database.log_prompts: true."
	}
	return "Checkpoints keep it with database.log_prompts: true, and a trace with evolution_trace.enabled: true."
}

// adviseOnUnsaved is for a program that no checkpoint or trace has.
func adviseOnUnsaved(gap model.Gap) string {
	traced := gap.Written&lineage.FromTrace != 0
	switch {
	case traced && gap.Newest:
		return "The trace is on, and its newest records wait in a buffer, which a kill loses. " +
			"To write each at once, set evolution_trace.buffer_size: 1."
	case traced:
		return "The trace leaves out a child whose parent was evicted meanwhile, and those in its buffer at a kill. " +
			"To keep more, lower checkpoint_interval and evolution_trace.buffer_size."
	case gap.Newest:
		return "No checkpoint has been saved since. To keep more, lower checkpoint_interval, or set evolution_trace.enabled: true."
	}
	return "It was evicted or lost before a checkpoint. To keep more, lower checkpoint_interval, or set evolution_trace.enabled: true."
}
