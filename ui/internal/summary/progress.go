package summary

import (
	"math"

	"evoscope/model/report"
	"evoscope/ui/internal/jsonout"
)

// ProgressOutput is how far any run has come.
type ProgressOutput struct {
	Planned             jsonout.Number   `json:"planned"`
	Elapsed             jsonout.Number   `json:"elapsed_seconds"`
	SecondsPerIteration jsonout.Number   `json:"seconds_per_iteration"`
	ModelSeconds        jsonout.Number   `json:"model_seconds"`
	EvaluatorSeconds    jsonout.Number   `json:"evaluator_seconds"`
	Left                jsonout.Number   `json:"eta_seconds"`
	Checkpoint          *string          `json:"last_checkpoint"`
	Unsaved             jsonout.Optional `json:"unsaved"`
	SinceGain           jsonout.Optional `json:"since_material_gain"`
	SecondsSinceGain    jsonout.Number   `json:"seconds_since_material_gain"`
}

// ProgressJSON returns the fields of a run's progress.
func ProgressJSON(p report.Progress) ProgressOutput {
	return ProgressOutput{
		Planned:             jsonout.Number(p.Planned),
		Elapsed:             inMilliseconds(p.Elapsed),
		SecondsPerIteration: jsonout.Number(p.SecondsPerIteration),
		ModelSeconds:        inMilliseconds(p.ModelSeconds),
		EvaluatorSeconds:    inMilliseconds(p.EvaluatorSeconds),
		Left:                inMilliseconds(p.Left),
		Checkpoint:          jsonout.OrNull(p.Checkpoint),
		Unsaved:             jsonout.Optional(p.Unsaved),
		SinceGain:           jsonout.Optional(p.SinceGain),
		SecondsSinceGain:    inMilliseconds(p.SecondsSinceGain),
	}
}

// inMilliseconds rounds seconds to what the logs record.
func inMilliseconds(seconds float64) jsonout.Number {
	return jsonout.Number(math.Round(seconds*1e3) / 1e3)
}
