package ui

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// field is a line being typed.
type field struct {
	input textinput.Model
	fresh bool // it holds a suggestion, which typing replaces
}

func newField(initial string) field {
	f := field{input: textinput.New(), fresh: initial != ""}
	f.input.Prompt = ""
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.SetValue(text.Clean(initial))
	f.input.Focus()
	return f
}

func (f *field) edit(msg tea.KeyMsg) {
	if f.fresh && msg.Type == tea.KeyRunes {
		f.input.SetValue("")
	}
	f.fresh = false
	f.input, _ = f.input.Update(msg) // its commands only read the local clipboard
}

// question is a line for the user to type, in the footer.
type question struct {
	kit.Question
	field
	mistake error
}

func (a *app) answer(msg tea.KeyMsg) {
	q := a.question
	switch msg.Type {
	case tea.KeyEscape:
		a.question = nil
	case tea.KeyEnter:
		a.question = nil
		if q.mistake = q.Accept(q.input.Value()); q.mistake != nil {
			a.question, q.fresh = q, false
		}
	default:
		q.edit(msg)
		q.mistake = nil
	}
}

func (a *app) questionRows() []string {
	q, t := a.question, a.env.Theme
	input := q.input // a copy, so that the window on a long answer is chosen afresh for this width
	input.Prompt, input.Placeholder = " "+text.Clean(q.Label)+": ", text.Clean(q.Example)
	input.PromptStyle, input.PlaceholderStyle = t.Lipgloss(theme.Accent|theme.Bold), t.Lipgloss(theme.Faint)
	input.TextStyle, input.Cursor.Style = t.Lipgloss(theme.Plain), t.Lipgloss(theme.Plain)
	if q.fresh {
		input.TextStyle = t.Lipgloss(theme.Underline)
	}
	input.Width = max(a.width-text.Width(input.Prompt)-1, 1)
	at := input.Position()
	input.CursorEnd()
	input.SetCursor(at)
	row := ansi.Truncate(input.View(), a.width, "")
	rows := []string{row + text.Spaces(a.width-ansi.StringWidth(row))}
	if q.mistake != nil {
		rows = append(rows, a.indented(text.New(theme.Bad, "✗ "+text.OneLine(q.mistake.Error())), 3)...)
	}
	return rows
}
