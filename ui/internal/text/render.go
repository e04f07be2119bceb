package text

import (
	"strings"

	"evoscope/ui/internal/theme"
)

// toASCII has a stand-in of the same width for every glyph that the screens use.
var toASCII = strings.NewReplacer(
	"─", "-", "│", "|", "╭", "+", "╮", "+", "╰", "+", "╯", "+", "├", "+", "└", "`", "┃", "#", "━", "=",
	"★", "*", "•", "*", "●", "+", "○", "o", "◌", "?", "◆", "@", "◇", "m", "✓", "v", "✗", "x", "≈", "~", "·", ".", "…", "~",
	"▶", ">", "▸", ">", "▾", "v", "▲", "^", "▼", "v", "→", ">", "←", "<", "↑", "^", "↓", "v", "⇢", "&", "↩", "<",
	"█", "#", "░", ".", "■", "#", "□", "-", "×", "x", "±", "~", "▌", "|", "‹", "<", "›", ">",
)

// Render returns lines as the terminal takes them. With a nil theme it gives plain text.
func Render(lines []Line, t *theme.Theme) string {
	const reset = "\x1b[0m"
	var out strings.Builder
	out.Grow(len(lines) * 256)
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, span := range line {
			if span.Text == "" {
				continue
			}
			if code := codeOf(t, span.Style); code != current {
				if current != "" {
					out.WriteString(reset)
				}
				out.WriteString(code)
				current = code
			}
			out.WriteString(Clean(span.Text))
		}
		if current != "" {
			out.WriteString(reset)
		}
	}
	if t != nil && t.ASCII {
		return ASCII(out.String())
	}
	return out.String()
}

// ASCII replaces the glyphs of the screens.
func ASCII(s string) string { return toASCII.Replace(s) }

func codeOf(t *theme.Theme, style theme.Style) string {
	if t == nil || style == theme.Plain {
		return ""
	}
	return t.Code(style)
}
