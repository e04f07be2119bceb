package tensorboard

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// A record is its length, that length's checksum, the payload, and the payload's checksum.
const (
	lengthSize = 8
	headerSize = lengthSize + 4
	footerSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func maskedSum(data []byte) uint32 {
	return bits.RotateLeft32(crc32.Checksum(data, castagnoli), -15) + 0xa282ead8
}

// shortSums are the checksums of the lengths that nearly all records have.
var shortSums = func() (sums [256]uint32) {
	for length := range sums {
		sums[length] = maskedSum(binary.LittleEndian.AppendUint64(nil, uint64(length)))
	}
	return sums
}()

// payloadLength returns the length in the header with which the data begins, if it is one.
func payloadLength(data []byte) (length uint64, ok bool) {
	if len(data) < headerSize {
		return 0, false
	}
	length = binary.LittleEndian.Uint64(data)
	sum := binary.LittleEndian.Uint32(data[lengthSize:])
	if length < uint64(len(shortSums)) {
		return length, sum == shortSums[length]
	}
	return length, length < 1<<40 && sum == maskedSum(data[:lengthSize])
}

type frameKind uint8

const (
	whole frameKind = iota
	// cut is a record that runs past the data.
	cut
	// garbage is bytes up to the next header.
	garbage
	// trailingGarbage has no header after it.
	trailingGarbage
)

// nextFrame says what the data begins with, and how long that is.
func nextFrame(data []byte) (kind frameKind, size int) {
	if length, ok := payloadLength(data); ok && headerSize+length+footerSize <= uint64(len(data)) {
		return whole, headerSize + int(length) + footerSize
	} else if ok || len(data) < headerSize {
		return cut, len(data)
	}
	for at := 1; at+headerSize <= len(data); at++ {
		if _, ok := payloadLength(data[at:]); ok {
			return garbage, at
		}
	}
	return trailingGarbage, len(data)
}

// payloadOf returns a whole record's payload, and whether its checksum holds.
func payloadOf(record []byte) (payload []byte, sound bool) {
	payload = record[headerSize : len(record)-footerSize]
	return payload, maskedSum(payload) == binary.LittleEndian.Uint32(record[len(record)-footerSize:])
}

// cutRecords implements tail.Framing's Cut.
func cutRecords(data []byte, atEnd bool) (length int, pending string) {
	for length < len(data) {
		kind, size := nextFrame(data[length:])
		switch {
		case kind == cut:
			return length, "the last record is not whole: it was cut, or is still being written"
		case kind == trailingGarbage && atEnd:
			return length, "the file ends in bytes that are no record"
		case kind == trailingGarbage: // its last bytes may begin a header
			return len(data) - (headerSize - 1), ""
		}
		length += size
	}
	return length, ""
}
