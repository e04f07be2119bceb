package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// pack is a file of many objects. It never changes, but git may replace it with another.
type pack struct {
	path string
	// index is nil if it cannot be read.
	index *idxfile.MemoryIndex
}

// listPacks reports whether there are new ones.
func (r *Repository) listPacks() (anyNew bool) {
	var packs []*pack
	for _, store := range r.stores {
		folder := filepath.Join(store, "pack")
		entries, _ := os.ReadDir(folder) // a young repository has none
		for _, entry := range entries {
			name, isIndex := strings.CutSuffix(filepath.Join(folder, entry.Name()), ".idx")
			if !isIndex {
				continue
			}
			if known := slices.IndexFunc(r.packs, func(p *pack) bool { return p.path == name+".pack" }); known >= 0 {
				packs = append(packs, r.packs[known])
			} else {
				packs = append(packs, &pack{name + ".pack", readIndex(name + ".idx")})
				anyNew = true
			}
		}
	}
	r.packs = packs
	return anyNew
}

func readIndex(path string) *idxfile.MemoryIndex {
	file, err := openRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	index := idxfile.NewMemoryIndex()
	if idxfile.NewDecoder(file).Decode(index) != nil {
		return nil
	}
	return index
}

// startingWith searches the names, which the index has in order, in a bucket for each first byte.
func (p *pack) startingWith(prefix string) (found []Hash) {
	const size = len(Hash{})
	lowest := plumbing.NewHash(prefix + strings.Repeat("0", 2*size-len(prefix)))
	if p.index == nil || p.index.FanoutMapping[lowest[0]] < 0 {
		return nil
	}
	names := p.index.Names[p.index.FanoutMapping[lowest[0]]]
	first := sort.Search(len(names)/size, func(i int) bool { return bytes.Compare(names[i*size:(i+1)*size], lowest[:]) >= 0 })
	for name := range slices.Chunk(names[first*size:], size) {
		if !strings.HasPrefix(Hash(name).String(), prefix) {
			break
		}
		found = append(found, Hash(name))
	}
	return found
}

func (p *pack) read(hash Hash, cache *objectCache) (object, error) {
	if p.index == nil {
		return object{}, ErrMissing
	}
	offset, err := p.index.FindOffset(hash)
	if err != nil {
		return object{}, ErrMissing
	}
	if o, found := cache.objects[place{p.path, offset}]; found {
		return o, nil
	}
	file, err := openRegular(p.path)
	if errors.Is(err, os.ErrNotExist) {
		return object{}, ErrMissing
	}
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	return unpacker{p, packfile.NewScanner(file), cache}.at(offset, 0)
}

// unpacker follows deltas itself. The library's own way first builds a map of every object in the pack, and sets no limits.
type unpacker struct {
	*pack
	scanner *packfile.Scanner
	cache   *objectCache
}

func (u unpacker) at(offset int64, depth int) (object, error) {
	const deepest = 4095 // git's own limit
	if o, found := u.cache.objects[place{u.path, offset}]; found {
		return o, nil
	}
	header, err := u.scanner.SeekObjectHeader(offset)
	switch {
	case err != nil || header.Length < 0 || depth > deepest:
		return object{}, errDamaged
	case header.Length > LargestObject:
		return object{}, ErrTooLarge
	}
	o := object{header.Type, make([]byte, header.Length)}
	content, err := u.scanner.ReadObject()
	if err != nil {
		return object{}, errDamaged
	}
	_, err = io.ReadFull(content, o.data)
	if errors.Join(err, content.Close()) != nil {
		return object{}, errDamaged
	}
	if header.Type.IsDelta() {
		if o, err = u.patched(header, o.data, depth); err != nil {
			return object{}, err
		}
	}
	u.cache.put(place{u.path, offset}, o)
	return o, nil
}

func (u unpacker) patched(header *packfile.ObjectHeader, delta []byte, depth int) (object, error) {
	// A delta opens with the sizes of its base and of its result.
	_, skipped := binary.Uvarint(delta)
	if size, _ := binary.Uvarint(delta[max(skipped, 0):]); size > LargestObject {
		return object{}, ErrTooLarge
	}
	offset := header.OffsetReference
	if header.Type == plumbing.REFDeltaObject {
		var err error
		if offset, err = u.index.FindOffset(header.Reference); err != nil {
			return object{}, errDamaged
		}
	}
	base, err := u.at(offset, depth+1)
	if err != nil {
		return object{}, err
	}
	data, err := packfile.PatchDelta(base.data, delta)
	if err != nil {
		return object{}, errDamaged
	}
	return object{base.kind, data}, nil
}
