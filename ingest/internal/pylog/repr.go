package pylog

import (
	"cmp"
	"strconv"
	"strings"

	"evoscope/model/jsontree"
)

var reprWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity"}

const lettersOfReprWords = "TrueFalsNonif"

// Python's brackets as JSON has them, in which a tuple is a list.
var (
	opening = [256]byte{'{': '{', '[': '[', '(': '['}
	closing = [256]byte{'}': '}', ']': ']', ')': ']'}
)

// reprToJSON translates the Python list, dict or constant at the start of a text,
// and returns its length there, or 0.
func reprToJSON(text string) (encoded []byte, length int) {
	depth := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case opening[c] != 0:
			encoded = append(encoded, opening[c])
			depth++
			i++
		case depth > 0 && closing[c] != 0:
			encoded = append(encoded, closing[c])
			depth--
			i++
		case depth > 0 && (c == '\'' || c == '"'):
			var content string
			content, i = reprString(text, i)
			encoded = jsontree.AppendString(encoded, content)
		default:
			afterWord := strings.TrimLeft(text[i:], lettersOfReprWords)
			word := text[i:max(len(text)-len(afterWord), i+1)]
			constant, isConstant := reprWords[word]
			if !isConstant && depth == 0 {
				return nil, 0
			}
			encoded = append(encoded, cmp.Or(constant, word)...)
			i += len(word)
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
