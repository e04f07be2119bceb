// Package parts is the one table of what each part of a run adds to the screens, the header,
// the summary, its JSON and the report. A new kind of part is its own packages and a row here.
package parts

import (
	"slices"

	"evoscope/model"
	"evoscope/model/report"
	"evoscope/ui/internal/attempts"
	"evoscope/ui/internal/facts"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/programs"
	"evoscope/ui/internal/records"
	"evoscope/ui/internal/samples"
	"evoscope/ui/internal/summary"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/words"
	"evoscope/ui/internal/writeup"
)

type row struct {
	screens func(*kit.Env, *model.Run) kit.View
	header  func(*kit.Header, report.Report)
	summary func(report.Report, summary.Options) []text.Line
	json    func(report.Report) jsonout.Fields
	writeUp func(writeup.Draft)
}

// The rows do not name their fields, so that a gap does not compile.
var table [model.PartCount]row = [...]row{
	model.LineagePart:  {programs.New, facts.Lineage, summary.Lineage, summary.LineageJSON, writeup.Lineage},
	model.CurvesPart:   {records.New, facts.Log, summary.Log, summary.LogJSON, writeup.Log},
	model.RoundsPart:   {attempts.New, facts.Study, summary.Study, summary.StudyJSON, writeup.Study},
	model.RolloutsPart: {samples.New, facts.Rollouts, summary.Rollouts, summary.RolloutsJSON, writeup.Rollouts},
}

// AddToHeader puts what the report says of a run into its header.
func AddToHeader(h *kit.Header, r report.Report) {
	for _, part := range r.Parts {
		table[part].header(h, r)
	}
	var alerts []text.Line
	for _, alert := range r.Stories() {
		alerts = append(alerts, words.Alert(alert))
	}
	h.Alerts = slices.Concat(alerts, h.Alerts)
}

// Summary returns the lines of a run's parts.
func Summary(r report.Report, options summary.Options) []text.Line {
	var lines []text.Line
	for _, part := range r.Parts {
		lines = append(lines, table[part].summary(r, options)...)
	}
	return lines
}

// JSON returns the fields of a run's parts.
func JSON(r report.Report) jsonout.Fields {
	var fields jsonout.Fields
	for _, part := range r.Parts {
		fields = append(fields, table[part].json(r)...)
	}
	if r.Log != nil && !slices.Contains(r.Parts, model.RolloutsPart) {
		fields = append(fields, summary.RolloutsJSON(r)...) // any log could have them, so it says that it has none
	}
	return fields
}

// WriteUp fills a run's chapter.
func WriteUp(draft writeup.Draft) {
	for _, part := range draft.Report.Parts {
		table[part].writeUp(draft)
	}
}
