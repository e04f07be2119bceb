// Package eventfile writes TensorBoard's records, for simulated runs and tests.
package eventfile

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func appendSum(out, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(out, bits.RotateLeft32(crc32.Checksum(data, castagnoli), -15)+0xa282ead8)
}

// Record frames a payload.
func Record(payload []byte) []byte {
	record := binary.LittleEndian.AppendUint64(nil, uint64(len(payload)))
	record = appendSum(record, record)
	return appendSum(append(record, payload...), payload)
}

// Field encodes a field of bytes, or a message made of other fields.
func Field(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

// Integer encodes a varint field.
func Integer(number protowire.Number, value int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), uint64(value))
}

// Double encodes a field of a float64.
func Double(number protowire.Number, value float64) []byte {
	return protowire.AppendFixed64(protowire.AppendTag(nil, number, protowire.Fixed64Type), math.Float64bits(value))
}

// Opening returns the record with which a writer begins a file.
func Opening(wallTime float64) []byte {
	return Record(slices.Concat(Double(1, wallTime), Field(3, []byte("brain.Event:2"))))
}

// Value returns the record of one value, which is made of a tag and other fields.
func Value(wallTime float64, step int64, tag string, fields ...[]byte) []byte {
	value := Field(1, Field(1, []byte(tag)), slices.Concat(fields...))
	return Record(slices.Concat(Double(1, wallTime), Integer(2, step), Field(5, value)))
}

// Scalar returns the record of one number, as PyTorch writes it.
func Scalar(wallTime float64, step int64, tag string, number float32) []byte {
	return Value(wallTime, step, tag, protowire.AppendFixed32(protowire.AppendTag(nil, 2, protowire.Fixed32Type), math.Float32bits(number)))
}
