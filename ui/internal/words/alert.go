package words

import (
	"evoscope/model/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Alert writes an alert with a mark for its severity, so that no meaning rests on colour.
func Alert(alert report.Alert) text.Line {
	switch alert.Severity {
	case report.Error:
		return text.New(theme.Bad|theme.Bold, "✗ "+alert.Text)
	case report.Warning:
		return text.New(theme.Warn, "! "+alert.Text)
	}
	return text.New(theme.Muted, alert.Text)
}

// Advice writes what to try about an alert, or nothing.
func Advice(alert report.Alert) text.Line {
	if alert.Advice == "" {
		return nil
	}
	return text.New(theme.Muted, "try: ").Add(theme.Plain, alert.Advice)
}
