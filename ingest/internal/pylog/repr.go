package pylog

import (
	"strconv"
	"strings"

	"evoscope/model/jsontree"
)

var reprWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity"}

// reprToJSON translates the Python list, dict or constant at the start of a text,
// and returns its length there, or 0.
func reprToJSON(text string) (encoded []byte, length int) {
	depth := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '{' || c == '[' || c == '(':
			encoded, depth, i = append(encoded, "{[["[strings.IndexByte("{[(", c)]), depth+1, i+1
		case depth > 0 && (c == '}' || c == ']' || c == ')'):
			encoded, depth, i = append(encoded, "}]]"[strings.IndexByte("}])", c)]), depth-1, i+1
		case depth > 0 && (c == '\'' || c == '"'):
			var content string
			content, i = reprString(text, i)
			encoded = jsontree.AppendString(encoded, content)
		default:
			word := text[i : i+len(text[i:])-len(strings.TrimLeft(text[i:], "TrueFalsNonif"))]
			if constant, ok := reprWords[word]; ok {
				encoded, i = append(encoded, constant...), i+len(word)
			} else if depth > 0 {
				encoded, i = append(encoded, text[i:i+max(len(word), 1)]...), i+max(len(word), 1)
			} else {
				return nil, 0
			}
		}
		if depth == 0 {
			return encoded, i
		}
	}
	return nil, 0
}

// reprString reads the quoted string at an offset, and returns the offset after it.
func reprString(text string, at int) (content string, end int) {
	quote, rest := text[at], text[at+1:]
	var out strings.Builder
	for rest != "" && rest[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			r, tail = rune(rest[0]), rest[1:]
		}
		out.WriteRune(r)
		rest = tail
	}
	return out.String(), min(len(text)-len(rest)+1, len(text))
}
