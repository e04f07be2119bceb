package report

import (
	"evoscope/model"
	"evoscope/model/format"
)

// Unreadable is the alert that what is shown may be out of date.
var Unreadable = AnyRun.declare("unreadable", "The system refuses to give one of its files, so what is shown may be out of date")

// unreadable names the first such file among some warnings.
func unreadable(warnings []model.Warning) Alert {
	text, count := "", 0
	for _, w := range warnings {
		if !w.Unreadable {
			continue
		}
		if count == 0 {
			text = w.String()
		}
		count++
	}
	if count > 1 {
		text += " (and " + format.Plural(count-1, "other file") + ")"
	}
	return Unreadable.raise(Warning, text)
}
