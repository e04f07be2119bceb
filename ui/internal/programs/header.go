package programs

import (
	"fmt"
	"strconv"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// Header implements kit.View.
func (v *View) Header() kit.Header {
	h := kit.Header{Following: v.isFollowing()}
	start, best := v.start, v.start.Best()
	if start.Number > 0 {
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("iteration", theme.Plain, format.Count(start.Iteration())), Rank: 2})
	}
	if best == nil {
		h.Facts = append(h.Facts, kit.Fact{Line: kit.Labelled("best", theme.Muted, "none")})
	} else {
		score := kit.Labelled("best", theme.Best|theme.Bold, format.Score(best.Score))
		h.Facts = append(h.Facts, kit.Fact{Line: score, Long: append(score[:2:2], text.Span{Text: " at " + best.Label(), Style: theme.Muted})})
		if start.Number > 0 {
			h.Facts = append(h.Facts, kit.Fact{Line: text.New(theme.Plain, format.Count(start.SinceBest())).Add(theme.Muted, " since best"), Rank: 3})
		}
	}
	h.Alerts = v.alerts()
	return h
}

func (v *View) alerts() (alerts []text.Line) {
	start, best := v.start, v.start.Best()
	if name := model.StartName(start); name != "" {
		line := text.New(theme.Bold, name)
		if all := v.lineage.All.Best(); all != nil && start.Number > 0 {
			line = line.Add(theme.Muted, ", best of all ").Add(theme.Best, format.Score(all.Score)).Add(theme.Muted, " in start "+strconv.Itoa(all.Start.Number))
		}
		alerts = append(alerts, line)
	}
	if count, cause := start.Failing(); count > 0 {
		alerts = append(alerts, text.New(theme.Bad|theme.Bold, "✗ the last "+format.Count(count)+" iterations failed: ").Add(theme.Bad, cause))
	}
	if note := words.LastRealGain(start); note != "" {
		alerts = append(alerts, text.New(theme.Warn, note))
	}
	switch r := v.lineage.Ranking(); {
	case r.Metric != "" && len(start.Programs) > 0 && best == nil:
		alerts = append(alerts, text.New(theme.Warn, "no program has a metric "+r.Metric+"; "+v.env.Key(keymap.Rank)+" chooses another"))
	case r != lineage.Ranking{}:
		alerts = append(alerts, text.New(theme.Plain, "ranked by "+v.scoreName()))
	}
	if v.lineage.Provisional() && best != nil {
		alerts = append(alerts, text.New(theme.Warn, fmt.Sprintf("provisional score, choose with %s or --score: the mean of %s",
			v.env.Key(keymap.Rank), strings.Join(v.lineage.MeanOf(best), ", "))))
	}
	if recorded := start.RecordedBest(); recorded != nil && v.lineage.Ranking() == (lineage.Ranking{}) {
		style, score := theme.Warn, format.Score(recorded.Score)
		if v.lineage.Advantage(best, recorded) == 0 {
			style, score = theme.Muted, "a tie"
		}
		alerts = append(alerts, text.New(style, "the run's own best is "+recorded.Label()+", "+score))
	}
	return alerts
}

func (v *View) scoreName() string {
	name := v.lineage.ScoreMetric()
	if name == lineage.MeanScore {
		name = "mean of metrics"
	}
	if v.lineage.Ranking().Minimize {
		return name + ", lower is better"
	}
	return name
}
