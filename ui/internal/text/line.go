// Package text lays out styled text in cells. All that reaches the screen goes
// through Render, which spells out control characters: text from files stays text.
// Lip Gloss styles the result; by itself it passes them on (see TestLipGlossPassesControlCharactersOn).
package text

import (
	"slices"
	"strings"

	"evoscope/ui/internal/theme"
)

// Span is text in one style.
type Span struct {
	Text  string
	Style theme.Style
}

// Line is one row of spans.
type Line []Span

// New returns a line of one span.
func New(style theme.Style, text string) Line { return Line{{text, style}} }

// Add returns the line with one more span.
func (l Line) Add(style theme.Style, text string) Line { return append(l, Span{text, style}) }

// Then returns the line followed by another, with a separator if both have text.
func (l Line) Then(separator string, next Line) Line {
	if len(l) > 0 && len(next) > 0 {
		l = l.Add(theme.Faint, separator)
	}
	return append(l, next...)
}

// Width returns the cells that the line takes.
func (l Line) Width() (width int) {
	for _, span := range l {
		width += Width(span.Text)
	}
	return width
}

// String returns the line's text, cleaned and without styles.
func (l Line) String() string {
	var out strings.Builder
	for _, span := range l {
		out.WriteString(Clean(span.Text))
	}
	return out.String()
}

// Split returns as much as fits a width, its width, and the rest.
func (l Line) Split(width int) (head Line, used int, rest Line) {
	head = make(Line, 0, min(len(l), width)+1)
	for i, span := range l {
		text, cells, left := cut(span.Text, max(width-used, 0))
		if used += cells; text != "" {
			head = append(head, Span{text, span.Style})
		}
		if left != "" {
			return head, used, append(Line{{left, span.Style}}, l[i+1:]...)
		}
	}
	return head, used, nil
}

// Clip cuts a line that is too wide, and ends it with an ellipsis.
func (l Line) Clip(width int) Line {
	clipped, _ := l.clip(width)
	return clipped
}

func (l Line) clip(width int) (Line, int) {
	if width <= 0 {
		return nil, 0
	}
	head, used, rest := l.Split(width)
	if rest != nil {
		head, used, _ = head.Split(width - 1)
		head, used = head.Add(rest[0].Style, "…"), used+1
	}
	return head, used
}

// Fit returns the line clipped or padded to exactly a width.
func (l Line) Fit(width int) Line {
	head, used := l.clip(width)
	if used < width {
		head = head.Add(theme.Plain, Spaces(width-used))
	}
	return head
}

// Right is Fit with the padding on the left.
func (l Line) Right(width int) Line {
	head, used := l.clip(width)
	return append(New(theme.Plain, Spaces(width-used)), head...)
}

// Spread puts one line at the left of a width and another at the right, which goes first if both do not fit.
func Spread(left, right Line, width int) Line {
	if room := width - right.Width() - 1; len(right) > 0 && room >= min(left.Width(), width*2/5) {
		return append(left.Fit(room).Add(theme.Plain, " "), right...)
	}
	return left.Fit(width)
}

// On returns the line on a background, where it has none of its own.
func (l Line) On(background theme.Style) Line {
	out := make(Line, len(l))
	for i, span := range l {
		out[i] = Span{span.Text, span.Style.Under(background)}
	}
	return out
}

// Paint returns the line with a background behind some ranges of its bytes, which are in order.
func (l Line) Paint(ranges [][]int, background theme.Style) Line {
	if len(ranges) == 0 {
		return l
	}
	var out Line
	at := 0
	for _, span := range l {
		for span.Text != "" {
			for len(ranges) > 0 && ranges[0][1] <= at {
				ranges = ranges[1:]
			}
			n, style := len(span.Text), span.Style
			if len(ranges) > 0 && ranges[0][0] <= at {
				n, style = min(n, ranges[0][1]-at), style.On(background)
			} else if len(ranges) > 0 {
				n = min(n, ranges[0][0]-at)
			}
			out, span.Text, at = out.Add(style, span.Text[:n]), span.Text[n:], at+n
		}
	}
	return out
}

// WrapOnce returns the first row of a line broken at a space if there is one near the end, and the rest.
func (l Line) WrapOnce(width int) (row, rest Line) {
	width = max(width, 1)
	row, used, rest := l.Split(width)
	if rest == nil {
		return row, nil
	}
	if used == 0 { // one character is wider than the row
		_, _, rest = l.Split(len("<U+0000>"))
		return New(theme.Muted, "…"), rest
	}
	if plain := row.String(); !strings.HasPrefix(rest[0].Text, " ") {
		if i := strings.LastIndexByte(plain, ' '); i > len(plain)/4 && strings.TrimSpace(plain[:i]) != "" {
			if shorter, n, more := l.Split(Width(plain[:i+1])); n > 0 {
				return shorter, more
			}
		}
	}
	return row, rest
}

// Wrap breaks a line into rows of a width, and stops after limit rows.
func (l Line) Wrap(width, limit int) []Line {
	var rows []Line
	for len(rows) < limit-1 {
		row, rest := l.WrapOnce(width)
		if rows, l = append(rows, row), rest; rest == nil {
			return rows
		}
		l[0].Text = strings.TrimPrefix(l[0].Text, " ")
	}
	return append(rows, l.Clip(width))
}

// WrapAt is Wrap for a line of parts joined by Then: it breaks between them where it can.
func (l Line) WrapAt(separator string, width, limit int) []Line {
	var rows []Line
	var row Line
	for rest := l; len(rest) > 0; {
		end := slices.Index(rest, Span{separator, theme.Faint})
		if end < 0 {
			end = len(rest)
		}
		if part := rest[:end]; len(row) > 0 && row.Width()+Width(separator)+part.Width() > width {
			rows, row = append(rows, row.Wrap(width, limit+1)...), slices.Clone(part)
		} else {
			row = row.Then(separator, part)
		}
		rest = rest[min(end+1, len(rest)):]
	}
	if rows = append(rows, row.Wrap(width, limit+1)...); len(rows) > limit {
		return l.Wrap(width, limit)
	}
	return rows
}

var manySpaces = strings.Repeat(" ", 512)

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string {
	if n > len(manySpaces) {
		return strings.Repeat(" ", n)
	}
	return manySpaces[:max(n, 0)]
}
