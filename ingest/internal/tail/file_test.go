package tail

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evoscope/model"
)

// reading is a File with all that it has said.
type reading struct {
	*File
	collector
	run model.Run
}

func newReading(t *testing.T) *reading {
	r := &reading{File: NewFile(filepath.Join(t.TempDir(), "file"))}
	t.Cleanup(r.Close)
	return r
}

// after reads the file once it holds a text, and returns the warnings.
func (r *reading) after(t *testing.T, text string) string {
	if err := os.WriteFile(r.Path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	r.Read(t.Context(), Sink{Apply: func(change func(*model.Run)) { change(&r.run) }, Advance: func(float64) {}}, &r.collector)
	return strings.ReplaceAll(fmt.Sprint(r.run.Warnings()), r.Path, "")
}

func recordOf(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }

func packed(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // a builder cannot fail
	w.Close()
	return out.String()
}

func TestLinesAtTheEdgesOfBlocks(t *testing.T) {
	for _, edge := range []int{blockSize, blockSize + overhang, 2 * blockSize} {
		for size := edge - 2; size <= edge+1; size++ {
			want, r := []string{recordOf(size), recordOf(9), recordOf(blockSize), recordOf(10)}, newReading(t)
			warnings := r.after(t, strings.Join(want, "\n")+"\nbad\n")
			if !slices.Equal(r.records, want) || warnings != "[:5: expected a JSON object on this line]" {
				t.Errorf("size %d: %d records, %s", size, len(r.records), warnings)
			}
		}
	}
}

func TestRewriteOfALongFileIsNoticed(t *testing.T) {
	line := recordOf(999) + "\n"
	other, text := strings.Replace(line, "x", "y", 1), strings.Repeat(line, 500)
	for name, changed := range map[string]string{
		"start, and grown": other + text + text + line,
		"end, and grown":   line + text + text[len(line):] + other + line,
		"middle":           text + other + text,
	} {
		r := newReading(t)
		r.after(t, text+line+text)
		if warnings := r.after(t, changed); strings.Join(r.records, "\n")+"\n" != changed || warnings != "[: was rewritten, and was read again]" {
			t.Errorf("%s: %d records, %s", name, len(r.records), warnings)
		}
	}
}

func TestRecordLimit(t *testing.T) {
	const limit = 2 * blockSize
	maxRecord = limit
	defer func() { maxRecord = recordLimit }()
	for name, encode := range map[string]func(string) string{"plain": func(s string) string { return s }, "gzip": packed} {
		want, r := []string{recordOf(limit), recordOf(9)}, newReading(t)
		warnings := r.after(t, encode(want[0]+"\n"+recordOf(8*limit)+"\n"+want[1]+"\n"+recordOf(limit+1)))
		if !slices.Equal(r.records, want) || warnings != fmt.Sprintf("[:2: %v :4: %[1]v]", ErrTooLarge) {
			t.Errorf("%s: %d records, %s", name, len(r.records), warnings)
		}
		if r.decoded != nil {
			if info, err := r.decoded.Stat(); err != nil || info.Size() > 4*limit {
				t.Errorf("the refused record was spooled whole: %v", err)
			}
		}
		r.after(t, encode(recordOf(limit+1)))
		if _, err := r.ReadWhole(nil); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s, as one record: %v", name, err)
		}
	}
}

func TestGapInALongGzipFileIsFilled(t *testing.T) {
	rng, noise := rand.NewChaCha8([32]byte{}), make([]byte, 4*segmentSize)
	_, _ = rng.Read(noise) // it cannot fail
	long, short := packed(fmt.Sprintf(`{"a":"%x"}`+"\n", noise)), packed(recordOf(9)+"\n")
	r := newReading(t)
	if warnings := r.after(t, long+strings.Repeat("\x00", len(short))+long); len(r.records) != 2 || !strings.Contains(warnings, "cut or damaged") {
		t.Fatalf("%d records, %s", len(r.records), warnings)
	}
	if warnings := r.after(t, long+short+long+short); len(r.records) != 4 || strings.Contains(warnings, "cut or damaged") {
		t.Errorf("%d records, %s", len(r.records), warnings)
	}
}
