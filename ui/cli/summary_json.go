package cli

import (
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/report"
)

// The fields of every type named …Output are a public contract: add to them, and never rename or remove.

type summaryOutput struct {
	Runs []runOutput `json:"runs"`
	// Warnings belong to no run.
	Warnings []warningOutput `json:"warnings"`
	sweepOutput
}

type runOutput struct {
	Name         string          `json:"name"`
	Label        string          `json:"label"`
	Path         string          `json:"path"`
	Kind         model.Kind      `json:"kind"`
	State        model.State     `json:"state"`
	Status       report.Status   `json:"status"`
	StatusReason *string         `json:"status_reason"`
	Progress     progressOutput  `json:"progress"`
	Alerts       []alertOutput   `json:"alerts"`
	Warnings     []warningOutput `json:"warnings"`
	Config       jsontree.Value  `json:"config"`
	*evolutionOutput
	*logOutput
	*studyOutput
}

type alertOutput struct {
	ID       report.AlertID `json:"id"`
	Severity string         `json:"severity"`
	Text     string         `json:"text"`
}

type warningOutput struct {
	File    string   `json:"file"`
	Line    optional `json:"line"`
	Message string   `json:"message"`
}

func summaryJSON(summary report.Summary) summaryOutput {
	out := summaryOutput{Warnings: warningsJSON(summary.Warnings), sweepOutput: sweepJSON(summary)}
	for _, run := range summary.Runs {
		out.Runs = append(out.Runs, runJSON(run))
	}
	return out
}

func runJSON(r report.Report) runOutput {
	out := runOutput{
		Name:         r.Name,
		Label:        r.Label,
		Path:         r.Path,
		Kind:         r.Kind,
		State:        r.State,
		Status:       r.Status,
		StatusReason: orNull(r.Reason),
		Progress:     progressJSON(r.Progress),
		Alerts:       []alertOutput{},
		Warnings:     warningsJSON(r.Warnings),
		Config:       r.Config,
	}
	for _, alert := range r.Alerts {
		out.Alerts = append(out.Alerts, alertOutput{alert.ID, alert.Severity.String(), alert.Text})
	}
	switch r.Shape {
	case model.LineageShape:
		out.evolutionOutput = evolutionJSON(r.Evolution)
	case model.CurvesShape:
		out.logOutput = logJSON(r.Log)
	case model.RoundsShape:
		out.studyOutput = studyJSON(r.Study)
	}
	return out
}

func warningsJSON(warnings []model.Warning) []warningOutput {
	out := make([]warningOutput, len(warnings))
	for i, w := range warnings {
		out[i] = warningOutput{w.File, optional(max(w.Line, 1)), w.Text()}
	}
	return out
}
