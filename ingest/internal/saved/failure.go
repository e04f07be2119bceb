package saved

import (
	"bytes"
	"cmp"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pyjson"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// DetailOf returns nil if there is nothing to state. The language is "python" whatever the code is, unless the user set it.
func DetailOf(failure, language string) *lineage.Detail {
	if language == "python" {
		language = ""
	}
	if failure == "" && language == "" {
		return nil
	}
	return &lineage.Detail{Failure: failure, Language: language}
}

// MayTellOfFailure spares parsing the artifacts of most programs.
func MayTellOfFailure(artifacts []byte) bool {
	return bytes.Contains(artifacts, []byte("failure_stage")) || bytes.Contains(artifacts, []byte("error_type")) ||
		bytes.Contains(artifacts, []byte("stderr"))
}

// FailureIn returns why an evaluation failed, if its artifacts tell more than its metrics do, or "".
func FailureIn(encoded []byte, metrics lineage.Metrics) string {
	judgement := judgeMetrics(metrics, "")
	if judgement.Explained || judgement.Failure == "" && !scoresZero(metrics) {
		return ""
	}
	artifacts, err := pyjson.Parse(encoded)
	if err != nil {
		return ""
	}
	stage := fields.Text(artifacts.Get("failure_stage"))
	kind := fields.Text(artifacts.Get("error_type"))
	output := cmp.Or(fields.Text(artifacts.Get("stderr")), fields.Text(artifacts.Get("error_message")))
	switch {
	case judgement.Failure == "" && stage == "" && kind == "":
		return ""
	case output != "":
		return lastOf(secret.MaskText(output))
	case judgement.Failure != "":
		return ""
	}
	return cmp.Or(kind, "failed at "+stage)
}

// lastOf keeps the end of some error output, where the cause is. The artifact has all of it.
func lastOf(output string) string {
	const longest = 2000
	if len(output) <= longest {
		return output
	}
	return "…" + fields.ValidText([]byte(output[len(output)-longest:]))
}

// scoresZero reports whether the score is 0 or, without one, every number is.
func scoresZero(metrics lineage.Metrics) bool {
	zero := len(metrics) > 0
	for _, m := range metrics {
		if m.Name == ScoreMetric {
			return m.Other == nil && m.Number == 0
		}
		zero = zero && m.Number == 0
	}
	return zero
}
