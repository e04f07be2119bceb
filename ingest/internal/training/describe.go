package training

import "evoscope/model"

// Kind is that of a training run, whatever the format of its log.
const Kind model.Kind = "metrics"

// Describe describes training runs.
func Describe() *model.Producer {
	return &model.Producer{Kind: Kind, Part: model.CurvesPart, Title: "training logs", Remedies: remedies}
}
