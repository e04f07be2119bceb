package curves

import "sync"

// CellKind says what a write put under a key.
type CellKind uint8

// The kinds of cell.
const (
	Number CellKind = iota // or null, as NaN
	Object
	Array // the cell's value is a hash of the content
	Text  // a string or boolean, likewise
	Clock // a string that gives a time; the value is in seconds
	// Placeholder is a number that a writer puts down before there is a real one.
	Placeholder
)

// Cell is one value of a write.
type Cell struct {
	Key   int32
	Kind  CellKind
	Value float64
}

// Key is a key of a Chunk. Parent is the index of the object that holds it, which
// comes earlier, or -1.
type Key struct {
	Parent int32
	Name   string
}

// Write is one record of a Chunk. Its cells end where the next one's begin.
type Write struct {
	Step float64
	Span Span
	// Time is when it was written, in epoch seconds, for formats that keep that apart from the metrics; or 0.
	Time     float64
	CellsEnd int32
	// Opens says that a launch is known to begin here, as it does in a new file or under a new header.
	Opens bool
	// Purges says that this is no record, but the writer's word that all from Step on is void.
	Purges bool
}

// Chunk is a run of records as a reader parsed them.
type Chunk struct {
	Keys   []Key
	Writes []Write
	Cells  []Cell
}

var chunks = sync.Pool{New: func() any { return new(Chunk) }}

// NewChunk returns an empty chunk. Add takes it back for reuse.
func NewChunk() *Chunk { return chunks.Get().(*Chunk) }

// Recycle gives back a chunk that is not added to a log.
func (c *Chunk) Recycle() {
	*c = Chunk{Keys: c.Keys[:0], Writes: c.Writes[:0], Cells: c.Cells[:0]}
	chunks.Put(c)
}

// Select returns a new chunk with the writes from one index up to another.
func (c *Chunk) Select(from, to int) *Chunk {
	part := NewChunk()
	for i := from; i < to; i++ {
		part.Copy(c, i)
	}
	return part
}

// Copy adds one write of another chunk. All that are copied into one chunk must come from the same.
func (c *Chunk) Copy(from *Chunk, index int) {
	if len(c.Writes) == 0 {
		c.Keys = append(c.Keys[:0], from.Keys...)
	}
	c.Cells = append(c.Cells, from.CellsOf(index)...)
	w := from.Writes[index]
	w.CellsEnd = int32(len(c.Cells))
	c.Writes = append(c.Writes, w)
}

// CellsOf returns the cells of the write at an index.
func (c *Chunk) CellsOf(index int) []Cell {
	if index == 0 {
		return c.Cells[:c.Writes[0].CellsEnd]
	}
	return c.Cells[c.Writes[index-1].CellsEnd:c.Writes[index].CellsEnd]
}
