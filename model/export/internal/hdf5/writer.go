// Package hdf5 writes a table as an HDF5 file with one root dataset for each
// column. Text goes to the file as it arrives; only 16 bytes a cell are held
// until the end, since a dataset must be contiguous.
//
// The existing Go bindings need cgo and the C library.
package hdf5

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"
)

// Type is the type of a column.
type Type uint8

// The types. h5py reads them as str, float64 and bool.
const (
	Text Type = iota
	Float
	Bool
)

// Column describes one dataset.
type Column struct {
	Name string
	Type Type
}

// Writer writes one file. After a failure it does nothing, and Err and Close return the cause.
type Writer struct {
	out     io.WriterAt
	end     uint64 // of what is written
	err     error
	columns []Column
	cells   [][]byte // by column, as they will be in the file

	// The global heap being filled, which will be written at end.
	heap        []byte
	heapObjects uint16
}

var le = binary.LittleEndian

// NewWriter begins a file.
func NewWriter(out io.WriterAt, columns []Column) *Writer {
	return &Writer{out: out, end: superblockSize, columns: columns, cells: make([][]byte, len(columns))}
}

// Err returns the first failure.
func (w *Writer) Err() error { return w.err }

// AddFloat appends a cell to a column.
func (w *Writer) AddFloat(column int, f float64) {
	w.cells[column] = le.AppendUint64(w.cells[column], math.Float64bits(f))
}

// AddBool appends a cell to a column.
func (w *Writer) AddBool(column int, b bool) {
	var cell byte
	if b {
		cell = 1
	}
	w.cells[column] = append(w.cells[column], cell)
}

// The sizes of a global heap and its parts.
const (
	heapPrefixSize = 16
	smallestHeap   = 4096
	// A reader loads a whole heap for one string. This size also keeps the indexes within 16 bits.
	fullHeap = 256 << 10
)

// AddText appends a cell to a column. A NUL, at which readers would cut the text, becomes U+FFFD.
func (w *Writer) AddText(column int, text string) {
	text = strings.ReplaceAll(text, "\x00", "\uFFFD")
	if uint64(len(text)) > math.MaxUint32 {
		w.err = errors.New("a text of over 4 GiB does not fit in HDF5")
		return
	}
	if len(w.heap) == 0 {
		w.heap = append(w.heap, "GCOL\x01\x00\x00\x00"...)
		w.heap = le.AppendUint64(w.heap, 0) // its size, once that is known
	}
	w.heapObjects++
	w.heap = appendWords(w.heap, uint64(w.heapObjects), uint64(len(text)))
	w.heap = pad(append(w.heap, text...))

	reference := le.AppendUint32(w.cells[column], uint32(len(text)))
	reference = le.AppendUint64(reference, w.end)
	w.cells[column] = le.AppendUint32(reference, uint32(w.heapObjects))
	if len(w.heap) >= fullHeap {
		w.flushHeap()
	}
}

// flushHeap closes the heap with an object of index 0, which stands for its free space.
func (w *Writer) flushHeap() {
	if len(w.heap) == 0 {
		return
	}
	free := max(heapPrefixSize, smallestHeap-len(w.heap))
	w.heap = appendWords(w.heap, 0, uint64(free))
	w.heap = append(w.heap, make([]byte, free-heapPrefixSize)...)
	le.PutUint64(w.heap[8:], uint64(len(w.heap)))
	w.put(w.heap)
	w.heap = w.heap[:0]
	w.heapObjects = 0
}

// put writes a structure at the end of the file, and returns its address.
func (w *Writer) put(structure []byte) (address uint64) {
	address = w.end
	structure = pad(structure)
	w.writeAt(structure, address)
	w.end += uint64(len(structure))
	return address
}

func (w *Writer) writeAt(data []byte, address uint64) {
	if w.err == nil {
		_, w.err = w.out.WriteAt(data, int64(address))
	}
}

// pad adds zeros up to a multiple of 8.
func pad(data []byte) []byte { return append(data, make([]byte, -len(data)&7)...) }

func appendWords(data []byte, words ...uint64) []byte {
	for _, word := range words {
		data = le.AppendUint64(data, word)
	}
	return data
}
