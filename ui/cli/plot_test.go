package cli

import (
	"strings"
	"testing"
)

func TestPlotWritesSharesAsTheScreenDoes(t *testing.T) {
	if got := command("", "plot", apolloRun).stdout; !strings.Contains(got, "0.57143 ") {
		t.Errorf("got:\n%s", got)
	}
}

func TestPlotOfSeveralMetrics(t *testing.T) {
	const log = `{"step": 1, "data": {"a": 4, "b": 0.5}}` + "\n" + `{"step": 1000, "data": {"a": 2, "b": 0.25}}` + "\n"
	got := command(log, "plot", "-", "--metric", "a", "--metric", "b", "--y-range", "0:30", "--log-x").stdout
	for _, want := range []string{"a, b by step", "* a  2 ", "x b  0.25 ", "30+", " 10 ", " 100 "} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if o := command(log, "plot", "-", "--metric", "c", "--metric", "b"); o.status != exitFailed {
		t.Errorf("an unknown metric gave status %d", o.status)
	}
	if o := command(log, "plot", "-", "--y-range", "3"); o.status != exitUsage {
		t.Errorf("half a range gave status %d", o.status)
	}
}
