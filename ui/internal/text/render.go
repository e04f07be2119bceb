package text

import (
	"strings"

	"evoscope/ui/internal/theme"
)

// toASCII has a stand-in of the same width for every glyph that the screens use.
var toASCII = strings.NewReplacer(
	"─", "-", "│", "|", "╭", "+", "╮", "+", "╰", "+", "╯", "+", "├", "+", "└", "`", "┃", "#", "━", "=",
	"★", "*", "•", "*", "●", "+", "○", "o", "◌", "?", "◆", "@", "◇", "m", "✓", "v", "✗", "x", "≈", "~", "·", ".", "…", "~",
	"▶", ">", "▸", ">", "▾", "v", "▲", "^", "▼", "v", "→", ">", "←", "<", "↑", "^", "↓", "v", "⇢", "&", "↩", "<", "↳", "`", "┊", ":",
	"█", "#", "░", ".", "■", "#", "□", "-", "×", "x", "±", "~", "▌", "|", "‹", "<", "›", ">",
)

// Render returns lines as the terminal takes them. With a nil theme it gives plain text.
func Render(lines []Line, t *theme.Theme) string {
	var out strings.Builder
	out.Grow(len(lines) * 256)
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for len(line) > 0 {
			style, count := line[0].Style, 1
			for count < len(line) && line[count].Style == style {
				count++
			}
			content := line[:count].String()
			if t != nil && style != theme.Plain && content != "" {
				content = t.Render(style, content)
			}
			out.WriteString(content)
			line = line[count:]
		}
	}
	if t != nil && t.ASCII {
		return ASCII(out.String())
	}
	return out.String()
}

// ASCII replaces the glyphs of the screens.
func ASCII(s string) string { return toASCII.Replace(s) }
