package ui

import (
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// addSkipped lists the files that were not read, below the warnings.
func addSkipped(d *doc.Document, skipped []model.Skipped) *doc.Document {
	const most = 200
	if len(skipped) == 0 {
		return d
	}
	title := text.New(theme.Bold, format.Plural(len(skipped), "file")+" not read").Add(theme.Muted, "  name one on the command line to read it")
	d.Section(title, "skipped", false, func() {
		for _, file := range skipped[:min(len(skipped), most)] {
			d.Add(text.New(theme.Plain, file.Path).Add(theme.Muted, ": "+file.Reason))
			d.Plain += file.Path + ": " + file.Reason + "\n"
		}
		if len(skipped) > most {
			d.Add(text.New(theme.Muted, "'evoscope check' lists them all"))
		}
	})
	return d
}

// aboutSkipped is for a screen with no run on it.
func aboutSkipped(skipped []model.Skipped) string {
	if len(skipped) == 0 {
		return ""
	}
	about := "\n\nNot read: " + skipped[0].Path + ": " + skipped[0].Reason
	if len(skipped) > 1 {
		about += " (and " + format.Count(len(skipped)-1) + " more)"
	}
	return about
}
