package saved

import (
	"cmp"
	"math"
	"slices"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pyjson"
	"evoscope/model/failure"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// DetailOf returns nil if there is nothing to state. The language is "python" whatever the code is, unless the user set it.
func DetailOf(cause, language string) *lineage.Detail {
	if language == "python" {
		language = ""
	}
	if cause == "" && language == "" {
		return nil
	}
	return &lineage.Detail{Failure: cause, Language: language}
}

// Unexplained reports whether an evaluation may have failed without its metrics saying why.
// It spares parsing the artifacts of most programs.
func Unexplained(metrics lineage.Metrics) bool {
	judgement := judgeMetrics(metrics, "")
	if judgement.Explained || judgement.Failure == timedOut { // what it printed until then is no cause
		return false
	}
	return judgement.Failure != "" || lacksScore(metrics) || scoresZero(metrics)
}

// FailureIn returns why an evaluation with Unexplained metrics failed, if its artifacts tell, or "".
func FailureIn(encoded []byte, metrics lineage.Metrics) string {
	artifacts, err := pyjson.Parse(encoded)
	if err != nil {
		return ""
	}
	stage := fields.Text(artifacts.Get("failure_stage"))
	kind := fields.Text(artifacts.Get("error_type"))
	judged := judgeMetrics(metrics, "").Failure != ""
	switch said := failure.In(artifacts); {
	case !judged && !lacksScore(metrics) && stage == "" && kind == "": // a zero may be a true score
		return ""
	case said != "":
		return shortened(secret.MaskText(said))
	case judged || stage == "" && kind == "":
		return ""
	}
	return cmp.Or(kind, "failed at "+stage)
}

// lacksScore reports whether the score is there, and is infinite or NaN.
func lacksScore(metrics lineage.Metrics) bool {
	return slices.ContainsFunc(metrics, func(m lineage.Metric) bool {
		return m.Name == ScoreMetric && m.Other == nil && (math.IsNaN(m.Number) || math.IsInf(m.Number, 0))
	})
}

// shortened keeps only the cause of some long error output. The artifact has all of it.
func shortened(output string) string {
	const longest = 2000
	if len(output) <= longest {
		return output
	}
	return failure.Brief(output)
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
