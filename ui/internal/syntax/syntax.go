// Package syntax colours comments, strings, numbers and keywords.
//
// It stands in for chroma, which adds 10 ms to the start of every command and
// takes 1.6 s for a program of 360 KB, where this takes 5 ms (see BenchmarkHighlight).
// It knows two families of language, which is what evolved programs are written
// in: those like Python and those like C.
package syntax

import (
	"strings"

	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Language is the rules of one family.
type Language struct {
	// Extension is that of a file in the language.
	Extension   string
	lineComment string
	blocks      [][2]string // what opens and closes text that may span lines
	keywords    map[string]bool
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var (
	python = Language{".py", "#", [][2]string{{`"""`, `"""`}, {"'''", "'''"}}, words(`and as assert async await break class continue
		def del elif else except False finally for from function global if import in is lambda None nonlocal not or pass raise return
		True try while with yield`)}
	braced = Language{".cpp", "//", [][2]string{{"/*", "*/"}}, words(`auto bool break case catch char class const constexpr continue default
		do double else enum extern false float fn for func function if impl import in inline int kernel let long loop match mod mut
		namespace new nullptr package private pub public range return short static struct switch template this throw trait true try type
		typedef typename uint unsigned use using var void while`)}
)

// For returns the language of a file extension or a fence's tag or, failing that, of some code.
// OpenEvolve says "python" of any language, so that tag is not believed.
func For(hint, code string) Language {
	language := python
	switch name := strings.ToLower(strings.TrimPrefix(hint, ".")); {
	case hint == ".py":
	case strings.Contains(" c cc cpp c++ cxx h hpp cu cuda metal rs rust go java js javascript ts typescript cs swift kt scala ", " "+name+" "):
		language = braced
	case strings.Contains(" txt text md markdown json ", " "+name+" "):
		language = Language{}
	default:
		start := code[:min(len(code), 8<<10)]
		if strings.Count(start, ";\n")+strings.Count(start, "{\n") > 2*strings.Count(start, ":\n")+1 {
			language = braced
		}
	}
	if strings.HasPrefix(hint, ".") {
		language.Extension = hint
	}
	return language
}

// Highlighter colours one line after another.
type Highlighter struct {
	Language
	closing string // what ends the text that the last line left open
}

// Line returns the next line in colour. Its spans add up to exactly the line.
func (h *Highlighter) Line(line string) text.Line {
	if h.keywords == nil {
		return text.New(theme.Plain, line)
	}
	var out text.Line
	plain := 0
	for at := 0; at < len(line); {
		n, style := h.token(line[at:])
		if style != theme.Plain {
			if plain < at {
				out = out.Add(theme.Plain, line[plain:at])
			}
			out, plain = out.Add(style, line[at:at+n]), at+n
		}
		at += n
	}
	return out.Add(theme.Plain, line[plain:])
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= '0' && c <= '9' || c >= 0x80
}

// token returns the length and style of what a text begins with.
func (h *Highlighter) token(s string) (int, theme.Style) {
	switch c := s[0]; {
	case h.closing != "":
		return h.block(s, 0)
	case c == ' ':
		return 1, theme.Plain
	case isWordByte(c):
		n, number := 1, c >= '0' && c <= '9'
		for n < len(s) && (isWordByte(s[n]) || number && s[n] == '.') {
			n++
		}
		if number {
			return n, theme.Number
		} else if h.keywords[s[:n]] {
			return n, theme.Keyword
		}
		return n, theme.Plain
	case strings.HasPrefix(s, h.lineComment):
		return len(s), theme.Comment
	}
	for _, block := range h.blocks {
		if strings.HasPrefix(s, block[0]) {
			h.closing = block[1]
			return h.block(s, len(block[0]))
		}
	}
	if quote := s[0]; quote == '"' || quote == '\'' {
		for n := 1; n < len(s); n++ {
			switch s[n] {
			case '\\':
				n++
			case quote:
				return n + 1, theme.Literal
			}
		}
	}
	return 1, theme.Plain
}

func (h *Highlighter) block(s string, from int) (int, theme.Style) {
	style := theme.Literal
	if h.closing == "*/" {
		style = theme.Comment
	}
	i := strings.Index(s[from:], h.closing)
	if i < 0 {
		return len(s), style
	}
	n := from + i + len(h.closing)
	h.closing = ""
	return n, style
}
