package facts

import (
	"slices"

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
