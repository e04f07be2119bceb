package shinka

import (
	"slices"

	"evoscope/model"
	"evoscope/model/lineage"
)

// Describe gives no rules for edits. Shinka matches them more loosely than a replay
// would, and a stored program had all of them applied.
func (*producer) Describe() *model.Producer {
	return &model.Producer{
		Kind:     kind,
		Part:     model.LineagePart,
		Title:    "ShinkaEvolve",
		Rules:    lineage.Rules{Score: scoreField.Name, Judge: judge},
		RunName:  runName,
		Gridless: true,
		Advise:   advise,
		Remedies: remedies,
	}
}

// judge knows the zero that a crash scores, which would otherwise beat any negative score.
func judge(metrics lineage.Metrics, _ string) lineage.Judgement {
	incorrect := slices.ContainsFunc(metrics, func(m lineage.Metric) bool { return m.Field == incorrectField })
	if incorrect && metrics.Number(scoreField.Name) == 0 {
		return lineage.Judgement{Failure: unexplained, NoResult: true}
	}
	return lineage.Judgement{}
}

// runName names a database that was opened by itself after its folder.
func runName(parent, name string) string {
	if slices.Contains(usualNames, name) {
		return parent
	}
	return name
}

func advise(gap model.Gap) string {
	switch {
	case gap.Proposal && gap.Part == "response":
		return "ShinkaEvolve keeps it only in the run's gen_N/attempts folder."
	case gap.Proposal && gap.Part == "prompt":
		return "ShinkaEvolve keeps the prompt only of an iteration that gave a program."
	case gap.Proposal:
		return ""
	case gap.Part == "artifacts":
		return "An evaluator can return text_feedback with its metrics."
	}
	return ""
}
