package tail

import (
	"bytes"
	"slices"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/jsontree"
)

// glued returns where whole records begin that run to the end of a damaged line,
// or its length. stumbled is where parsing the line failed.
//
// An object nested in the fragment must not pass for a record. One that stands
// where JSON allows no value cannot be nested. One that stands where a value was
// due is a record only if it ends the line and has the fragment's first keys.
func glued(line []byte, stumbled int) int {
	const maxTries = 64
	opening := firstKeys(line)
	for at, tries := 1, 0; at < len(line) && tries < maxTries; at++ {
		i := bytes.Index(line[at:], []byte(`{"`))
		if i < 0 {
			break
		}
		at += i
		// In a cut string, the record's first quote ends that string, and parsing fails just after.
		unnested := at <= stumbled && stumbled <= at+2 || !followsOpener(line[:at])
		if !unnested && (len(opening) == 0 || !bytes.HasPrefix(line[at+2:], []byte(opening[0]))) {
			continue
		}
		tries++
		keys := firstKeys(line[at:])
		sibling := len(keys) >= len(opening) && slices.Equal(keys[:len(opening)], opening)
		switch {
		case unnested && wholeObjects(line[at:]), sibling && oneValue(line[at:]):
			return at
		case (unnested || sibling) && len(keys) > 0:
			opening = keys // this is another fragment, and what follows may be nested in it
		}
	}
	return len(line)
}

// followsOpener reports whether a value may come after this part of a record.
// Text without a quote, such as a logger's prefix, is no part of one.
func followsOpener(before []byte) bool {
	before = bytes.TrimRight(before, " \t\r\n")
	return len(before) > 0 && strings.IndexByte(":[,", before[len(before)-1]) >= 0 &&
		(before[0] == '[' || bytes.IndexByte(before, '"') >= 0)
}

func oneValue(text []byte) bool {
	var s pyjson.Scanner
	s.Reset(text)
	s.Skip()
	return s.End() == nil
}

// firstKeys returns a few keys of an object that may be cut. Later ones are often optional.
func firstKeys(text []byte) (keys []string) {
	const enough = 3
	var s pyjson.Scanner
	if s.Reset(text); s.Peek() != jsontree.Object {
		return nil
	}
	for key := range s.Keys {
		if keys = append(keys, string(key)); len(keys) == enough {
			break
		}
		s.Skip()
	}
	return keys
}
