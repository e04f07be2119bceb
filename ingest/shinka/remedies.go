package shinka

import "evoscope/model"

func remedies(*model.Run) model.Remedies {
	return model.Remedies{
		Unusable:  "raise max_patch_attempts, or give full rewrites more of patch_type_probs",
		Failing:   "mend the main cause in the evaluator, or name it in task_sys_msg",
		Unchanged: "give full rewrites more of patch_type_probs",
		Repeats:   "set an embedding_model and lower code_embed_sim_threshold, so that repeats are turned away",
		Plateau:   "stop the run, or set enable_dynamic_islands",
	}
}
