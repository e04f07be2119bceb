// Package syntax finds the language of some code, and colours it with chroma.
package syntax

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Language is how some code is coloured. The zero value is plain text.
type Language struct {
	// Extension is that of a file in the language.
	Extension string
	lexer     chroma.Lexer
}

// meant settles the names that chroma lacks, or gives to a rarer language.
var meant = map[string]string{"cu": "cpp", "cuh": "cpp", "cuda": "cpp", "hip": "cpp", "metal": "cpp", "v": "verilog", "m": "matlab"}

// found remembers each name's lexer: a name that is no alias is tried on every pattern of every language.
var found sync.Map

func lexerNamed(name string) chroma.Lexer {
	known, seen := found.Load(name)
	if !seen {
		known = lexers.Get(cmp.Or(meant[name], name))
		found.Store(name, known)
	}
	lexer, _ := known.(chroma.Lexer)
	return lexer
}

// For returns the language of a file extension or a name, such as a fence's tag, or, failing that, of some code.
// Prompts say "python" of any language, so that tag is not believed.
func For(hint, code string) Language {
	name := strings.ToLower(strings.TrimPrefix(hint, "."))
	if hint == "" || hint == "python" {
		name = guess(code[:min(len(code), 8<<10)])
	}
	language := Language{Extension: "." + name}
	if name != "txt" && name != "text" {
		language.lexer = lexerNamed(name)
	}
	if strings.HasPrefix(hint, ".") {
		language.Extension = hint
	} else if language.lexer != nil && len(language.lexer.Config().Filenames) > 0 {
		language.Extension = filepath.Ext(language.lexer.Config().Filenames[0])
	}
	return language
}

// guess tells apart the usual languages. chroma's analysers know little more than a #! line.
func guess(code string) (extension string) {
	switch {
	case strings.Count(code, ";\n")+strings.Count(code, "{\n") <= 2*strings.Count(code, ":\n")+1:
		return "py"
	case strings.Contains(code, "fn ") && strings.Contains(code, "let "):
		return "rs"
	}
	return "cpp"
}

// Plain reports whether there is nothing to colour.
func (l Language) Plain() bool { return l.lexer == nil }

// longestLine bounds the work on one line; a longer one stays plain.
const longestLine = 2000

// Colour returns some lines in colour, each adding up to exactly its text or else nil. It takes
// a fraction of a millisecond a line (see BenchmarkColour), so it belongs in the background, and stops with the context.
func (l Language) Colour(ctx context.Context, lines []string) (coloured []text.Line) {
	coloured = make([]text.Line, len(lines))
	defer func() { _ = recover() }() // chroma's iterators report errors by panicking; the rest stays plain
	var code strings.Builder
	for _, line := range lines {
		if len(line) <= longestLine {
			code.WriteString(line)
		}
		code.WriteByte('\n')
	}
	next, err := l.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code.String())
	if err != nil {
		return coloured
	}
	var line text.Line
	at, length := 0, 0
	for token := next(); token != chroma.EOF && ctx.Err() == nil; token = next() {
		for piece := range strings.Lines(token.Value) {
			content, ends := strings.CutSuffix(piece, "\n")
			line = line.Add(styleOf(token.Type), content)
			length += len(content)
			if ends && at < len(lines) {
				if length == len(lines[at]) {
					coloured[at] = line
				}
				line, length = nil, 0
				at++
			}
		}
	}
	return coloured
}

func styleOf(kind chroma.TokenType) theme.Style {
	switch {
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind == chroma.CommentPreproc, kind == chroma.GenericHeading:
		return theme.Keyword
	case kind.InCategory(chroma.Comment):
		return theme.Comment
	case kind.InSubCategory(chroma.LiteralNumber):
		return theme.Number
	case kind.InCategory(chroma.Literal):
		return theme.Literal
	}
	return theme.Plain
}
