package ui

import (
	"fmt"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// warnings returns those of what is open: one run, or all of them.
func (a *app) warnings() []model.Warning {
	return a.warned.Get(warningsKey{a.workspace.Version(), a.current}, func() []model.Warning {
		all := a.workspace.Warnings()
		for _, run := range a.workspace.Runs {
			if run.Key == a.current || a.workspace.Run(a.current) == nil {
				all = append(all, run.Warnings()...)
			}
		}
		return all
	})
}

type warningsKey struct {
	version uint64
	run     model.Key
}

// announceNotices tells the user, once, of each thing that has happened to the files.
func (a *app) announceNotices() {
	for _, w := range a.warnings() {
		if what := w.File + "\x00" + w.Message; w.Severity == model.Notice && a.notices[what] <= w.More {
			a.notices[what], a.message = w.More+1, text.New(theme.Warn, "! "+w.String())
		}
	}
}

func (a *app) warningsScreen() *kit.Screen {
	var made kit.Memo[warningsKey, *doc.Document]
	return &kit.Screen{Name: "Warnings", Panes: []kit.Pane{doc.NewPane(&a.env, func(int) (text.Line, *doc.Document, string) {
		d := made.Get(warningsKey{a.workspace.Version(), a.current}, func() *doc.Document {
			return addSkipped(listWarnings(a.warnings()), a.workspace.Skipped())
		})
		return kit.Title("Warnings", format.Count(len(a.warnings()))), d, "warnings"
	})}}
}

func listWarnings(warnings []model.Warning) *doc.Document {
	d := &doc.Document{Prose: true, File: "warnings.txt", Empty: "No warnings: every record was read."}
	for len(warnings) > 0 {
		file := warnings[0].File
		d.Section(text.New(theme.Bold, file), file, false, func() {
			for ; len(warnings) > 0 && warnings[0].File == file; warnings = warnings[1:] {
				w, where := warnings[0], "  "
				if w.Line > 0 {
					where = fmt.Sprintf("  line %d  ", w.Line)
				}
				message := text.New(theme.Plain, w.Text())
				if w.Severity == model.Pending {
					message = text.New(theme.Muted, "pending: "+w.Text())
				}
				d.AddRow(doc.Row{Cell: doc.Cell{Gutter: text.New(theme.Warn, where), Line: message}})
				d.Plain += w.String() + "\n"
			}
		})
	}
	return d
}
