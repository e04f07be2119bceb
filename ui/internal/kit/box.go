package kit

import (
	"strings"

	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// margin is the border and the space inside it, at each side.
const margin = 2

// Frame is a pane's content.
type Frame struct {
	// Title and Note stand at the left and right of the top border, and Foot at the right of the bottom one.
	Title, Note, Foot text.Line
	Body              []text.Line
	// Cursor is the row of the body that is selected, counted from 1, or 0.
	Cursor int
}

// Title returns a pane's name, with some details after it.
func Title(name string, details ...string) text.Line {
	title := text.New(theme.Bold, name)
	for _, detail := range details {
		if detail != "" {
			title = title.Add(theme.Muted, " · "+detail)
		}
	}
	return title
}

// Empty returns the body of a pane that has nothing to show, saying why.
func Empty(why string, width, height int) []text.Line {
	const readable = 64
	var body []text.Line
	for paragraph := range strings.SplitSeq(why, "\n") {
		body = append(body, text.New(theme.Muted, paragraph).Wrap(min(width, readable), max(height, 1))...)
	}
	widest := 0
	for _, line := range body {
		widest = max(widest, line.Width())
	}
	for i, line := range body {
		body[i] = append(text.New(theme.Plain, text.Spaces((width-widest)/2)), line...)
	}
	return append(make([]text.Line, max(height-len(body), 0)/3), body...)
}

// Box draws a pane in its border, at exactly a size.
func Box(p Pane, width, height int, focused bool) []text.Line {
	lines := make([]text.Line, height)
	inner := width - 2*margin
	if inner < 1 || height < 3 {
		for y := range lines {
			lines[y] = text.New(theme.Plain, text.Spaces(width))
		}
		return lines
	}
	frame := p.Draw(inner, height-2, focused)
	border, selection := theme.Faint, theme.OnUnfocused
	if focused {
		border, selection = theme.Accent, theme.OnSelected
	}
	lines[0] = edge("╭", "╮", frame.Title, frame.Note, width, border)
	lines[height-1] = edge("╰", "╯", nil, frame.Foot, width, border)
	for y := 1; y < height-1; y++ {
		var content text.Line
		if y <= len(frame.Body) {
			content = frame.Body[y-1]
		}
		if y == frame.Cursor {
			content = append(text.New(border|theme.Bold, "▶"), content.Fit(inner)...).Add(theme.Plain, " ").On(selection)
			lines[y] = append(text.New(border, "│"), content...).Add(border, "│")
		} else {
			lines[y] = append(text.New(border, "│ "), content.Fit(inner)...).Add(border, " │")
		}
	}
	return lines
}

func edge(from, to string, left, right text.Line, width int, border theme.Style) text.Line {
	pad := func(l text.Line, room int) text.Line {
		if l.Width() == 0 || room < 3 {
			return nil
		}
		return append(text.New(theme.Plain, " "), l.Clip(room-2)...).Add(theme.Plain, " ")
	}
	left = pad(left, width-2)
	room := width - 2 - left.Width()
	if len(left) > 0 && right.Width()+3 > room {
		right = nil
	}
	right = pad(right, room)
	line := append(text.New(border, from), left...).Add(border, strings.Repeat("─", room-right.Width()))
	return append(line, right...).Add(border, to)
}
