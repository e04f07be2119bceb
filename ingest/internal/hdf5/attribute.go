package hdf5

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"evoscope/model/jsontree"
)

// Attribute is a named scalar.
type Attribute struct {
	Name string
	// Value is a number, a boolean or a string.
	Value jsontree.Value
	// Unsupported, if set, says why there is no value.
	Unsupported error
}

var errAttributeCut = errors.New("an attribute is longer than its message")

// The classes of datatype.
const (
	integerClass  = 0
	floatClass    = 1
	enumClass     = 8
	variableClass = 9
)

func (f *File) attribute(body []byte) (Attribute, error) {
	const prefixSize, smallestPart = 8, 8
	if len(body) < prefixSize {
		return Attribute{}, errAttributeCut
	}
	if body[0] != 1 {
		return Attribute{}, unsupported("attributes of version %d", body[0])
	}
	var parts [3][]byte
	rest := body[prefixSize:]
	for i := range parts {
		size := padded(uint64(le.Uint16(body[2+2*i:])))
		if size < smallestPart || size > uint64(len(rest)) {
			return Attribute{}, errAttributeCut
		}
		parts[i] = rest[:size]
		rest = rest[size:]
	}
	name, _, _ := bytes.Cut(parts[0], []byte{0})
	datatype := parts[1]
	rank := parts[2][1]
	attribute := Attribute{Name: string(name)}
	if rank != 0 {
		attribute.Unsupported = unsupported("an array")
		return attribute, nil
	}
	size := uint64(le.Uint32(datatype[4:]))
	if size > uint64(len(rest)) {
		return attribute, errAttributeCut
	}
	var err error
	attribute.Value, err = f.scalar(datatype, rest[:size])
	if _, unknownType := errors.AsType[UnsupportedError](err); unknownType {
		attribute.Unsupported = err
		return attribute, nil
	}
	return attribute, err
}

func (f *File) scalar(datatype, data []byte) (jsontree.Value, error) {
	const bigEndian, signed, stringSequence = 0x01, 0x08, 1
	class := datatype[0] & 0x0f
	bits := datatype[1]
	switch {
	case class <= floatClass && bits&bigEndian != 0:
		return jsontree.Value{}, unsupported("a big-endian number")
	case class == integerClass && bits&signed != 0 && len(data) == 8:
		return integer(int64(le.Uint64(data))), nil
	case class == integerClass && bits&signed != 0 && len(data) == 4: // NumPy's default on Windows, before version 2
		return integer(int64(int32(le.Uint32(data)))), nil
	case class == floatClass && len(data) == 8:
		return jsontree.Float(math.Float64frombits(le.Uint64(data))), nil
	case class == floatClass && len(data) == 4:
		return jsontree.Float(float64(math.Float32frombits(le.Uint32(data)))), nil
	case class == enumClass && len(data) == 1 && bytes.Contains(datatype, []byte("FALSE")):
		return jsontree.Value{Kind: jsontree.Bool, Text: strconv.FormatBool(data[0] != 0)}, nil
	case class == variableClass && bits&0x0f == stringSequence && len(data) == 16:
		text, err := f.text(data)
		return jsontree.Value{Kind: jsontree.String, Text: text}, err
	}
	return jsontree.Value{}, unsupported("a type of class %d and %d bytes", class, len(data))
}

func integer(n int64) jsontree.Value {
	return jsontree.Value{Kind: jsontree.Number, Text: strconv.FormatInt(n, 10)}
}

// text follows a reference into a global heap.
func (f *File) text(reference []byte) (string, error) {
	length := uint64(le.Uint32(reference))
	if length == 0 {
		return "", nil
	}
	at := Address(le.Uint64(reference[4:]))
	heap, err := f.globalHeap(at)
	if err != nil {
		return "", err
	}
	object := heap[le.Uint32(reference[12:])]
	if object.size < length {
		return "", fmt.Errorf("the global heap at byte %d lacks a string that is referred to", at)
	}
	data, err := f.read(extent{object.at, length}, "a string")
	return string(data), err
}

// globalHeap returns where each object of a heap is, by its index. Many strings share a heap, so it is walked once.
func (f *File) globalHeap(at Address) (map[uint32]extent, error) {
	const what, prefixSize = "a global heap", 16
	if objects, known := f.heaps[at]; known {
		return objects, nil
	}
	prefix, err := f.read(extent{at, prefixSize}, what)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(prefix, []byte("GCOL\x01")) {
		return nil, notThere(what, at)
	}
	size := le.Uint64(prefix[8:])
	if size > f.size {
		return nil, fmt.Errorf("%s at byte %d is larger than the file", what, at)
	}
	objects := map[uint32]extent{}
	for offset := uint64(prefixSize); offset+prefixSize <= size; {
		prefix, err = f.read(extent{at + Address(offset), prefixSize}, what)
		if err != nil {
			return nil, err
		}
		index := le.Uint16(prefix)
		if index == 0 { // the free space
			break
		}
		offset += prefixSize
		object := extent{at + Address(offset), le.Uint64(prefix[8:])}
		if object.size > size-offset {
			return nil, fmt.Errorf("%s at byte %d has an object that does not fit in it", what, at)
		}
		objects[uint32(index)] = object
		offset += padded(object.size)
	}
	f.heaps[at] = objects
	return objects, nil
}
