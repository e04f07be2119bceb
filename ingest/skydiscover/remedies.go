package skydiscover

import "evoscope/model"

func remedies(*model.Run) model.Remedies {
	return model.Remedies{
		Unusable:  "if responses are cut or late, raise llm.max_tokens or llm.timeout; if they have no edits, set diff_based_generation: false",
		Failing:   "mend the main cause in the evaluator, or name it in prompt.system_message",
		Unchanged: "if the edits do not apply, set diff_based_generation: false",
		Repeats:   "raise llm.temperature",
	}
}
