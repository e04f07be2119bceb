// Package summary writes what each part of a run adds to 'evoscope summary', as text and as JSON.
//
// The fields of every type named …Output are a public contract: add to them, and never rename or remove.
package summary

import (
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Options say how the text is drawn.
type Options struct {
	ASCII bool
	// Brief is true if the run is one of several.
	Brief bool
}

// facts is a list of labelled lines.
type facts [][]text.Line

func (f *facts) add(label string, style theme.Style, value string) {
	if value != "" {
		*f = append(*f, []text.Line{text.New(theme.Muted, label), text.New(style, value)})
	}
}

func (f *facts) addTable(label string, lines []text.Line) {
	for _, line := range lines {
		*f = append(*f, []text.Line{text.New(theme.Muted, label), line})
		label = ""
	}
}

// GoalOutput is a metric and the way that it should go.
type GoalOutput struct {
	Metric string `json:"metric"`
	Better string `json:"better"`
}
