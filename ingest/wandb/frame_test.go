package wandb

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/wandbfile"
	"evoscope/model"
)

// scanInPieces reads a file as a follower would that saw it at each of some lengths.
func scanInPieces(file []byte, lengths ...int) (records [][]byte, bad int) {
	offset := 0
	for _, length := range append(lengths, len(file)) {
		whole, _ := cutRecords(file[offset:length], int64(offset), true)
		s := scanner{data: file[offset:][:whole], offset: int64(offset)}
		for found := s.next(); found != noMore && found != badEnd; found = s.next() {
			if found == wholeRecord {
				records = append(records, s.payload)
			} else {
				bad++
			}
		}
		offset += whole
	}
	return records, bad
}

func TestRecordsEndAnywhereNearABlocksEnd(t *testing.T) {
	for spare := range 2 * chunkHeader {
		want := [][]byte{bytes.Repeat([]byte{1}, blockSize-fileHeader-chunkHeader-spare), bytes.Repeat([]byte{2}, 3*blockSize), {3}}
		file := []byte(wandbfile.Log(want...))
		got, bad := scanInPieces(file, 3, fileHeader, blockSize-spare, blockSize, 2*blockSize, len(file)-1)
		if !slices.EqualFunc(got, want, bytes.Equal) || bad != 0 {
			t.Errorf("with %d bytes to spare: %d records and %d bad blocks", spare, len(got), bad)
		}
	}
}

func TestABadByteCostsNoMoreThanItsBlock(t *testing.T) {
	records := wandbfile.Losses(0, 3000, 1)
	sound := []byte(wandbfile.Log(records...))
	inABlock := blockSize/len(records[0]) + 2
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		file, at := bytes.Clone(sound), fileHeader+random.IntN(3*blockSize)
		file[at] ^= 1 << random.IntN(8)
		got, bad := scanInPieces(file)
		if lost := len(records) - len(got); lost > inABlock || min(lost, 1) != bad || !bytes.Equal(got[len(got)-1], records[3000]) {
			t.Fatalf("a bad byte at %d cost %d records, with %d warnings", at, lost, bad)
		}
	}
}

// FuzzFraming holds that what is found does not depend on when a growing file was looked at.
func FuzzFraming(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 0, 0, 0}, uint32(blockSize), uint32(blockSize+9))
	f.Add([]byte{0xff}, uint32(11), uint32(100))
	f.Add([]byte(wandbfile.Log([]byte("x")))[fileHeader:], uint32(2*blockSize), uint32(2*blockSize))
	sound := []byte(wandbfile.Log([]byte("a"), make([]byte, 2*blockSize), []byte("b"), make([]byte, blockSize), []byte("c")))
	f.Fuzz(func(t *testing.T, damage []byte, at, seen uint32) {
		file := bytes.Clone(sound)
		copy(file[int(at)%len(file):], damage)
		want, wantBad := scanInPieces(file)
		got, bad := scanInPieces(file, int(seen)%len(file))
		if !slices.EqualFunc(got, want, bytes.Equal) || bad != wantBad {
			t.Errorf("%d records and %d bad blocks when followed, but %d and %d at once", len(got), bad, len(want), wantBad)
		}
	})
}

// FuzzRecords holds that any record with a sound checksum can be read, and read back.
func FuzzRecords(f *testing.F) {
	f.Add(wandbfile.Row(1, "a|b=1", "a|=2", `h|_type="histogram"`, "h|values=[1]", `t={"_type": "table-file", "path": ".."}`))
	f.Add(wandbfile.Run("p", "n", "a|b=1", "a=[]"))
	f.Add(wandbfile.Summary("best=NaN"))
	f.Add(wandbfile.Stats(1, `network={"sent": 1}`))
	f.Add(wandbfile.Output(1, wandbfile.Stderr, "a\rb\n"))
	f.Fuzz(func(t *testing.T, record []byte) {
		var w model.Workspace
		out := tail.Sink{Apply: func(change func(*model.Run)) {
			w.Apply(model.Batch{Run: model.Key{Path: "run"}, Producer: New().Describe(), Apply: change})
		}}
		r := new(run)
		r.match(out, []string{"run"})
		l := r.launches[0]
		l.log = tail.NewFile("run")
		_, send := framing{l}.Parse([]byte(wandbfile.Log(wandbfile.Row(0, "loss=1"), record, record, wandbfile.Exit(1))), 0)
		send(out, 1)
		l.announce(out)
		w.Settle()
		if w.Runs[0].Log.Writes() == 0 {
			t.Error("the row before the record was lost")
		}
		shown(decodeRow(l.log, []byte(wandbfile.Log(record)), 0))
	})
}
