package hdf5

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// image finds its way through a written file by the addresses in it.
type image []byte

func (m image) word(at uint64) uint64 { return le.Uint64(m[at:]) }

// datasets returns the names as listed, and the data of each.
func (m image) datasets() (names []string, data map[string][]byte) {
	data = map[string][]byte{}
	group := m.word(64) + 24
	symbols := m.word(m.word(group) + 32)
	heap := m.word(m.word(group+8) + 24)
	for i := range uint64(le.Uint16(m[symbols+6:])) {
		entry := symbols + 8 + 40*i
		name, _, _ := bytes.Cut(m[heap+m.word(entry):], []byte{0})
		names = append(names, string(name))
		message := m.word(entry+8) + 16
		for le.Uint16(m[message:]) != layoutMessage {
			message += 8 + uint64(le.Uint16(m[message+2:]))
		}
		data[string(name)] = m[m.word(message+10):][:m.word(message+18)]
	}
	return names, data
}

func (m image) text(t *testing.T, reference []byte) string {
	heap := le.Uint64(reference[4:])
	if !bytes.HasPrefix(m[heap:], []byte("GCOL")) || m.word(heap+8) < smallestHeap {
		t.Fatalf("no sound heap at %d", heap)
	}
	object := heap + 16
	for m.word(object) != uint64(le.Uint32(reference[12:])) {
		object += 16 + (m.word(object+8)+7)&^7
	}
	return string(m[object+16:][:le.Uint32(reference)])
}

func TestEveryCellCanBeFound(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "table.hdf5"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	texts := []string{"", "é", strings.Repeat("long", fullHeap), "a\x00b"}
	w := NewWriter(file, []Column{{"words", Text}, {"reward", Float}, {"end", Bool}})
	for i, text := range texts {
		w.AddText(0, text)
		w.AddFloat(1, float64(i)/3)
		w.AddBool(2, i == 2)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file.Name())
	m := image(content)
	names, data := m.datasets()
	if !slices.Equal(names, []string{"end", "reward", "words"}) || m.word(40) != uint64(len(m)) || string(data["end"]) != "\x00\x00\x01\x00" {
		t.Fatalf("%v in %d bytes, said to be %d, with the flags %v", names, len(m), m.word(40), data["end"])
	}
	texts[3] = "a\uFFFDb"
	for i, want := range texts {
		reward := math.Float64frombits(le.Uint64(data["reward"][8*i:]))
		if got := m.text(t, data["words"][16*i:]); got != want || reward != float64(i)/3 {
			t.Errorf("row %d is %.20q and %v", i, got, reward)
		}
	}

	file.Close()
	if err := NewWriter(file, []Column{{"end", Bool}}).Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v from a closed file", err)
	}
}
