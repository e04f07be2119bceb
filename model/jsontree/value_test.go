package jsontree

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode"
)

func object(key string, members ...Value) Value { return Value{Kind: Object, Key: key, Items: members} }
func list(key string, items ...Value) Value     { return Value{Kind: Array, Key: key, Items: items} }
func number(key, s string) Value                { return Value{Kind: Number, Key: key, Text: s} }

func TestStrictOutput(t *testing.T) {
	v := object("", list("a", Float(math.NaN()), Float(math.Inf(-1)), number("", "1e999"), number("", "9007199254740993"), Float(1e-7)), object("b"))
	if got, want := string(v.AppendJSON(nil)), `{"a":[null,null,null,9007199254740993,1e-07],"b":{}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !json.Valid(v.AppendIndentedJSON(nil)) || !strings.Contains(v.Indented(), "-Infinity") {
		t.Errorf("indented: %s", v.Indented())
	}
}

func FuzzAppendString(f *testing.F) {
	for _, s := range []string{"a\"\\\n", "\x1b[2J\x7f\u009b", "\xed\xa0\x80é\ufffd"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		var back string
		out := AppendString(nil, s)
		if err := json.Unmarshal(out, &back); err != nil || back != string([]rune(s)) || strings.ContainsFunc(string(out), unicode.IsControl) {
			t.Errorf("%q became %q: %v", s, out, err)
		}
	})
}

func TestMergeAndEqual(t *testing.T) {
	first := object("", object("a", number("x", "1"), number("y", "2")), list("b", Float(1), Float(2)), number("c", "3"))
	before := first.String()
	merged := first.Merge(object("", object("c", number("z", "4")), object("a", Value{Key: "y"}), list("b", Float(5)), number("a/x", "6")))
	if got, want := merged.String(), `{"a": {"x": 1, "y": null}, "b": [5], "c": {"z": 4}, "a/x": 6}`; got != want || first.String() != before {
		t.Errorf("got %s, want %s; the first is now %s", got, want, first)
	}
	for pair, want := range map[[2]string]bool{{"1", "1.0"}: true, {"NaN", "NaN"}: true, {"1e20", "100000000000000000000"}: true, {"9007199254740993", "9007199254740992"}: false} {
		if number("", pair[0]).Equal(number("", pair[1])) != want {
			t.Errorf("%v: equal is not %v", pair, want)
		}
	}
}
