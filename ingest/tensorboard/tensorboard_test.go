package tensorboard

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"evoscope/ingest/internal/eventfile"
)

func TestScalarsOfEveryType(t *testing.T) {
	raw := func(bits uint64, size int) []byte {
		return eventfile.Field(4, binary.LittleEndian.AppendUint64(nil, bits)[:size])
	}
	for _, c := range []struct {
		kind    dataType
		content []byte
		want    float64
	}{
		{float32Type, raw(uint64(math.Float32bits(0.5)), 4), 0.5},
		{float64Type, eventfile.Double(6, 0.1), 0.1},
		{float64Type, eventfile.Field(6, binary.LittleEndian.AppendUint64(nil, math.Float64bits(0.1))), 0.1},
		{float16Type, eventfile.Integer(13, 0xc200), -3},
		{bfloat16Type, raw(0x4040, 2), 3},
		{int8Type, raw(0xff, 1), -1},
		{int32Type, eventfile.Integer(7, -7), -7},
		{uint32Type, raw(0xffffffff, 4), 1<<32 - 1},
		{boolType, eventfile.Field(11, []byte{1}), 1},
	} {
		var e event
		if err := decodeRecord(&e, eventfile.Value(1, -1, "x", eventfile.Field(8, eventfile.Integer(1, int64(c.kind)), c.content))); err != nil {
			t.Fatal(err)
		}
		if kind, got := e.values[0].classify(); kind != scalarValue || got != c.want || e.step != -1 {
			t.Errorf("type %d: got %v of kind %d at step %d, want %v", c.kind, got, kind, e.step, c.want)
		}
	}
}

// FuzzFraming puts any bytes between two records, and finds the second whichever way the file is cut into reads.
func FuzzFraming(f *testing.F) {
	first, last := eventfile.Scalar(1, 1, "first", 1), eventfile.Scalar(2, 2, "last", 2)
	f.Add([]byte{}, 5)
	f.Add(make([]byte, 40), 50)
	f.Add(first[headerSize:], 60)
	f.Add(eventfile.Value(1, 1, "args", eventfile.Field(8, eventfile.Integer(1, 7), eventfile.Field(8, []byte("a: 1")))), 0)
	f.Fuzz(func(t *testing.T, between []byte, split int) {
		// The same bytes as a payload, and as a value, reach the decoders behind the checksum.
		for _, record := range [][]byte{eventfile.Record(between), eventfile.Value(1, 1, "config", between)} {
			parseBlock(record, 0, naming{}, false)
			decodeWrite(record, naming{})
		}
		data := slices.Concat(first, between, last)
		for at := len(first); at < len(data)-len(last); at++ {
			if _, ok := payloadLength(data[at:]); ok {
				return // a true header may swallow what follows it
			}
		}
		length, _ := cutRecords(data[:min(max(split, 0), len(data))], false)
		rest, pending := cutRecords(data[length:], true)
		tags := append(parseBlock(data[:length], 0, naming{}, false).tags, parseBlock(data[length:][:rest], 0, naming{}, false).tags...)
		if !slices.Equal(tags, []string{"first", "last"}) || pending != "" {
			t.Errorf("found %q, with %q pending", tags, pending)
		}
	})
}
