package hdf5

import (
	"bytes"
	"cmp"
	"fmt"
)

// Member is an object in a group.
type Member struct {
	Name   string
	Header Address
}

// Members lists a group, in byte order of the names. With an error, it returns those that it could reach.
func (f *File) Members(group Object) ([]Member, error) {
	if !group.isGroup {
		return nil, unsupported("a dataset where a group was expected")
	}
	names, err := f.localHeap(group.names)
	if err != nil {
		return nil, err
	}
	l := listing{file: f, names: names}
	const anyLevel = 256
	err = l.treeNode(group.tree, anyLevel)
	return l.members, err
}

func (f *File) localHeap(at Address) ([]byte, error) {
	const what, prefixSize = "a local heap", 32
	prefix, err := f.readOnce(extent{at, prefixSize}, what)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(prefix, []byte("HEAP\x00")) {
		return nil, notThere(what, at)
	}
	return f.read(extent{Address(le.Uint64(prefix[24:])), le.Uint64(prefix[8:])}, what)
}

// listing gathers the members of one group.
type listing struct {
	file    *File
	names   []byte
	members []Member
}

// treeNode walks a node, whose level must be below its parent's. It goes on past a damaged child.
func (l *listing) treeNode(at Address, parentLevel int) error {
	const what, prefixSize, entrySize = "a tree node", 24, 16
	prefix, err := l.file.readOnce(extent{at, prefixSize}, what)
	if err != nil {
		return err
	}
	level := int(prefix[5])
	if !bytes.HasPrefix(prefix, []byte("TREE\x00")) || level >= parentLevel {
		return notThere(what, at)
	}
	entries, err := l.file.read(extent{at + prefixSize, entrySize * uint64(le.Uint16(prefix[6:]))}, what)
	for ; len(entries) > 0; entries = entries[entrySize:] {
		child := Address(le.Uint64(entries[8:]))
		if level == 0 {
			err = cmp.Or(err, l.symbolNode(child))
		} else {
			err = cmp.Or(err, l.treeNode(child, level))
		}
	}
	return err
}

func (l *listing) symbolNode(at Address) error {
	const what, prefixSize, entrySize = "a symbol node", 8, 40
	prefix, err := l.file.readOnce(extent{at, prefixSize}, what)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(prefix, []byte("SNOD\x01")) {
		return notThere(what, at)
	}
	entries, err := l.file.read(extent{at + prefixSize, entrySize * uint64(le.Uint16(prefix[6:]))}, what)
	for ; len(entries) > 0; entries = entries[entrySize:] {
		name, found := l.name(le.Uint64(entries))
		if !found {
			return fmt.Errorf("%s at byte %d has a name that is not in its heap", what, at)
		}
		l.members = append(l.members, Member{name, Address(le.Uint64(entries[8:]))})
	}
	return err
}

func (l *listing) name(offset uint64) (string, bool) {
	const longest = 1024
	if offset >= uint64(len(l.names)) {
		return "", false
	}
	rest := l.names[offset:]
	name, _, ended := bytes.Cut(rest[:min(len(rest), longest)], []byte{0})
	return string(name), ended
}
