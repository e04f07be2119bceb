package tensorboard

import (
	"errors"
	"math"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

var (
	errChecksum = errors.New("this record has a bad checksum, and was left out")
	errGarbage  = errors.New("this record's length is damaged; reading goes on from the next whole record")
)

// lightningsPlaceholder is written as -1 before training, so that TensorBoard has a column for it.
const lightningsPlaceholder = "hp_metric"

// longestWrite bounds the records that are loaded together when a step is looked at.
const longestWrite = 1 << 20

// block is the parsed records of one stretch of a file. Lines count its records from 0.
type block struct {
	chunk    *curves.Chunk
	settings []jsontree.Value
	problems []problem
	records  int

	naming    naming
	apart     bool // no records are joined
	keys      map[string]int32
	tags      []string // by key
	lastKey   int32
	lastWrite []int // for each key, one more than the index of the last write that has it
	open      bool  // the next record may join the last write
}

type problem struct {
	line int
	err  error
}

// parseBlock joins neighbouring records of one step into one write, since there is a record for every number.
// They are kept apart if their tags' steps may yet be changed.
func parseBlock(data []byte, offset int64, names naming, apart bool) *block {
	b := &block{chunk: curves.NewChunk(), naming: names, apart: apart, keys: map[string]int32{}}
	var e event
	for at := 0; at < len(data); b.records++ {
		kind, size := nextFrame(data[at:])
		err := errGarbage
		if kind == whole {
			err = decodeRecord(&e, data[at:at+size])
		}
		if err != nil {
			b.problems = append(b.problems, problem{b.records, err})
			b.open = false
		} else {
			b.add(&e, offset+int64(at), size)
		}
		at += size
	}
	for i := range b.chunk.Writes {
		span := &b.chunk.Writes[i].Span
		span.Sum = tail.Checksum(data[span.Offset-offset:][:span.Length])
	}
	return b
}

func decodeRecord(e *event, record []byte) error {
	payload, sound := payloadOf(record)
	if !sound {
		return errChecksum
	}
	if err := e.decode(payload); err != nil {
		return err
	}
	if math.Abs(float64(e.step)) >= training.MaxStep {
		return training.ErrBadStep
	}
	return nil
}

func (b *block) add(e *event, offset int64, size int) {
	c := b.chunk
	first := len(c.Cells)
	for i := range e.values {
		b.addValue(&e.values[i], e.step)
	}
	cells := c.Cells[first:]
	step := float64(e.step)
	if len(cells) == 0 {
		if e.purges && b.naming == (naming{}) { // a part of a run does not speak for the others
			c.Writes = append(c.Writes, curves.Write{Step: step, Span: curves.Span{Offset: offset}, CellsEnd: int32(first), Purges: true})
		}
		b.open = false
		return
	}
	if !b.canJoin(step, cells, size) {
		c.Writes = append(c.Writes, curves.Write{Step: step, Time: e.wallTime, Span: curves.Span{Offset: offset, Line: int32(b.records)}})
	}
	w := &c.Writes[len(c.Writes)-1]
	w.Span.Length += int32(size)
	w.CellsEnd = int32(len(c.Cells))
	for _, cell := range cells {
		b.lastWrite[cell.Key] = len(c.Writes)
	}
	b.open = !b.apart
}

func (b *block) canJoin(step float64, cells []curves.Cell, size int) bool {
	if !b.open {
		return false
	}
	writes := b.chunk.Writes
	for _, cell := range cells {
		if b.lastWrite[cell.Key] == len(writes) {
			return false
		}
	}
	last := &writes[len(writes)-1]
	return last.Step == step && int(last.Span.Length)+size <= longestWrite
}

func (b *block) addValue(v *value, step int64) {
	var cell curves.Cell
	switch kind, number := v.classify(); kind {
	case scalarValue:
		cell.Value = number
		if number == -1 && step == 0 && string(v.tag) == lightningsPlaceholder {
			cell.Kind = curves.Placeholder
		}
	case histogramValue:
		cell.Kind = curves.Array
	case textValue:
		cell.Kind = curves.Text
		b.addSettings(v.settingsInText())
	case settingsValue:
		b.addSettings(v.hparams())
		return
	default:
		return
	}
	cell.Key = b.keyOf(v.tag)
	b.chunk.Cells = append(b.chunk.Cells, cell)
}

// keyOf first tries the key after the last one, since tags come round in the same order.
func (b *block) keyOf(tag []byte) int32 {
	b.lastKey++
	if int(b.lastKey) < len(b.tags) && b.tags[b.lastKey] == string(tag) {
		return b.lastKey
	}
	key, known := b.keys[string(tag)]
	if !known {
		name := string(tag)
		key = int32(len(b.tags))
		b.keys[name] = key
		b.tags = append(b.tags, name)
		b.chunk.Keys = append(b.chunk.Keys, curves.Key{Parent: -1, Name: b.naming.of(name)})
		b.lastWrite = append(b.lastWrite, 0)
	}
	b.lastKey = key
	return key
}

func (b *block) addSettings(settings jsontree.Value) {
	if len(settings.Items) > 0 {
		b.settings = append(b.settings, settings)
	}
}
