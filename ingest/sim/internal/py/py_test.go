package py

import (
	"math"
	"testing"
)

func TestJSONIsWrittenAsPythonWritesIt(t *testing.T) {
	got := Dumps(Object{"z", List{1, 1.0, 1e-5, 1e16, 0.0001, math.NaN(), math.Inf(-1), nil, true}, "a", "\"é\\\n\x1b🌟<"})
	if want := `{"z": [1, 1.0, 1e-05, 1e+16, 0.0001, NaN, -Infinity, null, true], "a": "\"\u00e9\\\n\u001b\ud83c\udf1f<"}`; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	got = DumpsIndented(Object{"a", List{1, Object{}}, "b", List{}})
	if want := "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}"; string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
