package cli

import (
	"math"

	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/report"
	"evoscope/model/secret"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/parts"
	"evoscope/ui/internal/summary"
)

// The fields of every type named …Output are a public contract: add to them, and never rename or remove.

type summaryOutput struct {
	Runs []jsonout.Fields `json:"runs"`
	// Warnings belong to no run.
	Warnings []warningOutput `json:"warnings"`
	sweepOutput
}

type runOutput struct {
	Name         string                 `json:"name"`
	Label        string                 `json:"label"`
	Path         string                 `json:"path"`
	Kind         model.Kind             `json:"kind"`
	State        string                 `json:"state"`
	Status       report.Status          `json:"status"`
	StatusReason *string                `json:"status_reason"`
	Progress     summary.ProgressOutput `json:"progress"`
	Alerts       []alertOutput          `json:"alerts"`
	Warnings     []warningOutput        `json:"warnings"`
	Config       jsontree.Value         `json:"config"`
}

type alertOutput struct {
	ID       report.AlertID `json:"id"`
	Severity string         `json:"severity"`
	Text     string         `json:"text"`
	Step     jsonout.Number `json:"step"`
	Advice   *string        `json:"advice"`
}

type warningOutput struct {
	File    string           `json:"file"`
	Line    jsonout.Optional `json:"line"`
	Message string           `json:"message"`
}

func summaryJSON(all report.Summary) summaryOutput {
	out := summaryOutput{Warnings: warningsJSON(all.Warnings), sweepOutput: sweepJSON(all)}
	for _, run := range all.Runs {
		out.Runs = append(out.Runs, runJSON(run))
	}
	return out
}

func runJSON(r report.Report) jsonout.Fields {
	out := runOutput{
		Name:         r.Name,
		Label:        r.Label,
		Path:         r.Path,
		Kind:         r.Kind,
		State:        r.Status.State(),
		Status:       r.Status,
		StatusReason: jsonout.OrNull(r.Reason),
		Progress:     summary.ProgressJSON(r.Progress),
		Alerts:       []alertOutput{},
		Warnings:     warningsJSON(r.Warnings),
		Config:       secret.MaskedThroughout(r.Config),
	}
	for _, alert := range r.Alerts {
		out.Alerts = append(out.Alerts, alertOutput{alert.ID, alert.Severity.String(), alert.Text, stepOf(alert), jsonout.OrNull(alert.Advice)})
	}
	return append(jsonout.Fields{out}, parts.JSON(r)...)
}

// stepOf returns the step at which an alert began.
func stepOf(alert report.Alert) jsonout.Number {
	if !alert.HasStep {
		return jsonout.Number(math.NaN())
	}
	return jsonout.Number(alert.Step)
}

func warningsJSON(warnings []model.Warning) []warningOutput {
	out := make([]warningOutput, len(warnings))
	for i, w := range warnings {
		out[i] = warningOutput{w.File, jsonout.Optional(max(w.Line, 1)), w.Text()}
	}
	return out
}
