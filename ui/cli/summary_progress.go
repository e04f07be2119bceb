package cli

import (
	"math"

	"evoscope/model/report"
)

type progressOutput struct {
	Planned             number   `json:"planned"`
	Elapsed             number   `json:"elapsed_seconds"`
	SecondsPerIteration number   `json:"seconds_per_iteration"`
	ModelSeconds        number   `json:"model_seconds"`
	EvaluatorSeconds    number   `json:"evaluator_seconds"`
	Left                number   `json:"eta_seconds"`
	Checkpoint          *string  `json:"last_checkpoint"`
	Unsaved             optional `json:"unsaved"`
	SinceGain           optional `json:"since_material_gain"`
	SecondsSinceGain    number   `json:"seconds_since_material_gain"`
}

func progressJSON(p report.Progress) progressOutput {
	return progressOutput{
		Planned:             number(p.Planned),
		Elapsed:             inMilliseconds(p.Elapsed),
		SecondsPerIteration: number(p.SecondsPerIteration),
		ModelSeconds:        inMilliseconds(p.ModelSeconds),
		EvaluatorSeconds:    inMilliseconds(p.EvaluatorSeconds),
		Left:                inMilliseconds(p.Left),
		Checkpoint:          orNull(p.Checkpoint),
		Unsaved:             optional(p.Unsaved),
		SinceGain:           optional(p.SinceGain),
		SecondsSinceGain:    inMilliseconds(p.SecondsSinceGain),
	}
}

// inMilliseconds rounds seconds to what the logs record.
func inMilliseconds(seconds float64) number { return number(math.Round(seconds*1e3) / 1e3) }
