// Package fields reads the typed fields of a program's record, as OpenEvolve and its relatives write them.
package fields

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// Reader reads the typed fields of one record. A field of the wrong type
// counts as absent, and is remembered so that the user is told.
type Reader struct {
	*pyjson.Scanner
	Table   *Table
	scratch lineage.Metrics
	// usual are the shared fields of the last metrics read, by position, and usualIn their table.
	usual   []*lineage.Field
	usualIn *Table
	// Flaw is wrong with a record that may be kept, and Refusal with one that may not.
	Flaw, Refusal error
}

// Begin starts on a record.
func (r *Reader) Begin(s *pyjson.Scanner) { r.Scanner, r.Flaw, r.Refusal = s, nil, nil }

func (r *Reader) mistyped(key []byte, want string) {
	if r.Flaw == nil {
		r.Flaw = tail.Flaw(fmt.Sprintf("%q is not %s, and was ignored", key, want))
	}
}

// is reports whether the next value is of a kind, and skips it if not. Null is simply absent.
func (r *Reader) is(key []byte, kind jsontree.Kind, want string) bool {
	found := r.Peek()
	if found != kind {
		if r.Skip(); found != jsontree.Null {
			r.mistyped(key, want)
		}
	}
	return found == kind
}

// ID reads text or a number.
func (r *Reader) ID(key []byte) string {
	if r.Peek() == jsontree.Number || r.is(key, jsontree.String, "text") {
		return r.Text()
	}
	return ""
}

// Raw returns a text undecoded, and nil if there is none.
func (r *Reader) Raw(key []byte) []byte {
	if r.is(key, jsontree.String, "text") {
		return r.RawString()
	}
	return nil
}

func (r *Reader) number(key []byte, limit float64, want string) (float64, bool) {
	absent := r.Peek() == jsontree.Null
	f, ok := r.Numeric()
	if ok = ok && f >= 0 && f < limit; !ok && !absent {
		r.mistyped(key, want)
	}
	return f, ok
}

// Count reads a whole number, or returns lineage.Unknown.
func (r *Reader) Count(key []byte) int32 {
	if f, ok := r.number(key, math.MaxInt32, "a whole number"); ok {
		return int32(f)
	}
	return lineage.Unknown
}

// Time reads seconds since 1970, or returns 0.
func (r *Reader) Time(key []byte) float64 {
	if f, ok := r.number(key, 1e11, "a time in seconds"); ok {
		return f
	}
	return 0
}

// Metrics reads an object of them.
func (r *Reader) Metrics(key []byte) lineage.Metrics {
	if !r.is(key, jsontree.Object, "an object") {
		return nil
	}
	metrics, numbers, novel := r.scratch[:0], 0, false
	for name := range r.Keys {
		if len(metrics) > curves.MaxNames { // the record is refused; spend no more memory on it
			r.Skip()
			r.Refusal = ErrTooManyNames
			continue
		}
		field, known := r.fieldAt(len(metrics), name)
		m := lineage.Metric{Field: field}
		switch novel = novel || !known; {
		case r.Peek() == jsontree.Number:
			m.Number = r.Number()
			numbers++
		default:
			value := secret.Masked(r.Kept().Named(m.Name))
			m.Field = &lineage.Field{Name: m.Name, Other: &value}
		}
		metrics = append(metrics, m)
	}
	// A number in quotes is text to OpenEvolve, unless it is the score. With no
	// real number beside it, something has quoted the whole file.
	for i, m := range metrics {
		if m.Other != nil && m.Other.Kind == jsontree.String && (numbers == 0 || m.Name == "combined_score") {
			if f, ok := pyjson.NumberIn([]byte(m.Other.Text)); ok {
				field, _ := r.Table.Get([]byte(m.Name))
				metrics[i] = lineage.Metric{Field: field, Number: f}
			}
		}
	}
	if novel && r.Err() == nil && r.Refusal == nil && !r.Table.Admit(metrics) {
		r.Refusal = ErrTooManyNames
	}
	r.scratch = metrics
	return append(lineage.Metrics{}, metrics...)
}

// fieldAt is Table.Get for the metric at a position. Records repeat their names
// in order, which spares all cores the table's one lock.
func (r *Reader) fieldAt(position int, name []byte) (field *lineage.Field, known bool) {
	if r.usualIn != r.Table {
		r.usual = nil
		r.usualIn = r.Table
	}
	if position < len(r.usual) && r.usual[position].Name == string(name) {
		return r.usual[position], true
	}
	field, known = r.Table.Get(name)
	if known && position <= len(r.usual) {
		r.usual = append(r.usual[:position], field)
	}
	return field, known
}

// NewFact returns a fact whose place is not known.
func NewFact() lineage.Fact {
	return lineage.Fact{Iteration: lineage.Unknown, Generation: lineage.Unknown, Island: lineage.Unknown}
}

// ValidText replaces the bytes that are not UTF-8.
func ValidText(raw []byte) string {
	if utf8.Valid(raw) { // many times quicker than finding nothing to replace
		return string(raw)
	}
	return strings.ToValidUTF8(string(raw), string(utf8.RuneError))
}

// Text returns a value if it is a string, and otherwise "".
func Text(v jsontree.Value) string {
	if v.Kind == jsontree.String {
		return v.Text
	}
	return ""
}
