package shinka_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"
)

const pageSize = 4096

// closedRun returns a finished run of 201 programs, and its database's bytes.
func closedRun(t testing.TB) (*writer, []byte) {
	w := newRun(t)
	w.grow(200, 900)
	w.close()
	data, err := os.ReadFile(w.path)
	must(t, err)
	return w, data
}

func TestDamagedDatabases(t *testing.T) {
	w, whole := closedRun(t)
	holed := bytes.Clone(whole)
	page := bytes.Index(whole, []byte("p100xxx")) / pageSize * pageSize
	clear(holed[page : page+pageSize])
	for name, c := range map[string]struct {
		data        []byte
		warning     string
		least, most int
	}{
		"empty":       {nil, "has no table of programs yet", 0, 0},
		"other bytes": {bytes.Repeat([]byte("text\n"), 500), "not a SQLite database", 0, 0},
		"header only": {whole[:100], "cut short", 0, 0},
		"cut":         {whole[:len(whole)/2+17], "cut short: some of programs was lost, from row", 70, 110},
		"a lost page": {holed, "damaged: some of programs was lost, from row", 196, 200},
	} {
		t.Run(name, func(t *testing.T) {
			w.file("programs.sqlite", string(c.data))
			run := loadRun(t, w.dir)
			contains(t, warnings(run), c.warning)
			if kept := len(run.Lineage.All.Programs); kept < c.least || kept > c.most {
				t.Errorf("kept %d programs, want %d to %d", kept, c.least, c.most)
			}
		})
	}
}

func TestADamagedLogKeepsWhatCameBefore(t *testing.T) {
	w := newRun(t)
	w.add("lost", "seed", 1, -2)
	w.add("later", "seed", 2, -1)
	main, err := os.ReadFile(w.path)
	must(t, err)
	log, err := os.ReadFile(w.path + "-wal")
	must(t, err)
	copied := &writer{t: t, dir: t.TempDir()}
	copied.file("programs.sqlite", string(main))
	contains(t, warnings(loadRun(t, copied.dir)), "copy its -wal file too")

	copied.file("programs.sqlite-wal", string(log[:len(log)-10]))
	run := loadRun(t, copied.dir)
	equal(t, run.Lineage.All.Best().ID, "lost")
	equal(t, warnings(run), "") // a commit that is still being written looks the same

	log[bytes.Index(log, []byte("lost"))]++
	copied.file("programs.sqlite-wal", string(log))
	run = loadRun(t, copied.dir)
	equal(t, run.Lineage.All.Best().ID, "seed")
	contains(t, warnings(run), "its -wal file is damaged")
}

func TestALockedDatabase(t *testing.T) {
	w := newRun(t)
	w.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; PRAGMA cache_size = 1")
	w.grow(100, 2000) // spills into the log, uncommitted
	run := loadRun(t, w.dir)
	equal(t, len(run.Lineage.All.Programs), 1)
	equal(t, warnings(run), "")

	w.exec("ROLLBACK; PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
	w.add("child", "seed", 1, -1)
	run = loadRun(t, w.dir)
	equal(t, len(run.Lineage.All.Programs), 1)
	contains(t, warnings(run), "locked the database in the middle of a change")
}

// FuzzDatabase overwrites some bytes of a database. Whatever is read of it must load without a crash or a hang.
func FuzzDatabase(f *testing.F) {
	_, whole := closedRun(f)
	rng := rand.New(rand.NewPCG(1, 1))
	for range 12 {
		f.Add(uint32(rng.IntN(8)*pageSize+rng.IntN(120)), []byte{byte(rng.Uint32()), 0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, offset uint32, damage []byte) {
		data := bytes.Clone(whole)
		copy(data[int(offset)%len(data):], damage)
		w := &writer{t: t, dir: t.TempDir()}
		w.file("programs.sqlite", string(data))
		for _, run := range load(t, w.dir).Runs {
			for _, p := range run.Lineage.All.Programs {
				if code := run.Lineage.Code(p); len(code.Text) > len(data) {
					t.Errorf("the code of %q is longer than the file", p.ID)
				}
			}
		}
	})
}
