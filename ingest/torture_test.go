//go:build unix

package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
	"evoscope/model"
)

// feed is one file on its way from a simulated experiment to the folder that is followed.
type feed struct {
	path    string
	records []string // lines or gzip members; a file that is one record has one
	next    int      // the record being written
	done    int      // bytes of it
	holes   map[int]string
}

// torture writes simulated experiments into a folder, badly, while a session follows it.
type torture struct {
	*follower
	rng     *rand.Rand
	dir     string
	attic   string            // the programs of deleted checkpoints, which a follower remembers
	content map[string]string // of every file, by path
	lined   []*feed
	queue   []*feed // the files that are one record each, in the producers' order
	pace    time.Duration
	faults  map[string]int
}

var evolutions = []string{"plain", "packed"}

func newTorture(t *testing.T, seed uint64, system eventSystem) *torture {
	base, staging := t.TempDir(), t.TempDir()
	for i, name := range evolutions {
		simulate(t, sim.OpenEvolve, filepath.Join(staging, name), seed+uint64(i), 40-20*i)
	}
	packTrace(t, filepath.Join(staging, "packed"))
	simulate(t, sim.Sweep, filepath.Join(staging, "sweep"), seed, 20)
	simulate(t, sim.AlphaApollo, filepath.Join(staging, "study"), seed, 2)
	simulate(t, simtest.Shinka, filepath.Join(staging, "shinka"), seed, 12)
	simulate(t, simtest.GEPA, filepath.Join(staging, "prompts"), seed, 15)
	simulate(t, simtest.SkyDiscover, filepath.Join(staging, "sky"), seed, 12)
	tt := &torture{
		rng: rand.New(rand.NewPCG(seed, 1)), dir: filepath.Join(base, "runs"), attic: filepath.Join(base, "attic"),
		content: map[string]string{}, faults: map[string]int{},
	}
	for _, name := range filesIn(t, staging) {
		tt.content[filepath.Join(tt.dir, name)] = read(t, filepath.Join(staging, name))
	}
	must(t, os.Mkdir(tt.dir, 0o755))
	tt.follower = followWith(t, Options{Poll: 4 * often}, system, tt.dir)
	return tt
}

func (tt *torture) plan() {
	tt.lined, tt.queue = nil, nil
	programsFirst := strings.NewReplacer("/programs/", "/0/", "/metadata", "/1", "/best/", "/z/")
	for _, path := range slices.SortedFunc(maps.Keys(tt.content), func(a, b string) int {
		return strings.Compare(programsFirst.Replace(a), programsFirst.Replace(b))
	}) {
		switch text, f := tt.content[path], (&feed{path: path, holes: map[int]string{}}); filepath.Ext(path) {
		case ".gz":
			for _, rest := range strings.Split(text, text[:10])[1:] { // all members have the same header
				f.records = append(f.records, text[:10]+rest)
			}
			tt.lined = append(tt.lined, f)
		case ".jsonl", ".log", ".txt":
			f.records, tt.lined = slices.Collect(strings.Lines(text)), append(tt.lined, f)
		default:
			f.records, tt.queue = []string{text}, append(tt.queue, f)
		}
	}
}

// take returns the next few bytes of a file.
func (tt *torture) take(f *feed) (piece string) {
	for range 1 + tt.rng.IntN(1+len(f.records)/8) {
		if f.next < len(f.records) {
			piece, f.next, f.done = piece+f.records[f.next][f.done:], f.next+1, 0
		}
	}
	if f.next < len(f.records) && tt.rng.IntN(2) == 0 {
		f.done = tt.rng.IntN(len(f.records[f.next]))
		piece += f.records[f.next][:f.done]
	}
	return piece
}

func (tt *torture) writeWholeFiles() {
	for n := tt.rng.IntN(8); n > 0 && len(tt.queue) > 0; n-- {
		f := tt.queue[0]
		rest := f.records[0][f.done:]
		if n == 1 && tt.rng.IntN(2) == 0 {
			rest = rest[:tt.rng.IntN(len(rest))]
		} else {
			tt.queue = tt.queue[1:]
		}
		f.done += len(rest)
		add(tt.t, f.path, rest)
	}
}

func (tt *torture) fillHoles(f *feed) {
	for offset, piece := range f.holes {
		fill(tt.t, f.path, offset, piece)
	}
	clear(f.holes)
}

// fileFault does one bad thing to a file that has begun, and names it.
func (tt *torture) fileFault(f *feed) string {
	t := tt.t
	switch tt.rng.IntN(6) {
	case 0:
		if f.next+1 < len(f.records) {
			rest := f.records[f.next][f.done:]
			add(t, f.path, rest[:tt.rng.IntN(len(rest))])
			f.next, f.done = f.next+1, 0
		}
		return "killed in mid-record"
	case 1:
		piece := tt.take(f)
		f.holes[len(read(t, f.path))] = piece
		add(t, f.path, strings.Repeat("\x00", len(piece)))
		return "NUL bytes"
	case 2:
		tt.fillHoles(f)
		return "holes filled"
	case 3:
		// Without one of its records, so that the old bytes are no prefix of the new.
		f.next, f.done = min(f.next+3, len(f.records)), 0
		without := 1 + tt.rng.IntN(f.next-1)
		clear(f.holes)
		write(t, f.path, strings.Join(slices.Delete(slices.Clone(f.records[:f.next]), without, without+1), ""))
		return "truncated and regrown"
	case 4:
		replace(t, f.path, read(t, f.path)+tt.take(f))
		return "replaced"
	}
	text := read(t, f.path)
	must(t, os.Remove(f.path))
	tt.linger()
	write(t, f.path, text)
	return "deleted and recreated"
}

