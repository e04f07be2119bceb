package wandb

import (
	"cmp"
	"math"
	"slices"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/training"
	"evoscope/ingest/internal/wire"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// rows gathers the cells of a chunk.
type rows struct {
	chunk  *curves.Chunk
	top    map[string]int32 // the keys of the history
	nested map[curves.Key]int32
	// onKey is told of each top key of the history, once.
	onKey func(key string)
	// pointers are the last row's references to tables.
	pointers []jsontree.Value
}

func newRows(onKey func(string)) *rows {
	return &rows{chunk: curves.NewChunk(), top: map[string]int32{}, nested: map[curves.Key]int32{}, onKey: onKey}
}

// The fields of a history record.
const (
	historyItem = 1
	historyStep = 2
)

// addHistory adds the cells of a history record, and returns its step, NaN if it has none, and its time.
func (r *rows) addHistory(body []byte) (step, time float64) {
	step = math.NaN()
	var others [][]byte
	first := len(r.chunk.Cells)
	for m := (wire.Message{Rest: body}); m.Next(); {
		if m.Number == historyStep && math.IsNaN(step) {
			step = float64(int64(wire.Bits(m.Bytes, 1)))
		}
		if m.Number != historyItem {
			continue
		}
		key, value, nested := peekItem(m.Bytes)
		number, length := pyjson.LeadingNumber(value)
		isNumber := !nested && length > 0 && length == len(value)
		switch {
		case isNumber && !isInternal(key): // nearly every item
			r.chunk.Cells = append(r.chunk.Cells, curves.Cell{Key: r.historyKey(key), Value: number})
		case !isInternal(key):
			others = append(others, m.Bytes)
		case isNumber && string(key) == "_step":
			step = number
		case isNumber && string(key) == "_timestamp":
			time = number
		}
	}
	// A resume is judged by a row's first number, so that must not be left to chance.
	slices.SortFunc(r.chunk.Cells[first:], func(a, b curves.Cell) int { return cmp.Compare(r.chunk.Keys[a.Key].Name, r.chunk.Keys[b.Key].Name) })
	r.addRow(treeOf(others))
	return step, time
}

// addRow adds the cells of a row of the history that has been parsed.
func (r *rows) addRow(row jsontree.Value) {
	r.pointers = nil
	for _, member := range row.Items {
		r.addValue(r.historyKey([]byte(member.Key)), member)
	}
}

// addSummary adds the cells of values that are no part of the history.
func (r *rows) addSummary(values jsontree.Value) {
	r.pointers = nil
	r.addMembers(-1, values)
}

func (r *rows) historyKey(name []byte) int32 {
	key, known := r.top[string(name)]
	if !known {
		key = r.keyOf(curves.Key{Parent: -1, Name: string(name)})
		r.top[string(name)] = key
		r.onKey(string(name))
	}
	return key
}

func (r *rows) keyOf(key curves.Key) int32 {
	index, known := r.nested[key]
	if !known {
		index = int32(len(r.chunk.Keys))
		r.nested[key] = index
		r.chunk.Keys = append(r.chunk.Keys, key)
	}
	return index
}

func (r *rows) addMembers(parent int32, object jsontree.Value) {
	for _, member := range object.Items {
		r.addValue(r.keyOf(curves.Key{Parent: parent, Name: member.Key}), member)
	}
}

func (r *rows) addValue(key int32, v jsontree.Value) {
	cell := cellOf(v)
	cell.Key = key
	r.chunk.Cells = append(r.chunk.Cells, cell)
	if cell.Kind == curves.Object {
		r.addMembers(key, v)
	}
	if mediaType(v) == "table-file" {
		r.pointers = append(r.pointers, v)
	}
}

// cellOf leaves out what is inside media, so that a table's size is no curve.
func cellOf(v jsontree.Value) curves.Cell {
	if number, ok := numberOf(v); ok {
		return curves.Cell{Value: number}
	}
	kind := curves.Text
	switch media := mediaType(v); {
	case v.Kind == jsontree.Object && media == "":
		return curves.Cell{Kind: curves.Object}
	case v.Kind == jsontree.Array, media == "histogram":
		kind = curves.Array
	}
	return curves.Cell{Kind: kind, Value: training.Hash([]byte(v.String()))}
}

// numberOf also reads a number in quotes or alone in a list, and null, which is how W&B writes numpy's NaN.
func numberOf(v jsontree.Value) (float64, bool) {
	switch {
	case v.Kind == jsontree.Number:
		return v.Float(), true
	case v.Kind == jsontree.Null:
		return math.NaN(), true
	case v.Kind == jsontree.String:
		return pyjson.NumberIn([]byte(v.Text))
	case v.Kind == jsontree.Array && len(v.Items) == 1 && v.Items[0].Kind == jsontree.Number:
		return v.Items[0].Float(), true
	}
	return 0, false
}

// write ends a row.
func (r *rows) write(w curves.Write) {
	w.CellsEnd = int32(len(r.chunk.Cells))
	r.chunk.Writes = append(r.chunk.Writes, w)
}

// drop takes back the cells of a row that has not been ended.
func (r *rows) drop() { r.chunk.Cells = r.chunk.Cells[:r.ended()] }

// ended returns the number of cells in the rows that have been ended.
func (r *rows) ended() int {
	if n := len(r.chunk.Writes); n > 0 {
		return int(r.chunk.Writes[n-1].CellsEnd)
	}
	return 0
}

// names returns the chunk's keys, with their paths joined by a separator.
func (r *rows) names(separator string) []string {
	names := make([]string, len(r.chunk.Keys))
	for i, key := range r.chunk.Keys {
		names[i] = key.Name
		if key.Parent >= 0 {
			names[i] = names[key.Parent] + separator + key.Name
		}
	}
	return names
}
