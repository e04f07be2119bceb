package pyjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evoscope/model/jsontree"
)

// same compares a value with what encoding/json decoded.
func same(v jsontree.Value, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		return v.Kind == jsontree.Object && len(v.Items) == len(want) && !slices.ContainsFunc(v.Items, func(member jsontree.Value) bool {
			other, ok := want[member.Key]
			return !ok || !same(member, other)
		})
	case []any:
		return v.Kind == jsontree.Array && slices.EqualFunc(v.Items, want, same)
	case json.Number:
		return v.Kind == jsontree.Number && v.Text == string(want)
	case string:
		return v.Kind == jsontree.String && v.Text == want
	case bool:
		return v.Kind == jsontree.Bool && v.Text == strconv.FormatBool(want)
	}
	return v.Kind == jsontree.Null
}

// lenient finds what only this scanner accepts: Python's words, and unchecked strings.
var lenient = regexp.MustCompile(`NaN|Infinity|\\|"[^"]*[\x00-\x1f]`)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e3, true, false, null], "a": {"é\u00e9": "\ud83d\ude00 \ud83d \\\" \/"}}`, ` [ ] `, `{}`, "\"\xff\"",
		`[1,]`, `{"a" 1}`, `{,}`, `[1 2]`, `01`, `1.`, `-`, `1e`, `tru`, `"a`, `{} x`, `[NaN, -Infinity]`, "\x00", ``,
		`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"n":1,"o":1,"p":1,"q":1,"a":2,"q":3}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := Parse(data)
		var s Scanner
		s.Reset(data)
		if s.Skip(); !errors.Is(s.End(), err) {
			t.Fatalf("Skip gives %v, and Parse %v", s.Err(), err)
		}
		if !json.Valid(data) {
			if err == nil && !lenient.Match(data) {
				t.Fatalf("accepted as %s", got)
			}
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		if decoder.UseNumber(); decoder.Decode(&want) != nil || errors.Is(err, errDeep) {
			return
		}
		if err != nil || !same(got, want) {
			t.Fatalf("got %s, %v; want %v", got, err, want)
		}
	})
}

func checkNumber(t *testing.T, text string) {
	got, ok := NumberIn([]byte(text))
	want, err := strconv.ParseFloat(text, 64)
	valid := json.Valid([]byte(text)) && (err == nil || errors.Is(err, strconv.ErrRange))
	if valid && (!ok || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%s: got %v, %v; want %v", text, got, ok, want)
	}
	if ok && !json.Valid([]byte(text)) && !lenient.MatchString(text) {
		t.Fatalf("%s: accepted as %v", text, got)
	}
	checkNumberInARecord(t, text)
}

// checkNumberInARecord holds the vector reader, which needs room on both sides, to the portable one.
func checkNumberInARecord(t *testing.T, text string) {
	margin := strings.Repeat("7", 40)
	record := []byte(margin + text + "}" + margin)
	for _, end := range []int{len(record), len(margin) + len(text), len(margin) + len(text)/2} {
		vector := Scanner{buf: record[:end], pos: len(margin)}
		portable := vector
		got, want := vector.Number(), portable.anyNumber()
		if math.Float64bits(got) != math.Float64bits(want) || vector.pos != portable.pos || !errors.Is(vector.err, portable.err) {
			t.Fatalf("%s: got %v up to %d (%v); want %v up to %d (%v)", record[len(margin):end], got, vector.pos, vector.err, want, portable.pos, portable.err)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for seed := range strings.FieldsSeq(`0 -0 -0.0 0.1 0.5 1e23 8.5e-64 9007199254740993 9007199254740993.0 18446744073709551616
		18446744073709551616e-3 0.000000000000000000001234 0.30000000000000004 1.7976931348623159e308 5e-324 1e999999999999 1E+2 +1 .5 00 1e+
		1. 1.2.3 -.5 -01.5 9999999999999999999 10000000000000000000 0.00029999984999999996 1234567890123456789012345678901234.5`) {
		f.Add(seed)
	}
	f.Fuzz(checkNumber)
}

// A fuzzer seldom finds the hard cases, which lie next to the midpoint of two floats.
func TestNumbersAreRoundedAsByStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		f := math.Ldexp(1+rng.Float64(), rng.IntN(500)-250)
		if rng.IntN(2) == 0 {
			f = math.Ldexp(1+rng.Float64(), 45+rng.IntN(20)) // here the midpoint itself has few digits
		}
		midpoint := new(big.Float).SetPrec(64).SetFloat64(f)
		midpoint.Add(midpoint, big.NewFloat((math.Nextafter(f, math.Inf(1))-f)/2))
		checkNumber(t, strconv.FormatFloat(f, 'g', -1, 64))
		checkNumber(t, midpoint.Text('e', 15+rng.IntN(5)))
		checkNumber(t, strconv.FormatFloat(rng.Float64(), 'f', rng.IntN(22), 64))
	}
}

// FuzzStringEnd holds the vector search for quotes, where there is one, to the portable one.
func FuzzStringEnd(f *testing.F) {
	for n := range 70 {
		f.Add(strings.Repeat("x", n) + strings.Repeat(`\`, n%5) + `"` + strings.Repeat(`y\"`, 30) + `"`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		buf := []byte(` "` + text)
		end := func(next func([]byte, int) int) int {
			at := next(buf, 2)
			for at >= 0 && (at-len(bytes.TrimRight(buf[:at], `\`)))%2 == 1 {
				at = next(buf, at+1)
			}
			return at
		}
		want := end(nextQuotePortable)
		var s Scanner
		s.Reset(buf)
		if s.RawString(); end(nextQuote) != want || want >= 0 && s.Pos() != want+1 || (want < 0) != (s.Err() != nil) {
			t.Fatalf("the string ends at %d or %d (%v), not %d", end(nextQuote), s.Pos()-1, s.Err(), want)
		}
	})
}
