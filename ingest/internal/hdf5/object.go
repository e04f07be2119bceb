package hdf5

import (
	"bytes"
	"fmt"
)

// Object is a group, or anything else that has a header.
type Object struct {
	Attributes []Attribute

	isGroup     bool
	tree, names Address
}

// The types of message.
const (
	linkInfoMessage      = 0x02
	attributeMessage     = 0x0c
	continuationMessage  = 0x10
	groupMessage         = 0x11
	attributeInfoMessage = 0x15
)

// Object reads the header at an address.
func (f *File) Object(at Address) (Object, error) {
	const what, prefixSize = "an object header", 16
	var object Object
	prefix, err := f.readOnce(extent{at, prefixSize}, what)
	switch {
	case err != nil:
		return object, err
	case bytes.HasPrefix(prefix, []byte("OHDR")):
		return object, unsupported("object headers of version 2 (OHDR)")
	case prefix[0] != 1:
		return object, notThere(what, at)
	}
	blocks := []extent{{at + prefixSize, uint64(le.Uint32(prefix[8:]))}}
	for i := 0; i < len(blocks); i++ {
		more, err := f.readMessages(blocks[i], &object)
		if err != nil {
			return object, err
		}
		blocks = append(blocks, more...)
	}
	return object, nil
}

// readMessages adds a block of a header to an object, and returns the blocks that continue it.
func (f *File) readMessages(block extent, object *Object) (more []extent, err error) {
	const what, prefixSize = "a block of messages", 8
	data, err := f.readOnce(block, what)
	if err != nil {
		return nil, err
	}
	for len(data) >= prefixSize {
		kind := le.Uint16(data)
		end := prefixSize + int(le.Uint16(data[2:]))
		holdsAddresses := kind == continuationMessage || kind == groupMessage
		if end > len(data) || holdsAddresses && end < prefixSize+16 {
			return nil, fmt.Errorf("%s at byte %d has one of an impossible size", what, block.at)
		}
		body := data[prefixSize:end]
		data = data[end:]
		switch kind {
		case continuationMessage:
			more = append(more, extent{Address(le.Uint64(body)), le.Uint64(body[8:])})
		case groupMessage:
			object.isGroup = true
			object.tree = Address(le.Uint64(body))
			object.names = Address(le.Uint64(body[8:]))
		case attributeMessage:
			attribute, err := f.attribute(body)
			if err != nil {
				return nil, err
			}
			object.Attributes = append(object.Attributes, attribute)
		case linkInfoMessage:
			return nil, unsupported("groups that keep their links in messages")
		case attributeInfoMessage:
			return nil, unsupported("dense or ordered attributes")
		}
	}
	return more, nil
}
