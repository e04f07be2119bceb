package cli

import (
	"fmt"
	"strings"

	"evoscope/model/rounds"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

func studySummary(study *report.Study) []text.Line {
	var f facts
	f.add("size", theme.Plain, words.Problems(study.Tally)+", "+format.Plural(study.Attempts, "attempt"))
	var settings []string
	for _, setting := range study.Settings {
		settings = append(settings, setting.Key+"="+setting.String())
	}
	f.add("settings", theme.Plain, strings.Join(settings, " "))
	for _, branch := range study.Branches {
		if branch.ID == "" {
			f.add("model", theme.Plain, branch.Model)
		} else {
			f.add(fmt.Sprintf("branch b%d", branch.Number), theme.Plain, branch.ID+": "+branch.Model)
		}
	}
	if v := study.Verifier; v.Total() > 0 {
		f.add("verifiers", theme.Plain, fmt.Sprintf("%s right: %d true and %d false accepts, %d true and %d false rejects",
			format.Percent(v.Accuracy()), v.TrueAccept, v.FalseAccept, v.TrueReject, v.FalseReject))
	}
	rows := [][]text.Line{text.Cells(theme.Muted, "round", "attempts", "correct", "accuracy", "solved by then, in its pass")}
	for _, r := range study.Rounds {
		rows = append(rows, text.Cells(theme.Plain, format.Count(r.Round), format.Count(r.Attempts), format.Count(r.Correct),
			format.Percent(r.Accuracy()), format.Percent(r.Solved)))
	}
	return append(text.Columns("", f), text.Columns("rrrrr", rows)...)
}

type studyOutput struct {
	Problems int              `json:"problems"`
	Passes   int              `json:"passes"`
	Attempts int              `json:"attempts"`
	Crashes  int              `json:"crashed_branches"`
	Rounds   []roundOutput    `json:"rounds"`
	Verifier rounds.Confusion `json:"verifier"`
}

type roundOutput struct {
	Round    int `json:"round"`
	Attempts int `json:"attempts"`
	Correct  int `json:"correct"`
}

func studyJSON(study *report.Study) *studyOutput {
	return &studyOutput{
		Problems: study.Problems,
		Passes:   study.Passes,
		Attempts: study.Attempts,
		Crashes:  study.Crashes,
		Rounds:   roundsJSON(study.Rounds),
		Verifier: study.Verifier,
	}
}

func roundsJSON(all []rounds.Round) []roundOutput {
	out := []roundOutput{}
	for _, r := range all {
		out = append(out, roundOutput{r.Round, r.Attempts, r.Correct})
	}
	return out
}
