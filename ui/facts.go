package ui

import (
	"slices"
	"strconv"
	"time"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// addReport puts what the report says of a run into its header.
func addReport(h *kit.Header, r report.Report) {
	switch r.Shape {
	case model.LineageShape:
		addEvolution(h, r)
	case model.CurvesShape:
		addLog(h, r)
	case model.RoundsShape:
		addStudy(h, r.Study)
	}
	var alerts []text.Line
	for _, alert := range r.Alerts {
		alerts = append(alerts, words.Alert(alert))
	}
	h.Alerts = slices.Concat(alerts, h.Alerts)
}

// statusFact says whether a run is alive.
func statusFact(r report.Report) kit.Fact {
	fact := kit.Fact{Line: words.Status(r)}
	switch {
	case r.Status == report.Running && r.Calls.Failed > 0:
		fact.Line = fact.Line.Add(theme.Warn, ", retrying")
		fact.Long = slices.Clone(fact.Line).Add(theme.Warn, ": "+r.Calls.Trouble)
	case r.Status == report.Running && r.Quiet >= 10*time.Second:
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, ", wrote "+format.Duration(r.Quiet)+" ago")
	case r.Status == report.Silent && r.Quiet > 0 && !r.Has(report.Stalled):
		fact.Long = slices.Clone(fact.Line).Add(theme.Muted, " for "+format.Duration(r.Quiet))
	}
	return fact
}

// addProgress writes "146 of 400, 12 min, about 20 min left". Where there is no room, the times go before the count.
func addProgress(h *kit.Header, r report.Report, unit string, rank int) {
	reached := kit.Fact{Line: kit.Labelled(unit, theme.Plain, words.Reached(r.Progress)), Rank: rank}
	if r.Progress.Planned > 0 {
		reached.Long = reached.Line
		reached.Line = text.New(theme.Plain, words.Reached(r.Progress))
	}
	h.Facts = append(h.Facts, reached)
	if times := words.Times(r.Progress); times != "" {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Muted, times), Rank: 3})
	}
}

func addEvolution(h *kit.Header, r report.Report) {
	e := r.Evolution
	if e.Start > 0 {
		addProgress(h, r, "iteration", 2)
	}
	h.Facts = append(h.Facts, bestFact(e.CurrentBest))
	if r.Progress.LastGain != nil {
		since := text.New(theme.Plain, format.Count(r.Progress.SinceGain)).Add(theme.Muted, " since a gain")
		h.Facts = append(h.Facts, kit.Fact{Line: since, Rank: 4})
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

func addLog(h *kit.Header, r report.Report) {
	log := r.Log
	addProgress(h, r, log.StepName, 0)
	if panel := log.Headline; panel != nil {
		line := append(text.New(theme.Muted, panel.Name+" "), plots.Last(panel.Series, theme.Plain)...)
		h.Facts = append(h.Facts, kit.Fact{
			Line: slices.Clone(line).Add(theme.Muted, " ("+log.Goal.Better()+")"),
			Long: line.Add(theme.Muted, " ("+log.Goal.Better()+" is better)"),
			Rank: 2,
		})
	}
	if log.Corrected > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Muted, format.Plural(log.Corrected, "step")+" corrected"), Rank: 4})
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
