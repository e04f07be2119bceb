package gepa

import "evoscope/model"

func remedies(*model.Run) model.Remedies {
	return model.Remedies{
		Unusable: "check reflection_lm, and that the metric returns for every example",
		Ties:     "raise reflection_minibatch_size, which is 3 by default, or use a finer metric",
		Plateau:  "stop the run, or give the metric more feedback in words, or a stronger reflection_lm",
	}
}
