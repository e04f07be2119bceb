package export

import (
	"cmp"

	"github.com/parquet-go/parquet-go"
)

func (e *parquetEncoder) add(leaf int, cell parquet.Value, at levels) {
	const mostHeld = 8 << 10
	size := 8
	if cell.Kind() == parquet.ByteArray {
		size += len(cell.ByteArray())
	}
	l := &e.leaves[leaf]
	l.values = append(l.values, cell.Level(at.repetition, at.definition, leaf))
	l.pageUsed += size
	e.batched += size
	if len(l.values) >= mostHeld {
		e.handOver(leaf)
	}
}

// handOver gives the library a leaf's values, which may end within a row.
func (e *parquetEncoder) handOver(leaf int) {
	l := &e.leaves[leaf]
	if len(l.values) > 0 {
		e.writeValues(leaf, l.values)
		clear(l.values)
		l.values = l.values[:0]
	}
}

func (e *parquetEncoder) writeValues(leaf int, values []parquet.Value) {
	_, err := e.writer.ColumnWriters()[leaf].WriteRowValues(values)
	e.err = cmp.Or(e.err, err)
}

// endFullPage may only be called between rows, since no row can span two pages.
func (e *parquetEncoder) endFullPage(leaf int) {
	if e.leaves[leaf].pageUsed >= e.pageSize {
		e.leaves[leaf].pageUsed = 0
		e.err = cmp.Or(e.err, e.writer.ColumnWriters()[leaf].Flush())
	}
}

// drain hands over the batch, which holds whole rows.
func (e *parquetEncoder) drain() {
	for leaf := range e.leaves {
		e.handOver(leaf)
		e.endFullPage(leaf)
	}
	e.grouped += e.batched
	e.batched = 0
}

// catchUp gives a column its nulls for the rows that passed it by. In one stretch
// they cost a small part of what they would row by row.
func (e *parquetEncoder) catchUp(f *parquetField) {
	const nullsInAByte = 32
	missed := e.rows - f.rows
	if missed == 0 {
		return
	}
	f.rows = e.rows
	e.batched += missed / nullsInAByte
	for leaf := f.first; leaf < f.end; leaf++ {
		e.handOver(leaf)
		for left := missed; left > 0; left -= len(e.nulls) {
			nulls := e.nulls[:min(left, len(e.nulls))]
			e.writeValues(leaf, nulls)
			e.leaves[leaf].pageUsed += bufferedNull * len(nulls)
			e.endFullPage(leaf)
		}
	}
}

// level gives every column all the rows, as the end of a row group needs.
func (e *parquetEncoder) level() {
	for i := range e.fields {
		e.catchUp(&e.fields[i])
	}
	e.drain()
}
