package sim

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"
)

var starters = map[string]starter{"openevolve": OpenEvolve, "sweep": Sweep, "alphaapollo": AlphaApollo}

func TestTheSeedDecidesTheBytes(t *testing.T) {
	for name, start := range starters {
		first := simulate(t, start, 7, 21)
		if !reflect.DeepEqual(first, simulate(t, start, 7, 21)) {
			t.Errorf("%s: one seed gave two runs", name)
		}
		if reflect.DeepEqual(first, simulate(t, start, 8, 21)) {
			t.Errorf("%s: two seeds gave one run", name)
		}
	}
}

func TestAnEndlessRunEndsAtFinish(t *testing.T) {
	for name, start := range starters {
		dir, tick, calls := t.TempDir(), clock(), 0
		e, err := start(dir, Options{Now: func() time.Time { calls++; return tick() }})
		must(t, err)
		calls = 0
		for range 3 {
			must(t, e.Step())
		}
		if e.Done() || calls != 3 {
			t.Errorf("%s: after 3 steps, Done is %v and the clock was read %d times", name, e.Done(), calls)
		}
		must(t, e.Finish())
		finished := readTree(t, dir)
		must(t, e.Step())
		must(t, e.Finish())
		if !e.Done() || !reflect.DeepEqual(finished, readTree(t, dir)) {
			t.Errorf("%s: the run went on after Finish", name)
		}
	}
}

func TestAFileInPlaceOfTheFolderIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o644))
	for name, start := range starters {
		if _, err := start(path, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	for _, w := range workloads {
		if _, err := Workload(w.kind, path, 1); err == nil {
			t.Errorf("%s: no error", w.kind)
		}
	}
}
