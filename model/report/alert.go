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

// The alerts.
const (
	Stalled       AlertID = "stalled"
	HasCrashed    AlertID = "crashed"
	WasStopped    AlertID = "stopped"
	Failing       AlertID = "failing"
	RateLimited   AlertID = "rate-limited"
	Retrying      AlertID = "retrying"
	Diverged      AlertID = "diverged"
	Plateau       AlertID = "plateau"
	Unsaved       AlertID = "unsaved"
	OverBudget    AlertID = "over-budget"
	NoDollars     AlertID = "no-dollars"
	Noise         AlertID = "noise"
	NoScore       AlertID = "no-score"
	Provisional   AlertID = "provisional-score"
	RecordedBest  AlertID = "recorded-best"
	AbandonedBest AlertID = "abandoned-best"
	Unplaced      AlertID = "unplaced"
	BranchCrashed AlertID = "branch-crashed"
)

// The events that are no alerts, since they happen and do not hold.
const (
	NewBest     AlertID = "new-best"
	HasFinished AlertID = "finished"
	Removed     AlertID = "removed"
)

// EventIDs lists every alert and event.
var EventIDs = []AlertID{
	NewBest, HasFinished, Removed, Stalled, HasCrashed, WasStopped, Failing, RateLimited, Retrying, Diverged, Plateau, Unsaved,
	OverBudget, NoDollars, SuspectBest, Noise, NoScore, Provisional, RecordedBest, AbandonedBest, Unplaced, BranchCrashed,
}

// Alert is something that holds now, and that the user should know. A run has at most one of each ID.
type Alert struct {
	ID       AlertID
	Severity Severity
	Text     string
}

func sortAlerts(alerts []Alert) {
	slices.SortStableFunc(alerts, func(a, b Alert) int { return int(b.Severity) - int(a.Severity) })
}

// raised returns the alerts that have something to say.
func raised(alerts ...Alert) []Alert {
	return slices.DeleteFunc(alerts, func(a Alert) bool { return a.Text == "" })
}
