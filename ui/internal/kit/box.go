package kit

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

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
	// View, if set, is the body as a Bubbles component drew it. It must hold no text from files.
	View string
}

// NoteFits reports whether a box with a body of some width shows the note, which gives way to the title.
func (f Frame) NoteFits(width int) bool { return f.Title.Width()+f.Note.Width()+noteSpace <= width }

// noteSpace is a space at each side of a note, and a stroke of border before it.
const noteSpace = 3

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
func Box(t *theme.Theme, p Pane, width, height int, focused bool) string {
	inner := width - 2*margin
	if inner < 1 || height < 3 {
		return lipgloss.Place(width, height, lipgloss.Left, lipgloss.Top, "")
	}
	frame := p.Draw(inner, height-2, focused)
	colour, selection := theme.Faint, theme.OnUnfocused
	if focused {
		colour, selection = theme.Accent, theme.OnSelected
	}
	rows := make([]text.Line, height-2)
	copy(rows, frame.Body)
	body := make([]string, len(rows))
	for y, row := range rows {
		row = append(text.New(theme.Plain, " "), row.Fit(inner)...).Add(theme.Plain, " ")
		if y+1 == frame.Cursor {
			row[0] = text.Span{Text: "▶", Style: colour | theme.Bold}
			row = row.On(selection)
		}
		body[y] = t.Bordered(colour, text.Render([]text.Line{row}, t), inner+2)
	}
	sides := t.Sides(colour)
	if frame.View != "" {
		body = []string{sides.Padding(0, 1).Render(frame.View)}
	}
	// Lip Gloss cannot write on a border, so the edges that carry words are made here.
	border := sides.GetBorderStyle()
	top := edge(border.TopLeft, border.TopRight, frame.Title, frame.Note, width, colour)
	bottom := edge(border.BottomLeft, border.BottomRight, nil, frame.Foot, width, colour)
	return text.Render([]text.Line{top}, t) + "\n" + strings.Join(body, "\n") + "\n" + text.Render([]text.Line{bottom}, t)
}

// tile is a drawn box and its place.
type tile struct {
	Rect
	drawn string
}

// join puts together tiles that fill a rectangle, by finding a straight cut between them.
func join(tiles []tile) string {
	for _, cut := range tiles {
		if left, right := divide(tiles, cut.X, func(t tile) (int, int) { return t.X, t.Width }); left != nil {
			return lipgloss.JoinHorizontal(lipgloss.Top, join(left), join(right))
		}
		if above, below := divide(tiles, cut.Y, func(t tile) (int, int) { return t.Y, t.Height }); above != nil {
			return join(above) + "\n" + join(below)
		}
	}
	return tiles[0].drawn
}

// divide returns the tiles on each side of a line, or nothing if it crosses one.
func divide(tiles []tile, at int, extent func(tile) (start, size int)) (before, after []tile) {
	for _, t := range tiles {
		switch start, size := extent(t); {
		case start >= at:
			after = append(after, t)
		case start+size <= at:
			before = append(before, t)
		default:
			return nil, nil
		}
	}
	return before, after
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
	if len(left) > 0 && right.Width()+noteSpace > room {
		right = nil
	}
	right = pad(right, room)
	line := append(text.New(border, from), left...).Add(border, strings.Repeat("─", room-right.Width()))
	return append(line, right...).Add(border, to)
}
