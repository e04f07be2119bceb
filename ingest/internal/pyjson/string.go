package pyjson

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"evoscope/model/jsontree"
)

// RawString reads the next value and, if it is a string, returns what stands
// between its quotes, undecoded, in the scanner's buffer.
func (s *Scanner) RawString() []byte {
	if s.next() != '"' {
		s.Skip()
		return nil
	}
	from := s.pos + 1
	for at := from; ; at++ {
		if at = nextQuote(s.buf, at); at < 0 {
			s.pos = len(s.buf)
			s.fail(ErrCut)
			return nil
		}
		escapes := 0
		for s.buf[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			s.pos = at + 1
			return s.buf[from:at]
		}
	}
}

func nextQuotePortable(buf []byte, from int) int {
	if i := bytes.IndexByte(buf[from:], '"'); i >= 0 {
		return from + i
	}
	return -1
}

// Text reads the next value, and returns a string's content, a number as written, or else "".
func (s *Scanner) Text() string {
	if s.Peek() == jsontree.Number {
		return s.Value().Text
	}
	raw := s.RawString()
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return string(raw)
	}
	return string(Unescape(make([]byte, 0, len(raw)), raw))
}

var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Unescape appends the text of a raw string. Lone surrogates and invalid UTF-8
// become U+FFFD, and an unknown escape stays as it is.
func Unescape(out, raw []byte) []byte {
	if !utf8.Valid(raw) {
		raw = []byte(string([]rune(string(raw))))
	}
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 || i == len(raw)-1 {
			return append(out, raw...)
		}
		out, raw = append(out, raw[:i]...), raw[i:]
		if c := escaped[raw[1]]; c != 0 {
			out, raw = append(out, c), raw[2:]
			continue
		}
		r, ok := codeUnit(raw)
		if !ok {
			out, raw = append(out, '\\'), raw[1:]
			continue
		}
		raw = raw[6:]
		if utf16.IsSurrogate(r) {
			low, _ := codeUnit(raw)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				raw = raw[6:]
			}
		}
		out = utf8.AppendRune(out, r)
	}
}

func codeUnit(raw []byte) (rune, bool) {
	if len(raw) < 6 || raw[0] != '\\' || raw[1] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(string(raw[2:6]), 16, 16)
	return rune(n), err == nil
}
