package jsontree

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func object(key string, members ...Value) Value { return Value{Kind: Object, Key: key, Items: members} }
func list(key string, items ...Value) Value     { return Value{Kind: Array, Key: key, Items: items} }
func text(key, s string) Value                  { return Value{Kind: String, Key: key, Text: s} }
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

func TestMasked(t *testing.T) {
	const secret = "31415926"
	for _, v := range []Value{
		text("api_key", secret), number("api_key", secret), number("PASSWORD", secret), text("X-Api-Key-2", secret), text("token", secret),
		list("api_keys", text("", secret), number("", secret)), object("credentials", text("user", secret)),
		list("branches", object("", object("cfg", text("apiKey", secret)))),
		list("overrides", text("", "model.api_key="+secret)), list("argv", text("", "--api-key"), text("", secret)),
		text("url", "https://me:"+secret+"@example.com"), text("url", "https://example.com/?key="+secret+"&a=b"),
	} {
		v = object("", v)
		if masked := v.Masked().String(); strings.Contains(masked, secret) || !strings.Contains(masked, Mask) || !strings.Contains(v.String(), secret) {
			t.Errorf("%s became %s", v, masked)
		}
	}
	plain := object("", number("max_tokens", "5"), text("eos_token", "</s>"), text("step_key", "step"), text("tokenizer", "t"), text("api_key", ""),
		object("token", number("mean", "1")), number("secrets", "3"), number("pass@1", "1"), text("url", "http://localhost:8000/v1"),
		list("overrides", text("", "max_tokens=5"), text("", "--seed"), text("", "1")))
	if masked := plain.Masked(); !masked.Equal(plain) {
		t.Errorf("masked too much: %s", masked)
	}
	if got := object("", plain, text("api_key", secret)).Secrets(); !slices.Equal(got, []string{secret}) {
		t.Errorf("secrets %q", got)
	}
}