func (tt *torture) folderFault() string {
	t, aside := tt.t, tt.dir+"-aside"
	folder := filepath.Join(tt.dir, []string{"", "plain", "packed", "sweep", "study", "plain/checkpoints"}[tt.rng.IntN(6)])
	switch kind := tt.rng.IntN(4); {
	case kind == 0 && len(tt.queue) > 0:
		tt.queue = slices.DeleteFunc(slices.Clone(tt.queue), func(f *feed) bool { return filepath.Dir(f.path) == filepath.Dir(tt.queue[0].path) })
		return "killed in mid-checkpoint"
	case kind == 1:
		old := filepath.Join(tt.dir, "plain", "checkpoints", "checkpoint_20")
		if _, err := os.Stat(filepath.Join(tt.dir, "plain", "checkpoints", "checkpoint_40", "metadata.json")); err == nil {
			tt.remove(old)
		}
		return "checkpoint deleted"
	case os.Rename(folder, aside) != nil:
		return "nothing yet to move"
	case isFolder(filepath.Join(tt.attic, "plain")) && source.Contains(folder, filepath.Join(tt.dir, "plain")):
		// Programs outlive their checkpoint only while their run is there, so the session must see it go.
		must(t, os.RemoveAll(tt.attic))
		tt.compare()
	case kind == 2:
		// A link to itself cannot be read even by root.
		must(t, os.Symlink(folder, folder))
		tt.linger()
		must(t, errors.Join(os.Remove(folder), os.Rename(aside, folder)))
		return "folder unreadable"
	}
	tt.linger()
	must(t, os.Rename(aside, folder))
	return "folder moved"
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// linger gives the session a chance to see a state that is about to pass.
func (tt *torture) linger() {
	select {
	case b := <-tt.batches:
		tt.Apply(b)
	case <-time.After(time.Duration(tt.rng.IntN(6)) * often):
	}
}

// remove deletes a folder, once the session has seen the programs in it.
func (tt *torture) remove(folder string) {
	tt.compare()
	for path, text := range tt.content {
		if !source.Contains(folder, path) || filepath.Base(filepath.Dir(path)) != "programs" {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Size() == int64(len(text)) {
			run, _, _ := strings.Cut(strings.TrimPrefix(path, tt.dir+"/"), "/")
			write(tt.t, filepath.Join(tt.attic, run, "programs", filepath.Base(path)), text)
		}
	}
	must(tt.t, os.RemoveAll(folder))
}

// compare waits until the model is a fresh read plus the programs of deleted checkpoints.
func (tt *torture) compare() {
	fresh := new(model.Workspace)
	gather := func(path string, as *model.Key) {
		s, err := Open([]string{path}, Options{})
		if err != nil {
			return // it is not there, for now
		}
		defer s.Close()
		for b := range s.Start(tt.t.Context()) {
			b.Run = *cmp.Or(as, &b.Run)
			fresh.Apply(b)
		}
	}
	gather(tt.dir, nil)
	for _, run := range evolutions {
		gather(filepath.Join(tt.attic, run), &model.Key{Path: filepath.Join(tt.dir, run), Kind: "openevolve"})
	}
	fresh.Settle()
	tt.awaitLike(fresh)
}

// round writes the experiments from start to end, calls atEnd, and removes them.
func (tt *torture) round(atEnd func()) {
	tt.plan()
	for len(tt.queue) > 0 || slices.ContainsFunc(tt.lined, func(f *feed) bool { return f.next < len(f.records) }) {
		switch f, choice := tt.lined[tt.rng.IntN(len(tt.lined))], tt.rng.IntN(100); {
		case choice < 25 && f.next > 2:
			tt.faults[tt.fileFault(f)]++
		case choice < 75:
			add(tt.t, f.path, tt.take(f))
		case choice < 90:
			tt.writeWholeFiles()
		case choice < 94:
			tt.faults[tt.folderFault()]++
		case choice < 97:
			tt.compare()
		default:
			tt.Settle()
		}
		tt.drain()
		time.Sleep(tt.pace)
	}
	tt.compare()
	for _, f := range tt.lined {
		tt.fillHoles(f)
	}
	tt.compare()
	atEnd()
	must(tt.t, errors.Join(os.RemoveAll(tt.dir), os.RemoveAll(tt.attic)))
	tt.compare()
}

func TestTorture(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			tt := newTorture(t, seed, []eventSystem{realEvents, silentEvents}[seed%2])
			tt.round(func() {
				if len(tt.Runs) < 8 { // the ninth may be killed before its first file
					t.Errorf("only %d runs were compared", len(tt.Runs))
				}
			})
			t.Log(tt.faults)
		})
	}
}
