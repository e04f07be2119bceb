package openevolve

import (
	"fmt"
	"math"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// fieldReader reads the typed fields of one record. A field of the wrong type
// counts as absent, and is remembered so that the user is told.
type fieldReader struct {
	*pyjson.Scanner
	table   *fieldTable
	scratch lineage.Metrics
	flaw    error
	refusal error
}

func (r *fieldReader) begin(s *pyjson.Scanner) { r.Scanner, r.flaw, r.refusal = s, nil, nil }

func (r *fieldReader) mistyped(key []byte, want string) {
	if r.flaw == nil {
		r.flaw = tail.Flaw(fmt.Sprintf("%q is not %s, and was ignored", key, want))
	}
}

// is reports whether the next value is of a kind, and skips it if not. Null is simply absent.
func (r *fieldReader) is(key []byte, kind jsontree.Kind, want string) bool {
	found := r.Peek()
	if found != kind {
		if r.Skip(); found != jsontree.Null {
			r.mistyped(key, want)
		}
	}
	return found == kind
}

func (r *fieldReader) id(key []byte) string {
	if r.Peek() == jsontree.Number || r.is(key, jsontree.String, "text") {
		return r.Text()
	}
	return ""
}

// raw returns a text undecoded, and nil if there is none.
func (r *fieldReader) raw(key []byte) []byte {
	if r.is(key, jsontree.String, "text") {
		return r.RawString()
	}
	return nil
}

func (r *fieldReader) number(key []byte, limit float64, want string) (float64, bool) {
	absent := r.Peek() == jsontree.Null
	f, ok := r.Numeric()
	if ok = ok && f >= 0 && f < limit; !ok && !absent {
		r.mistyped(key, want)
	}
	return f, ok
}

func (r *fieldReader) count(key []byte) int32 {
	if f, ok := r.number(key, math.MaxInt32, "a whole number"); ok {
		return int32(f)
	}
	return lineage.Unknown
}

func (r *fieldReader) time(key []byte) float64 {
	if f, ok := r.number(key, 1e11, "a time in seconds"); ok {
		return f
	}
	return 0
}

func (r *fieldReader) metrics(key []byte) lineage.Metrics {
	if !r.is(key, jsontree.Object, "an object") {
		return nil
	}
	metrics, numbers, novel := r.scratch[:0], 0, false
	for name := range r.Keys {
		if len(metrics) > curves.MaxNames { // the record is refused; spend no more memory on it
			r.Skip()
			r.refusal = errTooManyNames
			continue
		}
		field, known := r.table.get(name)
		m := lineage.Metric{Field: field}
		switch novel = novel || !known; {
		case r.Peek() == jsontree.Number:
			m.Number = r.Number()
			numbers++
		default:
			value := r.Kept().Named(m.Name).Masked()
			m.Field = &lineage.Field{Name: m.Name, Other: &value}
		}
		metrics = append(metrics, m)
	}
	// A number in quotes is text to OpenEvolve, unless it is the score. With no
	// real number beside it, something has quoted the whole file.
	for i, m := range metrics {
		if m.Other != nil && m.Other.Kind == jsontree.String && (numbers == 0 || m.Name == "combined_score") {
			if f, ok := pyjson.NumberIn([]byte(m.Other.Text)); ok {
				field, _ := r.table.get([]byte(m.Name))
				metrics[i] = lineage.Metric{Field: field, Number: f}
			}
		}
	}
	if novel && r.Err() == nil && r.refusal == nil && !r.table.admit(metrics) {
		r.refusal = errTooManyNames
	}
	r.scratch = metrics
	return append(lineage.Metrics{}, metrics...)
}

func newFact() lineage.Fact {
	return lineage.Fact{Iteration: lineage.Unknown, Generation: lineage.Unknown, Island: lineage.Unknown}
}
