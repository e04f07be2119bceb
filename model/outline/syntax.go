package outline

import (
	"slices"
	"strings"
)

// Syntax is how a language writes its comments.
type Syntax struct {
	// Prose is true for text that a model is to read, all of which counts as comment.
	Prose bool

	toEnd   []string // the marks of comments that run to the end of the line
	blocks  []block
	guessed bool // "//" may be Python's division
}

// block is a comment that may span lines.
type block struct{ opening, closing string }

var (
	docstrings = []block{{`"""`, `"""`}, {"'''", "'''"}}
	slashStar  = block{"/*", "*/"}
	anyCode    = Syntax{toEnd: []string{"#", "//"}, blocks: append([]block{slashStar}, docstrings...), guessed: true}
)

// languages gives each syntax by its names and file extensions. Python is left to the guess, which reads it
// well, because producers record it by default for programs in any language.
var languages = map[string]Syntax{
	"c h cpp c++ cc cxx hpp cuda cu metal rust rs go java javascript js typescript ts swift kotlin kt scala csharp cs verilog sv": {
		toEnd: []string{"//"}, blocks: []block{slashStar},
	},
	"r ruby rb bash sh shell perl yaml yml toml": {toEnd: []string{"#"}},
	"julia jl":                     {toEnd: []string{"#"}, blocks: append([]block{{"#=", "=#"}}, docstrings...)},
	"coq rocq ocaml ml wolfram wl": {blocks: []block{{"(*", "*)"}}},
	"lean lean4":                   {toEnd: []string{"--"}, blocks: []block{{"/-", "-/"}}},
	"haskell hs":                   {toEnd: []string{"--"}, blocks: []block{{"{-", "-}"}}},
	"lua sql vhdl macaulay2 m2":    {toEnd: []string{"--"}},
	"matlab octave latex tex":      {toEnd: []string{"%"}},
	"fortran f90":                  {toEnd: []string{"!"}},
	"lisp scheme clojure smt2 asm": {toEnd: []string{";"}},
	"json":                         {},
}

// SyntaxOf returns the syntax of a language, given by its name or file extension. Where that
// does not tell, as "text" does not for a producer that knows no better, the program itself decides.
func SyntaxOf(language, program string) Syntax {
	language = strings.ToLower(strings.TrimPrefix(language, "."))
	if syntax, known := syntaxByName[language]; known {
		return syntax
	}
	if isProse(program, language == "txt" || language == "md" || language == "markdown") {
		return Syntax{Prose: true}
	}
	return anyCode
}

var syntaxByName = func() map[string]Syntax {
	byName := map[string]Syntax{}
	for names, syntax := range languages {
		for name := range strings.FieldsSeq(names) {
			byName[name] = syntax
		}
	}
	return byName
}()

// isProse reports whether a text has no function and, unless it is said to be text, long lines of words and few signs.
func isProse(text string, saidToBe bool) bool {
	const wordsPerSign, wordsPerLine = 7, 3
	words, signs, lines := 0, 0, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		if definedName(line) != "" && strings.ContainsAny(line, "({") {
			return false
		}
		lines++
		for range strings.FieldsSeq(line) {
			words++
		}
		for _, sign := range []string{"=", "(", ";", "{"} {
			signs += strings.Count(line, sign)
		}
	}
	return saidToBe || words > wordsPerLine*lines && words >= wordsPerSign*signs
}

// scanner parts successive trimmed lines into code and comment.
type scanner struct {
	Syntax
	// closing ends the comment or string that is open, or is "".
	closing string
	// inValue is true in a string of several lines that is a value, such as a prompt, and so is code.
	inValue bool
}

func (s *scanner) split(line string) (code, comment string) {
	if s.Prose {
		return "", line
	}
	if s.closing != "" {
		return s.continueBlock(line, line)
	}
	for at := 0; at < len(line); at++ {
		if !startsMark[line[at]] {
			continue
		}
		rest := line[at:]
		if i := slices.IndexFunc(s.blocks, func(b block) bool { return strings.HasPrefix(rest, b.opening) }); i >= 0 {
			return s.openBlock(s.blocks[i], line, at)
		}
		if s.startsComment(line, at) {
			return strings.TrimSpace(line[:at]), withoutMarks(rest)
		}
		at += max(stringLength(rest)-1, 0)
	}
	return line, ""
}

// startsMark holds the first bytes of all marks and quotes.
var startsMark = [256]bool{'#': true, '/': true, '(': true, '-': true, '{': true, '%': true, '!': true, ';': true, '"': true, '\'': true}

func (s *scanner) startsComment(line string, at int) bool {
	rest := line[at:]
	if !slices.ContainsFunc(s.toEnd, func(mark string) bool { return strings.HasPrefix(rest, mark) }) {
		return false
	}
	switch {
	case !s.guessed:
		return true
	case at == 0:
		return !isDirective(line)
	case rest[0] == '#':
		return line[at-1] == ' '
	}
	code := strings.TrimSpace(line[:at])
	return strings.ContainsAny(code[len(code)-1:], ";,{}")
}

func (s *scanner) openBlock(b block, line string, at int) (code, comment string) {
	s.closing = b.closing
	s.inValue = at > 0 && b.opening == b.closing
	code, comment = s.continueBlock(line, line[at+len(b.opening):])
	if s.inValue || at == 0 {
		return code, comment
	}
	return strings.TrimSpace(line[:at] + code), comment
}

// continueBlock reads the rest of a line, which begins inside a block.
func (s *scanner) continueBlock(line, rest string) (code, comment string) {
	inside, after, closed := strings.Cut(rest, s.closing)
	if closed {
		s.closing = ""
	}
	if s.inValue {
		return line, ""
	}
	return strings.TrimSpace(after), withoutMarks(inside)
}

func withoutMarks(comment string) string { return strings.Trim(comment, " \t#/*-=%!;") }

var directives = []string{"#include", "#define", "#pragma", "#if", "#el", "#endif", "#undef", "#[", "#!["}

func isDirective(line string) bool {
	return slices.ContainsFunc(directives, func(directive string) bool { return strings.HasPrefix(line, directive) })
}
