package report

import "slices"

// Severity says how much an alert matters.
type Severity uint8

// The severities, from the least.
const (
	Info Severity = iota
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"info", "warning", "error"}[s] }

// AlertID names a kind of alert. Scripts rely on these, so none is ever renamed.
type AlertID string

// Alert is something that holds now, and that the user should know. A run has at most one of each ID.
type Alert struct {
	ID       AlertID
	Severity Severity
	// Text gives the evidence, and Advice what to try, or is "".
	Text, Advice string
	// Step is the step or iteration at which it began, if HasStep.
	Step    float64
	HasStep bool

	// The evidence is the chart of Metric, or the programs that pass Filter. Either may be "".
	Metric, Filter string
	// sign is the evidence in a few words, if the alert may be one of several signs of a collapse.
	sign string
}

func (id AlertID) raise(severity Severity, text string) Alert {
	return Alert{ID: id, Severity: severity, Text: text}
}

// since returns the alert with the step at which it began.
func (a Alert) since(step float64) Alert {
	a.Step = step
	a.HasStep = true
	return a
}

func sortAlerts(alerts []Alert) {
	slices.SortStableFunc(alerts, func(a, b Alert) int { return int(b.Severity) - int(a.Severity) })
}

// raised returns the alerts that have something to say.
func raised(alerts ...Alert) []Alert {
	return slices.DeleteFunc(alerts, func(a Alert) bool { return a.Text == "" })
}
