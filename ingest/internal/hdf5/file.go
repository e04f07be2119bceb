// Package hdf5 reads the part of HDF5 that h5py writes by default for groups and
// scalar attributes, which is all that OpenEvolve's trace holds: a version 0
// superblock, version 1 object headers, group trees, symbol nodes, and local and
// global heaps. It refuses the rest by name.
//
// The existing Go bindings need cgo and the C library.
package hdf5

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Signature begins every file.
const Signature = "\x89HDF\r\n\x1a\n"

// Address is an offset in the file.
type Address uint64

// UnsupportedError names a part of HDF5 that this package does not read.
type UnsupportedError struct{ Feature string }

func (e UnsupportedError) Error() string { return "it uses " + e.Feature }

func unsupported(format string, args ...any) error {
	return UnsupportedError{fmt.Sprintf(format, args...)}
}

// ErrShort says that the file ends within its superblock.
var ErrShort = errors.New("the file ends within its first block")

// File is one pass over a file, in which each structure is read once. It is not safe for concurrent use.
type File struct {
	// Root is the header of the root group.
	Root Address
	// Unfinished is true if the writer has not closed the file, or if it is shorter than it says.
	Unfinished bool

	from io.ReaderAt
	size uint64
	// allowance is how much more may be read. It ends a file whose structures overlap, and so seem vast.
	allowance uint64
	seen      map[Address]bool
	heaps     map[Address]map[uint32]extent
	// pages are the latest read, by their number modulo the length. A record is dozens of small
	// pieces that lie close together, and a system call for each would double the time.
	pages [64]page
}

const pageSize = 16 << 10

type page struct {
	at   Address
	data []byte
}

type extent struct {
	at   Address
	size uint64
}

var le = binary.LittleEndian

// ErrZeroed says that the block which leads to all the others is lost.
var ErrZeroed = errors.New("its first block is all zero bytes, as after a crash or an unfinished copy")

// Open reads the superblock.
func Open(from io.ReaderAt, size int64) (*File, error) {
	const superblockSize, readsOfEachByte = 96, 4
	f := &File{
		from: from, size: uint64(size), allowance: readsOfEachByte * uint64(size),
		seen: map[Address]bool{}, heaps: map[Address]map[uint32]extent{},
	}
	block, err := f.read(extent{0, min(f.size, superblockSize)}, "the superblock")
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(block, make([]byte, len(Signature))):
		return nil, ErrZeroed
	case !bytes.HasPrefix([]byte(Signature), block[:min(len(block), len(Signature))]):
		return nil, errors.New("it does not begin as HDF5 does: it may be compressed, or have been copied as text")
	case len(block) > 8 && block[8] != 0:
		return nil, unsupported("a superblock of version %d", block[8])
	case len(block) < superblockSize:
		return nil, ErrShort
	case block[13] != 8 || block[14] != 8:
		return nil, unsupported("addresses of %d bytes and lengths of %d", block[13], block[14])
	case le.Uint64(block[24:]) != 0:
		return nil, unsupported("a base address other than 0")
	}
	f.Root = Address(le.Uint64(block[64:]))
	f.Unfinished = le.Uint32(block[20:]) != 0 || le.Uint64(block[40:]) > f.size
	return f, nil
}

// read returns the bytes of an extent, once it is known to lie in the file.
func (f *File) read(e extent, what string) ([]byte, error) {
	if uint64(e.at) > f.size || e.size > f.size-uint64(e.at) {
		return nil, fmt.Errorf("%s at byte %d lies beyond the end of the file", what, e.at)
	}
	if e.size > f.allowance {
		return nil, fmt.Errorf("%s at byte %d overlaps other parts of the file", what, e.at)
	}
	f.allowance -= e.size
	data, err := f.fetch(e)
	if err != nil {
		return nil, fmt.Errorf("%s at byte %d: %w", what, e.at, err)
	}
	return data, nil
}

// fetch takes an extent from its page, if it lies within one. The caller must not change the bytes.
func (f *File) fetch(e extent) ([]byte, error) {
	offset := uint64(e.at % pageSize)
	if offset+e.size > pageSize {
		return f.readAt(e)
	}
	start := e.at - Address(offset)
	p := &f.pages[start/pageSize%Address(len(f.pages))]
	if p.data == nil || p.at != start {
		data, err := f.readAt(extent{start, min(pageSize, f.size-uint64(start))})
		if err != nil {
			return nil, err
		}
		*p = page{start, data}
	}
	return p.data[offset : offset+e.size], nil
}

func (f *File) readAt(e extent) ([]byte, error) {
	data := make([]byte, e.size)
	if n, err := f.from.ReadAt(data, int64(e.at)); n < len(data) {
		return nil, err
	}
	return data, nil
}

// readOnce is read for a structure that links to others, so that no links can go round in a circle.
func (f *File) readOnce(e extent, what string) ([]byte, error) {
	if f.seen[e.at] {
		return nil, fmt.Errorf("%s at byte %d is linked to twice", what, e.at)
	}
	f.seen[e.at] = true
	return f.read(e, what)
}

func notThere(what string, at Address) error {
	return fmt.Errorf("expected %s at byte %d", what, at)
}

func padded(size uint64) uint64 { return (size + 7) &^ 7 }
