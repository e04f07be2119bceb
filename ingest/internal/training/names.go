package training

import (
	"slices"
	"strings"
	"sync"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// naming is a way to rename the top keys of a record.
type naming struct {
	prefix string
	// only lists the keys to rename, each followed by a NUL. If it is "", all are.
	only string
	// splitKey is the field that gave the prefix.
	splitKey string
	// staged says that the prefix is a stage's, which counts its own epochs too.
	staged bool
}

func (n naming) rename(key string) string {
	if isEpoch(key) && !n.staged || n.only != "" && !strings.Contains("\x00"+n.only, "\x00"+key+"\x00") {
		return key
	}
	return n.prefix + key
}

// Names holds the namings of a log. A span's Part is one more than the index of its own. It is safe for concurrent use.
type Names struct {
	mu      sync.Mutex
	namings []naming
	parts   map[naming]int32
}

func (n *Names) partOf(way naming) int32 {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.parts == nil {
		n.parts = map[naming]int32{}
	}
	if n.parts[way] == 0 {
		n.namings = append(n.namings, way)
		n.parts[way] = int32(len(n.namings))
	}
	return n.parts[way]
}

// Rename gives a record that was read back the names that its curves have.
func (n *Names) Rename(record jsontree.Value, span curves.Span) jsontree.Value {
	if n == nil || span.Part == 0 {
		return record
	}
	n.mu.Lock()
	way := n.namings[span.Part-1]
	n.mu.Unlock()
	if way.splitKey != "" {
		record.Items = slices.DeleteFunc(record.Items, func(v jsontree.Value) bool { return v.Key == way.splitKey })
	}
	for i := range record.Items {
		record.Items[i].Key = way.rename(record.Items[i].Key)
	}
	return record
}

// renamer adds renamed keys to one chunk.
type renamer struct {
	chunk *curves.Chunk
	names *Names
	made  map[[2]int32]int32 // by part and key
}

func (r *renamer) apply(to row, way naming) {
	if r.made == nil {
		r.made = map[[2]int32]int32{}
	}
	to.Span.Part = r.names.partOf(way)
	for i, cell := range to.cells {
		to.cells[i].Key = r.key(cell.Key, to.Span.Part, way)
	}
}

func (r *renamer) key(index, part int32, way naming) int32 {
	if made, ok := r.made[[2]int32{part, index}]; ok {
		return made
	}
	key := r.chunk.Keys[index]
	if key.Parent < 0 {
		key.Name = way.rename(key.Name)
	} else {
		key.Parent = r.key(key.Parent, part, way)
	}
	r.chunk.Keys = append(r.chunk.Keys, key)
	made := int32(len(r.chunk.Keys) - 1)
	r.made[[2]int32{part, index}] = made
	return made
}
