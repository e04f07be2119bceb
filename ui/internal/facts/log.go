package facts

import (
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Log adds the step and the headline.
func Log(h *kit.Header, r report.Report) {
	log := r.Log
	addProgress(h, r, log.StepName, 0)
	if log.StartName() != "" {
		h.Facts = append(h.Facts, startFact(log))
	}
	if panel := log.Headline; panel != nil {
		line := append(text.New(theme.Muted, panel.Name+" "), plots.Last(panel.Series, theme.Plain)...)
		way := log.Goal.Better()
		if log.GoalSource == model.Assumed {
			way += "?"
		}
		h.Facts = append(h.Facts, kit.Fact{
			Line: slices.Clone(line).Add(theme.Muted, " ("+way+")"),
			Long: line.Add(theme.Muted, " ("+log.Direction()+")"),
			Rank: 2,
		})
	}
	if log.HasPeak() {
		h.Facts = append(h.Facts, bestStepFact(log))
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

// startFact also gives the best of all starts, so that a short last launch hides nothing.
func startFact(log *report.Log) kit.Fact {
	fact := kit.Fact{Line: text.New(theme.Bold, log.StartName()), Rank: 1}
	if best := log.BestStart(); best != log.Start {
		fact.Long = slices.Clone(fact.Line).
			Add(theme.Muted, ", best of all ").
			Add(theme.Best, format.Short(log.Starts[best-1].Best.Value)).
			Add(theme.Muted, " in start "+strconv.Itoa(best))
	}
	return fact
}

// bestStepFact says where the headline was best and, given room, what the next results were there.
func bestStepFact(log *report.Log) kit.Fact {
	const mostOthers = 2
	best := text.New(theme.Muted, "best ").Add(theme.Best, format.Short(log.Best.Value))
	fact := kit.Fact{Line: slices.Clone(best).Add(theme.Muted, " at "+format.Step(log.Best.Step)), Rank: 3}
	var others []string
	for _, panel := range log.Of.Panels() {
		if len(others) == mostOthers || !panel.IsResult() {
			break
		}
		if value, ok := log.AtBest(panel.Series); ok && panel.Name != log.Goal.Metric {
			others = append(others, panel.Name+" "+format.Short(value))
		}
	}
	fact.Long = best.Add(theme.Muted, " at "+log.StepName+" "+format.Step(log.Best.Step))
	if others != nil {
		fact.Long = fact.Long.Add(theme.Muted, " ("+strings.Join(others, ", ")+")")
	}
	return fact
}
