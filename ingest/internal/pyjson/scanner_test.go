package pyjson

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestPythonsWords(t *testing.T) {
	for text, want := range map[string]string{"NaN": "NaN", "Infinity": "+Inf", "-Infinity": "-Inf", "1e400": "+Inf"} {
		if got, ok := NumberIn([]byte(text)); !ok || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"-NaN", "nan", "Inf", ""} {
		if got, ok := NumberIn([]byte(text)); ok {
			t.Errorf("%q: accepted as %v", text, got)
		}
	}
}

func TestEveryPrefixIsCut(t *testing.T) {
	const text = `{"a\"": [-1.5e+3, true, null, NaN, -Infinity, {}], "b": false}`
	for n := range len(text) {
		if _, err := Parse([]byte(text[:n])); !errors.Is(err, ErrCut) {
			t.Errorf("%s: got %v", text[:n], err)
		}
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]error{
		strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth): nil,
		strings.Repeat("[", MaxDepth+1):                               errDeep,
		"[" + strings.Repeat("0,", maxKept) + "0]":                    errMany,
	} {
		var s Scanner
		s.Reset([]byte(text))
		if s.Kept(); !errors.Is(s.End(), want) {
			t.Errorf("%.9s: got %v, want %v", text, s.Err(), want)
		}
	}
}
