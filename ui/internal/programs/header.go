package programs

import (
	"fmt"
	"strconv"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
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

// split is how the Curves screen divides the run into lines.
type split uint8

const (
	whole split = iota
	byIsland
	byStart
)

type linesKey struct {
	stamp
	split
}

func (v *View) nextSplit() {
	if v.split++; v.split > byStart || v.split == byStart && len(v.lineage.Starts) < 2 {
		v.split = whole
	}
}

func (v *View) curves() plots.Source {
	how := v.split
	if v.start.Number == 0 {
		how = byStart // two starts are never one curve
	}
	source := plots.Source{StepName: "iteration", Note: [...]string{"", "by island", "by start"}[how], Empty: "No scores to draw yet."}
	if how == byIsland {
		source.Empty = "No program's island is known: the log does not say, a checkpoint or the trace does."
	}
	source.Lines = v.lines.Get(linesKey{v.stamp(), how}, func() (lines []plots.Line) {
		add := func(label string, colour int, best *curves.Panel) {
			if best.Series.Len() > 0 {
				lines = append(lines, plots.Line{Label: label, Colour: colour, Members: []plots.Member{{Panels: []*curves.Panel{best}}}})
			}
		}
		switch how {
		case whole:
			lines = []plots.Line{{Members: []plots.Member{{Panels: v.run.Panels(v.start)}}}}
		case byIsland:
			for number, island := range v.start.Islands(nil) {
				if island.Best != nil {
					add("island "+strconv.Itoa(number), number, model.BestPanel(v.start, number))
				}
			}
		case byStart:
			for i, start := range v.lineage.Starts {
				if start.Bred() {
					add("start "+strconv.Itoa(start.Number), i, model.BestPanel(start, lineage.Unknown))
				}
			}
		}
		return lines
	})
	return source
}
