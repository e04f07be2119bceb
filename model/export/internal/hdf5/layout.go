package hdf5

import (
	"math"
	"slices"
	"strings"
)

const (
	superblockSize = 96
	noAddress      = math.MaxUint64
	// A tree node has room for twice innerK children.
	innerK = 16
)

// The types of message in an object header.
const (
	dataspaceMessage = 0x01
	datatypeMessage  = 0x03
	layoutMessage    = 0x08
	groupMessage     = 0x11
)

// datatypes has each type's description, and the size of one cell.
var datatypes = map[Type]struct {
	description string
	size        int
}{
	// A sequence of bytes, of any length, that is a UTF-8 string.
	Text: {"\x19\x01\x01\x00\x10\x00\x00\x00" + "\x10\x00\x00\x00\x01\x00\x00\x00\x00\x00\x08\x00", 16},
	// The places of the sign, exponent and mantissa in IEEE 754's 64 bits, and the bias.
	Float: {"\x11\x20\x3f\x00\x08\x00\x00\x00" + "\x00\x00\x40\x00\x34\x0b\x00\x34\xff\x03\x00\x00", 8},
	// An enumeration over a signed byte, with the two names by which h5py knows a boolean.
	Bool: {"\x18\x02\x00\x00\x01\x00\x00\x00" + "\x10\x08\x00\x00\x01\x00\x00\x00\x00\x00\x08\x00" +
		"FALSE\x00\x00\x00TRUE\x00\x00\x00\x00\x00\x01", 1},
}

type dataset struct {
	name   string
	header uint64
}

// Close writes the datasets and the root group and, last, the superblock that leads to them.
func (w *Writer) Close() error {
	w.flushHeap()
	datasets := make([]dataset, len(w.columns))
	for i, column := range w.columns {
		datasets[i] = dataset{column.Name, w.putDataset(column.Type, w.cells[i])}
	}
	// One symbol node, with room for twice leafK entries, lists them all.
	leafK := max(4, len(datasets))
	tree, names := w.putListing(datasets, leafK)
	root := w.put(objectHeader(message(groupMessage, appendWords(nil, tree, names))))

	block := []byte("\x89HDF\r\n\x1a\n")
	block = append(block, 0, 0, 0, 0, 0, 8, 8, 0) // the versions, and the sizes of addresses and lengths
	block = le.AppendUint16(block, uint16(leafK))
	block = le.AppendUint16(block, innerK)
	block = le.AppendUint32(block, 0)                          // the file is closed
	block = appendWords(block, 0, noAddress, w.end, noAddress) // its base, free space, end and driver
	const cachesGroup = 1
	block = appendWords(block, 0, root, cachesGroup, tree, names)
	w.writeAt(block, 0)
	return w.err
}

func (w *Writer) putDataset(t Type, cells []byte) (header uint64) {
	const version1Rank1, version3, contiguous = 0x0101, 3, 1
	data := uint64(noAddress)
	if len(cells) > 0 {
		data = w.put(cells)
	}
	rows := len(cells) / datatypes[t].size
	return w.put(objectHeader(
		message(dataspaceMessage, appendWords(nil, version1Rank1, uint64(rows))),
		message(datatypeMessage, []byte(datatypes[t].description)),
		message(layoutMessage, appendWords([]byte{version3, contiguous}, data, uint64(len(cells)))),
	))
}

// putListing writes the local heap, symbol node and tree node of a group.
func (w *Writer) putListing(datasets []dataset, leafK int) (tree, heap uint64) {
	const entrySize, noFreeList = 40, 1
	// Readers search the entries by halves.
	slices.SortFunc(datasets, func(a, b dataset) int { return strings.Compare(a.name, b.name) })
	names := make([]byte, 8)
	symbols := le.AppendUint16([]byte("SNOD\x01\x00"), uint16(len(datasets)))
	var lastName uint64
	for _, d := range datasets {
		lastName = uint64(len(names))
		names = pad(append(names, d.name+"\x00"...))
		symbols = appendWords(symbols, lastName, d.header, 0, 0, 0)
	}
	heap = w.put(appendWords([]byte("HEAP\x00\x00\x00\x00"), uint64(len(names)), noFreeList, w.put(names)))
	leaf := w.put(extend(symbols, 8+2*leafK*entrySize))

	node := le.AppendUint16([]byte("TREE\x00\x00"), 1)
	node = appendWords(node, noAddress, noAddress) // its siblings
	node = appendWords(node, 0, leaf, lastName)    // its one child, between two keys
	return w.put(extend(node, 32+2*innerK*16)), heap
}

// extend gives a node its full size, which is what readers read.
func extend(node []byte, size int) []byte { return append(node, make([]byte, size-len(node))...) }

func message(kind uint16, body []byte) []byte {
	body = pad(body)
	prefix := le.AppendUint16(nil, kind)
	prefix = le.AppendUint16(prefix, uint16(len(body)))
	return append(pad(prefix), body...)
}

func objectHeader(messages ...[]byte) []byte {
	const links = 1
	block := slices.Concat(messages...)
	header := le.AppendUint16([]byte{1, 0}, uint16(len(messages)))
	header = le.AppendUint32(header, links)
	header = le.AppendUint32(header, uint32(len(block)))
	return append(pad(header), block...)
}
