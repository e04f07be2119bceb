package ingest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
	"evoscope/model"
)

// stepper follows without a goroutine or a clock, so that a seed decides what each look finds.
func stepper(t testing.TB, path string, w *model.Workspace) (look func()) {
	s, err := Open([]string{path}, Options{Follow: true})
	must(t, err)
	t.Cleanup(s.Close)
	var mu sync.Mutex
	descriptions := descriptionsOf(s.producers)
	s.send = func(b model.Batch) {
		b.Producer = descriptions[b.Run.Kind]
		mu.Lock()
		defer mu.Unlock()
		w.Apply(b)
	}
	return func() {
		s.sweep()
		s.readDue(t.Context(), false)
	}
}

// scatter copies a folder with its files in random order and random pieces, a few at a time.
func scatter(t *testing.T, rng *rand.Rand, from, to string, between func()) {
	type remainder struct{ path, text string }
	var left []remainder
	for _, name := range filesIn(t, from) {
		left = append(left, remainder{filepath.Join(to, name), read(t, filepath.Join(from, name))})
	}
	rng.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
	for len(left) > 0 {
		i := rng.IntN(min(len(left), 6))
		file := &left[i]
		n := min(len(file.text), rng.IntN([]int{4, 100, 2000, 2 * len(file.text), 2 * len(file.text)}[rng.IntN(5)]+1))
		if end := strings.IndexByte(file.text[n:], '\n'); end >= 0 && rng.IntN(3) == 0 {
			n += end + rng.IntN(2) // just before or after a newline
		}
		add(t, file.path, file.text[:n])
		if file.text = file.text[n:]; file.text == "" {
			left = slices.Delete(left, i, i+1)
		}
		between()
	}
}

func packTrace(t testing.TB, dir string) {
	path := filepath.Join(dir, "evolution_trace.jsonl")
	var packed strings.Builder
	for line := range strings.Lines(read(t, path)) {
		packed.WriteString(member(line))
	}
	write(t, path+".gz", packed.String())
	must(t, os.Remove(path))
}

func TestOrderAndChunkingDoNotMatter(t *testing.T) {
	launches, sweep, study := t.TempDir(), t.TempDir(), t.TempDir()
	simulate(t, sim.OpenEvolve, launches, 2, 25)
	simulate(t, sim.OpenEvolve, launches, 3, 10)
	packTrace(t, launches)
	simulate(t, sim.Sweep, sweep, 4, 30)
	write(t, filepath.Join(sweep, "flat.json"), strings.Repeat(`{"epoch": 1, "loss": 0.25}`+"\n", 3)+`{"epoch": 2, "step": 9, "loss": 1}`)
	simulate(t, sim.AlphaApollo, study, 5, 3)
	simulated := func(start func(string, sim.Options) (sim.Experiment, error)) string {
		dir := t.TempDir()
		simulate(t, start, dir, 6, 25)
		return dir
	}
	for name, from := range map[string]string{
		"skydiscover": simulated(simtest.SkyDiscover),
		"gepa":        simulated(simtest.GEPA),
		"shinka":      simulated(simtest.Shinka),
		"openevolve":  "../testdata/openevolve", "sweep": "../testdata/sweep", "alphaapollo": "../testdata/alphaapollo",
		"two launches": launches, "simulated sweep": sweep, "simulated study": study,
	} {
		for seed := range uint64(*seeds) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				rng, dir, w := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), new(model.Workspace)
				look := stepper(t, dir, w)
				scatter(t, rng, from, dir, func() {
					if rng.IntN(3) == 0 {
						look()
					}
					if rng.IntN(3) == 0 {
						w.Settle()
					}
				})
				look()
				if w.Settle(); len(w.Runs) == 0 {
					t.Fatal("no run was found")
				}
				if d := difference(describe(w, true), describe(load(t, dir), true)); d != "" {
					t.Error(d)
				}
			})
		}
	}
}
