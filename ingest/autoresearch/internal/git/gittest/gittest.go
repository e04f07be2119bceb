// Package gittest writes git's objects for tests, which need no git installed.
package gittest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// Files are the contents of a commit, by path.
type Files map[string]string

// Repository is one that is being written.
type Repository struct {
	Dir string
	// Head is the parent of the next commit, and Time is the time of the last.
	Head string
	Time int64

	t     testing.TB
	loose []object
	known map[plumbing.Hash]bool
	// deferred is true if objects reach the disk only in a pack.
	deferred bool
	packer   *zlib.Writer
}

type object struct {
	hash plumbing.Hash
	kind plumbing.ObjectType
	data []byte
}

// New begins a repository in a temporary folder.
func New(t testing.TB) *Repository {
	r := &Repository{Dir: t.TempDir(), Time: 1_800_000_000, t: t, known: map[plumbing.Hash]bool{}}
	r.packer, _ = zlib.NewWriterLevel(nil, zlib.NoCompression) // at any other level, each object takes a millisecond
	r.Write(".git/objects/info/packs", "")
	return r
}

// OnlyPacked makes a large repository quick to write: nothing can be read until Pack.
func (r *Repository) OnlyPacked() { r.deferred = true }

func (r *Repository) must(err error) {
	if err != nil {
		r.t.Fatal(err)
	}
}

// Write writes a file in the working folder, and returns its path.
func (r *Repository) Write(name, text string) string {
	path := filepath.Join(r.Dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(text), 0o644))
	return path
}

func (r *Repository) compressed(data []byte) []byte {
	var out bytes.Buffer
	r.packer.Reset(&out)
	_, _ = r.packer.Write(data) // a buffer cannot fail
	r.must(r.packer.Close())
	return out.Bytes()
}

func loosePath(hash string) string { return filepath.Join(".git", "objects", hash[:2], hash[2:]) }

func (r *Repository) store(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	hash := plumbing.ComputeHash(kind, data)
	if r.known[hash] {
		return hash
	}
	r.known[hash] = true
	r.loose = append(r.loose, object{hash, kind, data})
	if !r.deferred {
		r.Write(loosePath(hash.String()), string(r.compressed(fmt.Appendf(nil, "%s %d\x00%s", kind, len(data), data))))
	}
	return hash
}

func (r *Repository) tree(files Files) plumbing.Hash {
	var data []byte
	folders := map[string]Files{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		folder, rest, isNested := strings.Cut(path, "/")
		if !isNested {
			hash := r.store(plumbing.BlobObject, []byte(files[path]))
			data = fmt.Appendf(data, "100644 %s\x00%s", path, hash[:])
			continue
		}
		if folders[folder] == nil {
			folders[folder] = Files{}
		}
		folders[folder][rest] = files[path]
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		hash := r.tree(folders[name])
		data = fmt.Appendf(data, "40000 %s\x00%s", name, hash[:])
	}
	return r.store(plumbing.TreeObject, data)
}

// Commit commits some files five minutes after the last, and returns the start of its hash.
func (r *Repository) Commit(files Files) string {
	r.Time += 300
	text := "tree " + r.tree(files).String() + "\n"
	if r.Head != "" {
		text += "parent " + r.Head + "\n"
	}
	text += fmt.Sprintf("author agent <agent@example.invalid> %d +0100\n\ntree of a message\n", r.Time)
	r.Head = r.store(plumbing.CommitObject, []byte(text)).String()
	return r.Head[:10]
}

// Pack moves the loose objects into a pack. Most are a delta on the last of their kind, by offset and by hash in turn.
func (r *Repository) Pack() {
	const longestChain = 50
	pack := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(r.loose)))
	var index idxfile.Writer
	last, offsets := map[plumbing.ObjectType]object{}, map[plumbing.Hash]int{}
	counts := map[plumbing.ObjectType]int{}
	for _, o := range r.loose {
		i := counts[o.kind]
		counts[o.kind]++
		offsets[o.hash] = len(pack)
		index.Add(o.hash, uint64(len(pack)), 0)
		kind, data, reference := o.kind, o.data, []byte(nil)
		if base, found := last[o.kind]; found && i%longestChain != 0 && len(base.data) > 0 {
			kind, data, reference = plumbing.REFDeltaObject, packfile.DiffDelta(base.data, o.data), base.hash[:]
			if distance := len(pack) - offsets[base.hash]; i%2 == 0 {
				kind, reference = plumbing.OFSDeltaObject, encodeDistance(distance)
			}
		}
		pack = append(appendHeader(pack, kind, len(data)), reference...)
		pack = append(pack, r.compressed(data)...)
		last[o.kind] = o
		if !r.deferred {
			r.must(os.Remove(filepath.Join(r.Dir, loosePath(o.hash.String()))))
		}
	}
	r.must(index.OnFooter(r.loose[0].hash))
	memory, err := index.Index()
	r.must(err)
	var encoded bytes.Buffer
	_, err = idxfile.NewEncoder(&encoded).Encode(memory)
	r.must(err)
	name := ".git/objects/pack/pack-" + r.loose[0].hash.String()
	r.Write(name+".pack", string(pack))
	r.Write(name+".idx", encoded.String())
	r.loose = nil
}

func appendHeader(pack []byte, kind plumbing.ObjectType, size int) []byte {
	first := byte(kind)<<4 | byte(size&0xf)
	if size >>= 4; size == 0 {
		return append(pack, first)
	}
	return binary.AppendUvarint(append(pack, first|0x80), uint64(size))
}

func encodeDistance(distance int) []byte {
	encoded := []byte{byte(distance & 0x7f)}
	for distance >>= 7; distance > 0; distance >>= 7 {
		distance--
		encoded = slices.Insert(encoded, 0, byte(distance&0x7f)|0x80)
	}
	return encoded
}
