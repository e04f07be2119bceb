package ui

import (
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// marks explains the glyphs before programs.
var marks = []struct {
	style          theme.Style
	glyph, meaning string
}{
	{theme.Best, "★", "a new best: it beat every program before it"},
	{theme.Good, "●", "better than its parent"},
	{theme.Muted, "○", "no better than its parent"},
	{theme.Muted, "·", "not comparable: its parent's score, or its own, is not known"},
	{theme.Muted, "=", "the same code as its parent"},
	{theme.Bad, "✗", "its evaluation failed"},
	{theme.Muted, "⇢", "a copy, made by migration to another island"},
	{theme.Muted, "◌", "a stub: known only as the parent of others"},
	{theme.Muted, "?", "a branch whose parent is not known"},
	{theme.Accent, "◇", "marked for comparison"},
	{theme.Accent, "▸12", "a folded branch, with 12 descendants"},
}

// helpScreen lists the keys, those of the screen beneath it first.
func (a *app) helpScreen(view kit.View) *kit.Screen {
	var here []keymap.Scope
	if view != nil {
		screen := view.Deck().Current()
		for _, handler := range screen.Shared {
			here = append(here, handler.Scopes()...)
		}
		here = append(screen.Focused().Scopes(), here...)
		for _, pane := range screen.Panes {
			here = append(here, pane.Scopes()...)
		}
	}
	here = append(slices.DeleteFunc(here, func(s keymap.Scope) bool { return s == keymap.Moving }), keymap.Everywhere, keymap.Moving)
	var made kit.Memo[int, *doc.Document]
	return &kit.Screen{Name: "Help", Panes: []kit.Pane{doc.NewPane(&a.env, func(width int) (text.Line, *doc.Document, string) {
		return kit.Title("Keys"), made.Get(width, func() *doc.Document { return a.help(here, width) }), "help"
	})}}
}

func (a *app) help(here []keymap.Scope, width int) *doc.Document {
	const keyWidth, helpWidth = 15, 76
	d, seen := &doc.Document{Prose: true}, map[keymap.Scope]bool{}
	add := func(style theme.Style, key string, meaning text.Line) {
		d.AddRow(doc.Row{Cell: doc.Cell{Gutter: text.New(style, "  "+key).Fit(keyWidth + 1), Line: meaning}})
	}
	for _, scope := range append(here, keymap.Scopes()...) {
		if seen[scope] {
			continue
		}
		seen[scope] = true
		d.Section(text.New(theme.Bold, string(scope)), "", !slices.Contains(here, scope), func() {
			for _, b := range a.env.Keys.Bindings(scope) {
				meaning := text.New(theme.Plain, b.Help().Desc)
				if width >= keyWidth+helpWidth+20 {
					meaning = meaning.Fit(helpWidth).Add(theme.Faint, string(b.Action))
				}
				add(theme.Accent, b.Help().Key, meaning)
			}
		})
		if scope == keymap.Programs {
			d.Section(text.New(theme.Bold, "Marks on programs"), "", !slices.Contains(here, scope), func() {
				for _, mark := range marks {
					add(mark.style, mark.glyph, text.New(theme.Plain, mark.meaning))
				}
			})
		}
	}
	return d
}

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
		d := made.Get(warningsKey{a.workspace.Version(), a.current}, func() *doc.Document { return listWarnings(a.warnings()) })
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
