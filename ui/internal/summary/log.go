package summary

import (
	"fmt"
	"math"
	"strings"

	"evoscope/charts"
	"evoscope/model/curves"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Log lists the curves that matter most.
func Log(r report.Report, options Options) []text.Line {
	log := r.Log
	most := 16
	if options.Brief {
		most = 4
	}
	rows := [][]text.Line{text.Cells(theme.Muted, "metric", "last", "min", "max", "count", "")}
	for _, panel := range log.Curves[:min(len(log.Curves), most)] {
		rows = append(rows, curveRow(panel, options.ASCII))
	}
	lines := []text.Line{text.New(theme.Plain, aboutSteps(log))}
	if resume := log.Resume(); resume != "" {
		lines = append(lines, text.New(theme.Plain, resume))
	}
	if log.Headline != nil {
		lines = append(lines, text.New(theme.Muted, "headline: ").Add(theme.Plain, log.Goal.String()))
	}
	lines = append(lines, text.Columns("lrrrr", rows)...)
	if hidden := len(log.Curves) - most; hidden > 0 {
		lines = append(lines, text.New(theme.Muted, format.Plural(hidden, "more metric")+"; --json has them all"))
	}
	return lines
}

func aboutSteps(log *report.Log) string {
	about := format.Plural(log.Steps, "step") + " from " + format.Plural(log.Writes, "write")
	if log.StepKey != "" {
		about += fmt.Sprintf("; the step is %q", log.StepKey)
	}
	if log.Reading != "" {
		about += "; " + log.Reading
	}
	if log.Corrected > 0 {
		about += "; " + format.Plural(log.Corrected, "step") + " corrected"
	}
	return about
}

func curveRow(panel *curves.Panel, ascii bool) []text.Line {
	name := panel.Name
	if panel.Low != nil {
		name = strings.TrimSuffix(name, " (mean)") + "/mean"
	}
	stats := panel.Series.Stats()
	return text.Cells(theme.Plain,
		name,
		plots.Last(panel.Series, theme.Plain).String(),
		format.Short(stats.Min.Value),
		format.Short(stats.Max.Value),
		format.Count(stats.Count),
		charts.Sparkline(panel.Series.Sample(64), 16, ascii),
	)
}

type logOutput struct {
	Steps     int                     `json:"steps"`
	Writes    int                     `json:"writes"`
	StepKey   *string                 `json:"step_key"`
	LastStep  jsonout.Number          `json:"last_step"`
	Abandoned int                     `json:"abandoned"`
	Headline  *GoalOutput             `json:"headline"`
	Metrics   map[string]metricOutput `json:"metrics"`
}

type metricOutput struct {
	Count     int            `json:"count"`
	Last      jsonout.Number `json:"last"`
	Min       jsonout.Number `json:"min"`
	Max       jsonout.Number `json:"max"`
	NonFinite int            `json:"non_finite"`
}

// LogJSON returns the fields of a log.
func LogJSON(r report.Report) jsonout.Fields {
	log := r.Log
	out := &logOutput{Steps: log.Steps, Writes: log.Writes, StepKey: jsonout.OrNull(log.StepKey), Metrics: map[string]metricOutput{}}
	out.LastStep = jsonout.Number(log.LastStep)
	out.Abandoned = log.Abandoned
	if log.Headline != nil {
		out.Headline = &GoalOutput{log.Goal.Metric, log.Goal.Better()}
	}
	none := jsonout.Number(math.NaN())
	for _, metric := range log.Metrics {
		if s := metric.Series.Stats(); s.Count > 0 {
			out.Metrics[metric.Name] = metricOutput{s.Count, jsonout.Number(s.Last.Value), jsonout.Number(s.Min.Value), jsonout.Number(s.Max.Value), metric.Series.Len() - s.Count}
		} else if metric.Series.Len() > 0 {
			out.Metrics[metric.Name] = metricOutput{0, none, none, none, metric.Series.Len()}
		}
	}
	return jsonout.Fields{out}
}
