package words

import (
	"slices"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Standings returns a table of the first groups that have the metric, and the caveats that belong below it.
// Only a wide table has the range.
func Standings(ranking report.Ranking, most int, wide bool) (rows [][]text.Line, caveats []text.Line) {
	const rangeColumn = 4
	rows = [][]text.Line{text.Cells(theme.Muted, "group", "runs", "mean "+ranking.By.String(), "std", "range", "mean best", "at step")}
	if ranking.Unlike != "" {
		caveats = append(caveats, text.New(theme.Warn, "! These runs cannot be compared: "+ranking.Unlike))
	}
	without, beyond := 0, 0
	for i, group := range ranking.Groups {
		if len(group.Results) == 0 {
			without++
			continue
		}
		if group.Caveat != "" && len(caveats) < most {
			caveats = append(caveats, text.New(theme.Warn, "! "+group.Label+": "+group.Caveat+"; ranked last"))
		}
		if group.Caveat == "" && i < most && slices.ContainsFunc(group.Results, func(r report.Result) bool { return r.Lapsed }) {
			caveats = append(caveats, text.New(theme.Muted, group.Label+": a run ends in gaps, and counts with an earlier value"))
		}
		if i >= most {
			beyond++
			continue
		}
		rows = append(rows, standingRow(group, i == 0 && ranking.Unlike == ""))
	}
	for i := range rows {
		if ranking.By == model.ByBest {
			rows[i] = slices.Delete(rows[i], rangeColumn+1, rangeColumn+2)
		}
		if !wide {
			rows[i] = slices.Delete(rows[i], rangeColumn, rangeColumn+1)
		}
	}
	if beyond > 0 {
		caveats = append(caveats, text.New(theme.Muted, format.Plural(beyond, "more group")+"; --json has them all"))
	}
	if without > 0 {
		caveats = append(caveats, text.New(theme.Muted, format.Count(without)+" more without this metric"))
	}
	return rows, caveats
}

func standingRow(group report.Standing, leads bool) []text.Line {
	style, label := theme.Plain, group.Label
	if group.Caveat != "" {
		style, label = theme.Warn, "! "+label
	} else if leads {
		style = theme.Bold
	}
	var values, steps []float64
	bests := 0.0
	for _, result := range group.Results {
		values = append(values, result.Value)
		steps = append(steps, result.Step)
		bests += result.Best
	}
	return text.Cells(style, label, format.Count(len(values)), format.Short(group.Value), format.Short(group.Spread),
		between(values, format.Short), format.Short(bests/float64(len(values))), between(steps, format.Step))
}

func between(values []float64, write func(float64) string) string {
	if low, high := slices.Min(values), slices.Max(values); low != high {
		return write(low) + " to " + write(high)
	}
	return write(values[0])
}
