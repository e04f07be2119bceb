package charts

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

func rowText(row Row) string {
	var text strings.Builder
	for _, span := range row {
		text.WriteString(span.Text)
	}
	return text.String()
}

// asText starts with a newline, so that pictures line up in raw strings.
func asText(rows []Row) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString("\n" + strings.TrimRight(rowText(row), " "))
	}
	return text.String()
}

func inInk(rows []Row, ink Ink) string {
	var text strings.Builder
	for _, row := range rows {
		for _, span := range row {
			if span.Ink == ink {
				text.WriteString(span.Text)
			}
		}
	}
	return text.String()
}

func wantPicture(t *testing.T, rows []Row, want string) {
	t.Helper()
	if got := asText(rows); got != want {
		t.Errorf("got:%s\nwant:%s", got, want)
	}
}

// checkRows checks what every chart promises.
func checkRows(t *testing.T, rows []Row, width, height int, ascii bool) {
	t.Helper()
	if len(rows) != max(height, 0) {
		t.Fatalf("%d rows, want %d", len(rows), height)
	}
	for _, row := range rows {
		text := rowText(row)
		if got := ansi.StringWidth(text); got != max(width, 0) {
			t.Fatalf("row %q is %d wide, want %d", text, got, width)
		}
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || ascii && r > '~' }) {
			t.Fatalf("row %q has a character that is not allowed", text)
		}
		for i, span := range row {
			if span.Text == "" || i > 0 && span.Ink == row[i-1].Ink {
				t.Fatalf("spans are not merged: %v", row)
			}
		}
	}
}

func TestNamesAreMadeSafe(t *testing.T) {
	for _, c := range []struct {
		name  string
		width int
		ascii bool
		want  string
	}{
		{"a\x1b[1m\tb", 20, false, "a?[1m?b"},
		{"複雑さ", 6, false, "複雑さ"},
		{"複雑さ", 4, false, "複…"},
		{"größe", 4, true, "gr?~"},
		{"x", 0, false, ""},
	} {
		glyphs := nameGlyphs(c.name, c.width, c.ascii)
		g := newGrid(len(glyphs), 1)
		for i, glyph := range glyphs {
			g.put(i, 0, glyph, InkLabel)
		}
		if got := rowText(g.rows()[0]); got != c.want {
			t.Errorf("%q in %d cells is %q, want %q", c.name, c.width, got, c.want)
		}
	}
}
