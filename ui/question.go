package ui

import (
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// field is a line being typed. Bubbles edits it, and it is drawn here like all other text.
type field struct {
	input textinput.Model
	fresh bool // it holds a suggestion, which typing replaces
}

func newField(initial string) field {
	f := field{input: textinput.New(), fresh: initial != ""}
	f.input.SetValue(initial)
	f.input.Focus()
	return f
}

func (f *field) edit(msg tea.KeyMsg) {
	if f.fresh && msg.Type == tea.KeyRunes {
		f.input.SetValue("")
	}
	f.fresh = false
	f.input, _ = f.input.Update(msg) // its commands only blink the cursor or read the local clipboard
}

func (f *field) line(width int, example string) text.Line {
	letters, at := append([]rune(f.input.Value()), ' '), f.input.Position()
	before, style := letters[:at], theme.Plain
	before = before[kit.Clamp(at-width, 0, at):]
	for len(before) > 0 && text.Width(string(before)) > width-2 {
		before = before[1:]
	}
	if f.fresh {
		style = theme.Underline
	}
	line := text.New(style, string(before)).Add(theme.OnSelected|theme.Underline, string(letters[at])).Add(style, string(letters[at+1:]))
	if len(letters) == 1 && example != "" {
		line = line.Add(theme.Faint, example)
	}
	return line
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

func (q *question) rows(width int) (rows []text.Line) {
	label := text.New(theme.Accent|theme.Bold, " "+q.Label+": ")
	rows = []text.Line{append(label, q.line(width-label.Width(), q.Example)...)}
	if q.mistake != nil {
		for _, line := range text.New(theme.Bad, "✗ "+text.OneLine(q.mistake.Error())).Wrap(width-2, 3) {
			rows = append(rows, append(text.New(theme.Plain, " "), line...))
		}
	}
	return rows
}
