package openevolve

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// fixture unpacks one of the files that testdata/hdf5_trace.py makes.
func fixture(tb testing.TB, name string) []byte {
	packed, err := os.ReadFile(filepath.Join("testdata", name+".gz"))
	if err != nil {
		tb.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		tb.Fatal(err)
	}
	content, err := io.ReadAll(unpacked)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func savedAs(tb testing.TB, path string, content []byte) string {
	if err := os.WriteFile(path, content, 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

// claimed returns a function that brings a file's run up to date, or nil if the file is passed over in a folder.
func claimed(tb testing.TB, path string) func() *model.Run {
	key, reader := New().Claim(source.NewEntry(path, filepath.Dir(path), tail.NewFile(path)))
	if reader == nil {
		return nil
	}
	var w model.Workspace
	out := tail.Sink{Apply: func(change func(*model.Run)) {
		w.Apply(model.Batch{Run: key, Producer: New().Describe(), Apply: change})
	}, Advance: func(float64) {}}
	return func() *model.Run {
		reader.Read(tb.Context(), out)
		w.Settle()
		return w.Runs[0]
	}
}

func TestHDF5EqualsItsTwin(t *testing.T) {
	got := claimed(t, savedAs(t, filepath.Join(t.TempDir(), "any.h5"), fixture(t, "trace.hdf5")))()
	want := claimed(t, savedAs(t, filepath.Join(t.TempDir(), "trace.jsonl"), fixture(t, "trace.jsonl")))().Lineage
	if len(got.Lineage.All.Programs) != 301 || got.Warnings() != nil {
		t.Fatalf("%d programs, and %v", len(got.Lineage.All.Programs), got.Warnings())
	}
	for i, p := range got.Lineage.All.Programs {
		twin := want.All.Programs[i]
		texts := got.Lineage.Texts(p)
		twinTexts := want.Texts(twin)
		if p.ID != twin.ID || p.Score != twin.Score || p.Time != twin.Time || p.Island != twin.Island || texts.Exchange != twinTexts.Exchange ||
			!texts.Raw.Equal(twinTexts.Raw) || !reflect.DeepEqual(got.Lineage.Code(p), want.Code(twin)) {
			t.Errorf("got %.300s, want %.300s", texts.Raw, twinTexts.Raw)
		}
	}
}

func TestHDF5SaysWhatIsWrong(t *testing.T) {
	whole := fixture(t, "trace.hdf5")
	changed := func(at int, to string) []byte {
		content := bytes.Clone(whole)
		copy(content[at:], to)
		return content
	}
	find := func(mark string) int { return bytes.Index(whole, []byte(mark)) }
	root := int(binary.LittleEndian.Uint64(whole[64:]))
	rootTree := find("TREE")
	total := find("total_traces") + 16 + 16 + 8 // past its name, datatype and dataspace
	for _, c := range []struct {
		content  []byte
		says     string
		severity model.Severity
		programs int
	}{
		{changed(total, "\x2e"), "broke off in record 300 of 302", model.Damaged, 301},
		{changed(20, "\x01"), "still being written", model.Pending, 301},
		{whole[:96], "still being written", model.Pending, 0},
		{changed(8, "\x02"), "a superblock of version 2", model.Odd, 0},
		{changed(root, "OHDR"), "(OHDR)", model.Odd, 0},
		{changed(64, "\xff\xff\xff\xff\xff\xff\xff\xff"), "beyond the end of the file", model.Damaged, 0},
		{changed(rootTree+32, string(binary.LittleEndian.AppendUint64(nil, uint64(rootTree)))), "linked to twice", model.Damaged, 0},
		{changed(bytes.LastIndex(whole, []byte("child_code"))-8, "\x03"), ":300: it uses attributes of version 3", model.Damaged, 300},
		{bytes.Replace(whole, []byte("\r\n"), []byte("\n"), 1), "copied as text", model.Damaged, 0},
	} {
		run := claimed(t, savedAs(t, filepath.Join(t.TempDir(), "evolution_trace.hdf5"), c.content))()
		warnings := run.Warnings()
		programs := len(run.Lineage.Current().Programs)
		if len(warnings) != 1 || !strings.Contains(warnings[0].String(), c.says) || warnings[0].Severity != c.severity || programs != c.programs {
			t.Errorf("got %d programs and %v, want %d and %q", programs, warnings, c.programs, c.says)
		}
	}
	other := bytes.Replace(whole, []byte("\x00traces\x00"), []byte("\x00things\x00"), 1)
	if claimed(t, savedAs(t, filepath.Join(t.TempDir(), "trace.h5"), other)) != nil {
		t.Error("other HDF5 in a folder passes for a trace")
	}
}

func TestHDF5IsReadOnceItIsWhole(t *testing.T) {
	whole := fixture(t, "trace.hdf5")
	path := savedAs(t, filepath.Join(t.TempDir(), "evolution_trace.hdf5"), whole[:96])
	read := claimed(t, path)
	read()
	savedAs(t, path, whole)
	run := read()
	if len(run.Lineage.All.Programs) != 301 || run.Warnings() != nil {
		t.Fatalf("%d programs, and %v", len(run.Lineage.All.Programs), run.Warnings())
	}
	savedAs(t, path, whole[:96])
	if err := run.Lineage.Texts(run.Lineage.Program("p9")).Err; err == nil || !strings.Contains(err.Error(), ":9: the record has changed") {
		t.Errorf("got %v", err)
	}
}

// FuzzHDF5 overwrites a stretch of a sound file, since few random inputs would get past its superblock.
func FuzzHDF5(f *testing.F) {
	whole := fixture(f, "trace.hdf5")
	for _, mark := range []string{"\x89HDF", "TREE", "SNOD", "HEAP", "GCOL", "child_id", "iteration"} {
		for offset := -8; offset < 72; offset += 8 {
			f.Add(uint32(max(0, bytes.Index(whole, []byte(mark))+offset)), []byte("\xff\xff\xff\xff"), uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte, cut uint16) {
		content := bytes.Clone(whole)
		copy(content[int(at)%len(content):], patch)
		content = content[:len(content)-int(cut)]
		trace := (newRun("")).newHDF5Trace(tail.NewFile("trace.hdf5"))
		found := trace.readAll(t.Context(), bytes.NewReader(content), int64(len(content)), func(float64) {})
		if cut > 0 && len(found.facts) < 300 && found.state == nil && found.warnings == nil {
			t.Errorf("%d records, and no warning", len(found.facts))
		}
	})
}

var hdf5Path = flag.String("hdf5", "", "a trace for BenchmarkHDF5, in place of the small one")

func BenchmarkHDF5(b *testing.B) {
	path := *hdf5Path
	if path == "" {
		path = savedAs(b, filepath.Join(b.TempDir(), "trace.hdf5"), fixture(b, "trace.hdf5"))
	}
	for b.Loop() {
		claimed(b, path)()
	}
}
