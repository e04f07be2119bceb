package wandb

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// A log is a file header and then chunks, none of which crosses the end of a block. A chunk is a
// checksum, a length, a type and a payload. One chunk is a record, or several in a row are.
const (
	magic       = ":W&B"
	fileHeader  = 7
	blockSize   = 32 << 10
	chunkHeader = 7
)

// The types of chunk.
const (
	onlyPart = 1 + iota
	firstPart
	middlePart
	lastPart
)

// finding is what a scanner came to.
type finding uint8

const (
	wholeRecord finding = iota
	// badBlock is the rest of a block, from a chunk that is not sound.
	badBlock
	// blankBlock is the same where it holds only zeros, which a network file system may yet fill in.
	blankBlock
	// badEnd is a chunk that is not sound, in a last block that is not full.
	badEnd
	// noMore is the end of the data, which in a live file usually falls inside a record.
	noMore
)

// scanner finds the records in data that begins between two of them.
type scanner struct {
	data   []byte
	offset int64 // of the data, in the file
	at     int

	// start is where the last finding began. A record's payload may share the data.
	start   int
	payload []byte
}

func (s *scanner) next() finding {
	if s.offset == 0 && s.at == 0 {
		s.at = fileHeader // each chunk's checksum says more than the header could
	}
	joining := false
	for {
		left := blockSize - int((s.offset+int64(s.at))%blockSize)
		if left < chunkHeader {
			s.at += left
			continue
		}
		from := s.at
		kind, part, found := s.chunk(left)
		switch {
		case found != wholeRecord:
			s.start = from
			return found
		case kind <= firstPart && joining: // the record before it has no end
			s.at = from
			return badBlock
		case kind == onlyPart:
			s.start, s.payload = from, part
			return wholeRecord
		case kind == firstPart:
			s.start, s.payload = from, bytes.Clone(part)
			joining = true
		case !joining: // its record began in a bad block
		case kind == middlePart:
			s.payload = append(s.payload, part...)
		default:
			s.payload = append(s.payload, part...)
			return wholeRecord
		}
	}
}

// chunk steps over one chunk, or over what is left of its block if it is not sound.
func (s *scanner) chunk(left int) (kind byte, part []byte, found finding) {
	if s.at+chunkHeader > len(s.data) {
		return 0, nil, noMore
	}
	rest := s.data[s.at:min(s.at+left, len(s.data))]
	size := chunkHeader + int(binary.LittleEndian.Uint16(rest[4:]))
	kind = rest[6]
	plausible := size <= left && kind >= onlyPart && kind <= lastPart
	if plausible && size > len(rest) {
		return 0, nil, noMore
	}
	if plausible && crc32.ChecksumIEEE(rest[6:size]) == binary.LittleEndian.Uint32(rest) {
		s.at += size
		return kind, rest[chunkHeader:size], wholeRecord
	}
	if len(rest) < left {
		return 0, nil, badEnd
	}
	s.at += left
	if len(bytes.TrimLeft(rest, "\x00")) == 0 {
		return 0, nil, blankBlock
	}
	return 0, nil, badBlock
}

// cutRecords implements tail.Framing's Cut.
func cutRecords(data []byte, offset int64, atEnd bool) (length int, pending string) {
	s := scanner{data: data, offset: offset}
	for {
		switch found := s.next(); {
		case found == blankBlock && atEnd:
			pending = "the file ends in NUL bytes, which may yet be filled in"
		case found == noMore:
			return length, pending
		case found == badEnd && offset == 0 && bytes.HasPrefix(data, []byte("version https://git-lfs")):
			return 0, "this is a Git LFS pointer, and not the log itself"
		case found == badEnd && offset == 0 && length == 0 && !bytes.HasPrefix(data, []byte(magic)):
			return 0, "this is not a W&B log"
		case found == badEnd:
			return length, "the last block is damaged, and the rest of it was left out"
		default:
			length, pending = s.at, ""
		}
	}
}
