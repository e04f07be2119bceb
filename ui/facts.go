package ui

import (
	"slices"
	"strconv"

	"evoscope/model"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// addReport puts what the report says of a run into its header.
func addReport(h *kit.Header, r report.Report) {
	switch r.Shape {
	case model.LineageShape:
		addEvolution(h, r.Evolution)
	case model.CurvesShape:
		addLog(h, r.Log)
	case model.RoundsShape:
		addStudy(h, r.Study)
	}
	var alerts []text.Line
	for _, alert := range r.Alerts {
		alerts = append(alerts, words.Alert(alert))
	}
	h.Alerts = slices.Concat(alerts, h.Alerts)
}

// statusFact says whether a run is still being written.
func statusFact(r report.Report) kit.Fact {
	age := format.Age(r.Quiet)
	switch r.State {
	case model.Live:
		return kit.Fact{Line: text.New(theme.Good, "● live"), Long: text.New(theme.Good, "● live").Add(theme.Muted, ", "+age+" ago")}
	case model.Finished:
		return kit.Fact{Line: text.New(theme.Muted, "■ finished")}
	}
	if r.Quiet == 0 {
		return kit.Fact{Line: text.New(theme.Muted, "○ idle")}
	}
	return kit.Fact{Line: text.New(theme.Muted, "○ idle"), Long: text.New(theme.Muted, "○ idle for "+age)}
}

func addEvolution(h *kit.Header, e *report.Evolution) {
	if e.Start > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("iteration", theme.Plain, format.Count(e.Iteration)), Rank: 2})
	}
	h.Facts = append(h.Facts, bestFact(e.CurrentBest))
	if e.Best != nil && e.Start > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Plain, format.Count(e.SinceBest)).Add(theme.Muted, " since best"), Rank: 3})
	}
	switch {
	case e.StartName == "":
	case e.Start == 0 || e.BestOfAll == nil || e.BestOfAll.Start == e.Start:
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Bold, e.StartName), Rank: 1})
	default:
		h.Alerts = append(h.Alerts, startNote(e))
	}
	if e.Score.Chosen && e.Best != nil {
		h.Alerts = append(h.Alerts, text.New(theme.Plain, "ranked by "+e.Score.Name()))
	}
}

func bestFact(best *report.Program) kit.Fact {
	if best == nil {
		return kit.Fact{Line: kit.Labelled("best", theme.Muted, "none")}
	}
	score := kit.Labelled("best", theme.Best|theme.Bold, format.Score(best.Score))
	return kit.Fact{Line: score, Long: slices.Clone(score).Add(theme.Muted, " at "+best.Label)}
}

func startNote(e *report.Evolution) text.Line {
	line := text.New(theme.Bold, e.StartName).Add(theme.Muted, ", best of all ").Add(theme.Best, format.Score(e.BestOfAll.Score))
	return line.Add(theme.Muted, " in start "+strconv.Itoa(e.BestOfAll.Start))
}

func addLog(h *kit.Header, log *report.Log) {
	h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled(log.StepName, theme.Bold, format.Step(log.LastStep))})
	if panel := log.Headline; panel != nil {
		line := append(text.New(theme.Muted, panel.Name+" "), plots.Last(panel.Series, theme.Plain)...)
		h.Facts = append(h.Facts, kit.Fact{
			Line: slices.Clone(line).Add(theme.Muted, " ("+log.Goal.Better()+")"),
			Long: line.Add(theme.Muted, " ("+log.Goal.Better()+" is better)"),
			Rank: 2,
		})
	}
	if log.Corrected > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Muted, format.Plural(log.Corrected, "step")+" corrected"), Rank: 3})
	}
	for _, note := range []string{log.Resume(), log.Reading} {
		if note != "" {
			h.Alerts = append(h.Alerts, text.New(theme.Muted, note))
		}
	}
}

func addStudy(h *kit.Header, study *report.Study) {
	h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Plain, words.Problems(study.Tally)), Rank: 2})
	roundsRank := 0
	if study.Submitted > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("submitted", theme.Bold, format.Percent(study.SubmittedAccuracy())+" right")})
		roundsRank = 2
	}
	if len(study.Rounds) > 0 {
		first, last := study.Rounds[0], study.Rounds[len(study.Rounds)-1]
		accuracy := format.Percent(last.Accuracy())
		h.Facts = append(h.Facts, kit.Fact{
			Line: kit.Labelled("accuracy", theme.Bold, accuracy),
			Long: text.New(theme.Muted, "accuracy "+format.Percent(first.Accuracy())+" → ").Add(theme.Bold, accuracy),
			Rank: roundsRank,
		})
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("ever solved", theme.Plain, format.Percent(last.Solved)), Rank: 3})
	}
	if study.Verifier.Total() > 0 {
		right := format.Percent(study.Verifier.Accuracy())
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("verifiers right", theme.Plain, right), Rank: 4})
	}
}
