// Package py writes JSON as Python does, which encoding/json cannot: bare NaN, "1.0" for a whole float, and ", " between items.
package py

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// Object is a JSON object that keeps its order: keys and values alternate.
type Object []any

// List is a JSON array.
type List []any

// Dumps encodes v as Python's json.dumps does by default.
func Dumps(v any) []byte { return appendJSON(nil, v, oneLine) }

// DumpsIndented encodes v as json.dumps does with indent=2.
func DumpsIndented(v any) []byte { return appendJSON(nil, v, 0) }

// AppendLine appends v as one line of JSONL.
func AppendLine(b []byte, v any) []byte { return append(appendJSON(b, v, oneLine), '\n') }

// oneLine is the depth that turns indentation off.
const oneLine = -1

func appendJSON(b []byte, v any, depth int) []byte {
	inner := depth
	if depth != oneLine {
		inner++
	}
	switch v := v.(type) {
	case nil:
		return append(b, "null"...)
	case bool:
		return strconv.AppendBool(b, v)
	case int:
		return strconv.AppendInt(b, int64(v), 10)
	case float64:
		return appendFloat(b, v)
	case string:
		return appendString(b, v)
	case List:
		b = append(b, '[')
		for i, item := range v {
			b = appendJSON(separate(b, i, inner), item, inner)
		}
		if len(v) > 0 {
			b = newline(b, depth)
		}
		return append(b, ']')
	case Object:
		b = append(b, '{')
		for i := 0; i < len(v); i += 2 {
			b = appendString(separate(b, i, inner), v[i].(string))
			b = appendJSON(append(b, ": "...), v[i+1], inner)
		}
		if len(v) > 0 {
			b = newline(b, depth)
		}
		return append(b, '}')
	}
	panic(fmt.Sprintf("sim: %T is not a JSON value", v))
}

func separate(b []byte, index, depth int) []byte {
	if index > 0 {
		b = append(b, ',')
		if depth == oneLine {
			b = append(b, ' ')
		}
	}
	return newline(b, depth)
}

func newline(b []byte, depth int) []byte {
	if depth == oneLine {
		return b
	}
	b = append(b, '\n')
	for range depth {
		b = append(b, "  "...)
	}
	return b
}

func appendFloat(b []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(b, "NaN"...)
	case math.IsInf(v, 1):
		return append(b, "Infinity"...)
	case math.IsInf(v, -1):
		return append(b, "-Infinity"...)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(b, v, 'e', -1, 64)
	}
	start := len(b)
	b = strconv.AppendFloat(b, v, 'f', -1, 64)
	if bytes.IndexByte(b[start:], '.') < 0 {
		b = append(b, ".0"...)
	}
	return b
}

var shortEscapes = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f'}

func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	start := 0
	for i := 0; i < len(s); {
		c := s[i]
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		b = append(b, s[start:i]...)
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case c < utf8.RuneSelf && shortEscapes[c] != 0:
			b = append(b, '\\', shortEscapes[c])
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			b = fmt.Appendf(b, `\u%04x\u%04x`, high, low)
		default:
			b = fmt.Appendf(b, `\u%04x`, r)
		}
		i += size
		start = i
	}
	return append(append(b, s[start:]...), '"')
}
