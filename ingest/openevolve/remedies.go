package openevolve

import "evoscope/model"

func remedies(*model.Run) model.Remedies {
	return model.Remedies{
		Unusable:      "if responses are cut or late, raise llm.max_tokens or llm.timeout; if they have no edits, set diff_based_evolution: false",
		Failing:       "mend the main cause in the evaluator, or name it in prompt.system_message",
		BrokenParents: "lower database.exploration_ratio, which picks parents at random, and database.migration_interval",
		Unchanged:     "if the edits do not apply, set diff_based_evolution: false",
		Repeats:       "raise llm.temperature or prompt.num_diverse_programs",
		Plateau:       "stop the run, or raise database.exploration_ratio; early_stopping_patience stops it for you",
	}
}
