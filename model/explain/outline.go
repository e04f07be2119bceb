package explain

import (
	"regexp"
	"strings"
)

var (
	// definition finds the name in "def f(", "class C", "func (r T) f(" and their like.
	definition = regexp.MustCompile(`^(?:(?:pub(?:\(\w+\))?|async|export|default|static|local|unsafe|const) )*` +
		`(def|fn|func|function|subroutine|class|struct|impl) +(?:\([^)]*\) *)?([\w.]+)`)
	// typedDefinition finds it in the C family, where a type stands before the name.
	typedDefinition = regexp.MustCompile(`^(?:[\w:<>,\[\]*&]+ +)+[*&]*([\w:]+) *\([^;]*$`)
	codeToken       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL_][\pL\d_]*(?:\.[\pL_][\pL\d_]*)*|` +
		`(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*|[-+*/<>=!:&|]=|\*\*|\S`)
)

// keywords are the words of common languages that name nothing in a program.
var keywords = wordSet(`and as assert async auto await bool break case catch class const continue def del do double elif else
	end except false finally float fn for from func function if import in int is lambda let match mut new nil none not null
	or pass raise return self static struct switch then this throw true try var void while with yield`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// statementLine is a line of code without its comment and indentation.
type statementLine struct {
	text   string
	indent int
	// scope names the function or class that the line is in, such as "search()", or is "".
	scope string
}

// outline returns the lines of a program that are code. It knows no language: a definition
// reaches as far as the lines are indented under it.
func outline(code string) []statementLine {
	var lines, open []statementLine
	var comments commentStripper
	for raw := range strings.Lines(code) {
		text := comments.strip(strings.TrimSpace(raw))
		if text == "" {
			continue
		}
		line := statementLine{text: text, indent: len(raw) - len(strings.TrimLeft(raw, " \t"))}
		continues := strings.ContainsAny(text[:1], "{})]") || text == "end"
		for len(open) > 0 && !continues && line.indent <= open[len(open)-1].indent {
			open = open[:len(open)-1]
		}
		if name := definedName(text); name != "" {
			line.scope = name
			open = append(open, line)
		} else if len(open) > 0 {
			line.scope = open[len(open)-1].scope
		}
		lines = append(lines, line)
	}
	return lines
}

func definedName(line string) string {
	first, _, spaced := strings.Cut(line, " ")
	if !spaced || strings.ContainsAny(first, "=.") {
		return ""
	}
	if match := definition.FindStringSubmatch(line); match != nil {
		if match[1] == "class" || match[1] == "struct" || match[1] == "impl" {
			return match[2]
		}
		return match[2] + "()"
	}
	if !strings.HasSuffix(line, "{") || controlWords[first] {
		return ""
	}
	if match := typedDefinition.FindStringSubmatch(line); match != nil && !keywords[match[1]] {
		return match[1] + "()"
	}
	return ""
}

var controlWords = wordSet("if else for while return switch match go defer case loop")

// commentStripper removes comments and docstrings from successive trimmed lines.
type commentStripper struct {
	// closing ends the comment or string that is open, or is "".
	closing string
	// inValue is true in a string of several lines that is a value, such as a prompt, and so is kept.
	inValue bool
}

func (s *commentStripper) strip(line string) string {
	if s.closing != "" {
		if strings.Contains(line, s.closing) {
			s.closing = ""
		}
		if s.inValue {
			return line
		}
		return ""
	}
	for _, marks := range [][2]string{{`"""`, `"""`}, {"'''", "'''"}, {"/*", "*/"}} {
		if rest, opens := strings.CutPrefix(line, marks[0]); opens {
			_, after, closed := strings.Cut(rest, marks[1])
			if !closed {
				*s = commentStripper{closing: marks[1]}
			}
			return strings.TrimSpace(after)
		}
		if marks[0] == marks[1] && strings.Count(line, marks[0])%2 == 1 {
			*s = commentStripper{closing: marks[1], inValue: true}
			return line
		}
	}
	comment, whole := commentOf(line)
	if whole || strings.HasPrefix(line, "#") && !isDirective(line) {
		return ""
	}
	if comment != "" {
		return strings.TrimRight(strings.TrimSuffix(line, comment), " #/")
	}
	if code, _, found := strings.Cut(line, " #"); found && !strings.ContainsAny(code, `"'`) && !isDirective(line) {
		return strings.TrimSpace(code)
	}
	return line
}

func isDirective(line string) bool {
	for _, directive := range []string{"#include", "#define", "#pragma", "#if", "#el", "#endif", "#undef", "#[", "#!["} {
		if strings.HasPrefix(line, directive) {
			return true
		}
	}
	return false
}

func isName(token string) bool {
	first := token[0]
	isLetter := first == '_' || first >= 0x80 || 'a' <= first|0x20 && first|0x20 <= 'z'
	return isLetter && !keywords[strings.ToLower(token)]
}

func isNumber(token string) bool {
	digits := strings.TrimLeft(token, "-.")
	return digits != "" && '0' <= digits[0] && digits[0] <= '9'
}

func isLiteral(token string) bool {
	isString := len(token) > 1 && (token[0] == '"' || token[0] == '\'')
	return isString || isNumber(token) || strings.EqualFold(token, "true") || strings.EqualFold(token, "false")
}

// codeTokens splits a line into names, literals and operators. A sign is part of its number.
func codeTokens(line string) []string {
	var tokens []string
	for _, token := range codeToken.FindAllString(line, -1) {
		n := len(tokens)
		if isNumber(token) && n >= 2 && tokens[n-1] == "-" && strings.Contains("=(,[<>:*", tokens[n-2]) {
			tokens[n-1] += token
		} else {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
