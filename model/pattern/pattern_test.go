package pattern

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		pattern string
		fixed   bool
		text    string
		want    string
	}{
		{"ab", false, "İ AB ab", "[[3 5] [6 8]]"},
		{"Ab", false, "ab Ab", "[[3 5]]"},
		{"é", false, "É", "[[0 2]]"},
		{"f(a, b)", false, "x = f(a, b)", "[[4 11]]"},
		{`^a\S`, false, "ba\nAx", "[[3 5]]"},
		{"a.c", true, "abc a.c", "[[4 7]]"},
		{"x||y", false, "if x||y", "[[3 7]]"},
		{"z*", false, "abc", "[]"},
	} {
		p, err := Compile(c.pattern, c.fixed)
		if err != nil {
			t.Fatal(err)
		}
		all := p.Find(c.text, -1)
		if fmt.Sprint(all) != c.want || fmt.Sprint(p.Find(c.text, 1)) != fmt.Sprint(all[:min(1, len(all))]) {
			t.Errorf("%q in %q: %v and first %v, want %s", c.pattern, c.text, all, p.Find(c.text, 1), c.want)
		}
	}
	for _, bad := range []string{"", "f("} {
		if _, err := Compile(bad, false); err == nil {
			t.Errorf("%q compiled", bad)
		}
	}
}

func TestHit(t *testing.T) {
	p, _ := Compile("pin", false)
	hits := p.AppendHit(p.AppendHit(nil, "code", "one\n  a pin \npin"), "prompt", "none")
	if len(hits) != 1 || hits[0] != (Hit{"code", 2, "a pin", 2}) {
		t.Errorf("hits %v", hits)
	}
	padding := strings.Repeat("…", 500)
	if got, want := p.AppendHit(nil, "", padding+"pin"+padding)[0].Excerpt, padding[:39]+"pin"+padding[:195]; got != want {
		t.Errorf("excerpt %q", got)
	}
	if parts, err := ParseParts("code, artifacts"); parts != InCode|InArtifacts || err != nil {
		t.Errorf("parts %v, %v", parts, err)
	}
	if _, err := ParseParts("code,all"); err == nil {
		t.Error("an unknown part was accepted")
	}
}
