package terminal

import (
	"strings"
	"testing"
)

func TestOnlyChangedLinesAreSent(t *testing.T) {
	var out strings.Builder
	p, _ := NewPainter(&out)
	sent := func(frame string) string {
		out.Reset()
		p.Paint(frame)
		return out.String()
	}
	sent("one\ntwo")
	if got := sent("one\ntwo"); got != "" {
		t.Errorf("the same frame sent %q", got)
	}
	if got := sent("one\n2  "); strings.Contains(got, "one") || !strings.Contains(got, "\x1b[2;1H2  ") {
		t.Errorf("one changed line sent %q", got)
	}
	if p.Forget(); !strings.Contains(sent("one\n2  "), "one") {
		t.Error("after Forget, a line was left out")
	}
	if p.Stop(); sent("new") != "" {
		t.Error("a frame was sent after Stop")
	}
}
