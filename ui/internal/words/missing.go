package words

import (
	"strings"

	"evoscope/model/lineage"
)

// Standing is what decides why a program lacks some text. It is a copy, so that work in the background can hold it.
type Standing struct {
	origin        lineage.Origin
	migrant, seed bool
}

// StandingOf returns a program's standing.
func StandingOf(p *lineage.Program) Standing { return Standing{p.Origin, p.Migrant, p.Seed()} }

// Missing says why a program has no text of some kind, and what would record it.
// part is code, system, prompt, response or artifacts.
func Missing(p *lineage.Program, part string, err error) string {
	return StandingOf(p).Missing(part, err)
}

// Missing is the function of that name.
func (s Standing) Missing(part string, err error) string {
	name := strings.Replace(part, "system", "system prompt", 1)
	// The trace leaves out a child whose parent was evicted while it was being made.
	const keepMore = "\nTo keep more, lower checkpoint_interval. A trace (evolution_trace.enabled: true) has most programs, but not all."
	switch {
	case err != nil:
		return err.Error()
	case s.migrant && part != "code":
		return "This is a copy made by migration: no model was asked and nothing was evaluated."
	case s.seed && part != "code" && part != "artifacts":
		return "This is the seed: no model was asked."
	case s.origin == 0:
		return "No " + name + " on record: this program is known only as the parent of others." + keepMore
	case s.origin == lineage.FromLog:
		return "No " + name + " on record: only the log names this program. It was evicted before a checkpoint, or none has been saved since." + keepMore
	case part == "code":
		return "No code was recorded, and it cannot be rebuilt from the prompts.\nTo record it, set evolution_trace.include_code: true."
	case part == "artifacts":
		return "No artifacts were recorded. An evaluator can return them in an EvaluationResult."
	}
	return "No " + name + " was recorded.\nTo record it, set database.log_prompts: true or evolution_trace.include_prompts: true."
}
