package tail

import (
	"bytes"
	"errors"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/jsontree"
)

// Records parses the JSON objects of one chunk.
type Records interface {
	// Parse reads one object. If the scanner or the result holds an error, it
	// must keep nothing of it, unless that error is a Flaw.
	Parse(s *pyjson.Scanner, at Place) error
	Send(out Sink, firstLine int)
}

// Flaw is something wrong with a record that was kept all the same.
type Flaw string

func (f Flaw) Error() string { return string(f) }

var (
	errNotObject = errors.New("expected a JSON object on this line")
	errGlued     = errors.New("a cut record; the whole one after it on this line was kept")
	errNUL       = errors.New("the line has NUL bytes where data should be")
)

// JSONChunk returns a Chunk for lines of JSON objects. Where a writer was
// stopped in mid-line and went on, it recovers the record glued to the fragment.
func JSONChunk(records Records) Chunk { return &jsonChunk{Records: records} }

type jsonChunk struct {
	Records
	scanner pyjson.Scanner
}

func (c *jsonChunk) Line(line []byte, at Place) (problem error) {
	for s := &c.scanner; ; {
		if s.Reset(line); !s.More() {
			return problem
		}
		line, at.Offset = line[s.Pos():], at.Offset+int64(s.Pos())
		s.Reset(line)
		end, err := 0, errNotObject
		if line[0] == '{' {
			if err = c.Parse(s, at); s.Err() == nil {
				end = s.Pos()
			} else {
				err = s.Err()
			}
		}
		if end == 0 {
			if end = glued(line, s.Pos()); end < len(line) {
				err = errGlued
			}
			if bytes.IndexByte(line[:end], 0) >= 0 {
				err = errNUL
			}
		}
		if problem == nil {
			problem = err
		}
		line, at.Offset = line[end:], at.Offset+int64(end)
	}
}

// glued returns where whole records begin that run to the end of a damaged line,
// or its length. An object nested in the fragment must not pass for one, so a
// candidate either opens as the fragment does or is where the parser stumbled.
func glued(line []byte, stumbled int) int {
	const maxTries = 64
	opening := line[:min(len(line), 2)]
	if i := bytes.IndexByte(line, ':'); i > 0 && line[0] == '{' {
		opening = line[:i+1]
	}
	first := bytes.IndexByte(line, '{')
	for at, tries := 1, 0; tries < maxTries; at++ {
		i := bytes.Index(line[at:], []byte(`{"`))
		if i < 0 {
			break
		}
		at += i
		if bytes.HasPrefix(line[at:], opening) || at <= stumbled && stumbled <= at+2 || at == first && !bytes.ContainsAny(line[:at], `":[`) {
			if tries++; wholeObjects(line[at:]) {
				return at
			}
		}
	}
	return len(line)
}

func wholeObjects(line []byte) bool {
	var s pyjson.Scanner
	for s.Reset(line); s.More(); s.Skip() {
		if s.Peek() != jsontree.Object {
			return false
		}
	}
	return s.Err() == nil
}

// WholeJSON implements Format.Whole for lines of JSON: a last line counts if it is complete.
func WholeJSON(line []byte) (whole bool, pending string) {
	switch {
	case wholeObjects(line):
		return true, ""
	case line[len(line)-1] == 0:
		return false, "the file ends in NUL bytes, which may yet be filled in"
	}
	return false, "the last record is not whole: it was cut, or is still being written"
}
