package tail

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// flattener puts each record of a JSON document on one line: the line on which
// it began, so that warnings name the right one.
type flattener struct {
	out     *bufio.Writer
	nesting string
	around  []byte // the brackets open outside any record
	depth   int    // within a record
	quoted  bool
	escaped bool
	last    byte // the last one written
	spaced  bool // white space has come since
	owed    int  // newlines seen and not yet written
	width   int  // of the line being written
}

// flatten copies the records that stand inside the given brackets.
func flatten(out *bufio.Writer, text io.Reader, nesting string) error {
	f := flattener{out: out, nesting: nesting}
	buf := make([]byte, segmentSize)
	for {
		n, err := text.Read(buf)
		for _, c := range buf[:n] {
			f.take(c)
		}
		switch {
		case errors.Is(err, io.EOF) && f.depth == 0:
			if f.newlines(); len(f.around) > 0 {
				return io.ErrUnexpectedEOF
			}
			return nil
		case errors.Is(err, io.EOF):
			return nil // the cut record is the last line, and reported as such
		case err != nil:
			return err
		}
	}
}

func (f *flattener) take(c byte) {
	listed := f.depth > 0 || string(f.around) == f.nesting
	switch {
	case c == '\n':
		f.owed, f.spaced = f.owed+1, true
		f.quoted, f.escaped = false, false // no string spans lines, so damage stops here
		return
	case f.quoted:
		f.quoted, f.escaped = c != '"' || f.escaped, c == '\\' && !f.escaped
	case c == ' ' || c == '\t' || c == '\r' || f.depth == 0 && (c == ',' || c >= 0x80):
		f.spaced = true
		return
	case c == '"':
		f.quoted = true
	case (c == '{' || c == '[') && listed:
		if f.depth == 0 {
			f.newlines()
		}
		f.depth++
	case c == '{' || c == '[':
		f.around = append(f.around, c)
	case (c == '}' || c == ']') && f.depth > 0:
		f.depth--
	case (c == '}' || c == ']') && len(f.around) > 0:
		f.around, listed = f.around[:len(f.around)-1], false
	}
	if listed {
		f.write(c)
	}
}

func (f *flattener) write(c byte) {
	const punctuation = "{}[],:\""
	if f.spaced && strings.IndexByte(punctuation, c) < 0 && strings.IndexByte(punctuation, f.last) < 0 {
		_ = f.out.WriteByte(' ') // "1 2" is damage, and must not become 12
	}
	f.width, f.last, f.spaced = f.width+1, c, false
	_ = f.out.WriteByte(c) // the spool keeps the error
}

func (f *flattener) newlines() {
	if f.owed == 0 && f.width > 16*blockSize {
		f.owed = 1 // a document on one line must not become one record too large to read
	}
	for ; f.owed > 0; f.owed-- {
		f.width = 0
		_ = f.out.WriteByte('\n') // the spool keeps the error
	}
}
