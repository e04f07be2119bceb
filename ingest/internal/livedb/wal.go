package livedb

import (
	"bufio"
	"encoding/binary"
	"io"
	"maps"
	"math"
)

const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	// logMagic has its last bit set if the checksums read words as big-endian.
	logMagic = 0x377f0682
)

// logHeader is the start of a write-ahead log. It changes whenever the log begins again.
type logHeader [logHeaderSize]byte

// headerOf returns the zero header for a log that is absent or has barely begun.
func headerOf(log io.ReaderAt) logHeader {
	var h logHeader
	if _, err := log.ReadAt(h[:], 0); err != nil {
		return logHeader{}
	}
	return h
}

func (h *logHeader) magic() uint32   { return binary.BigEndian.Uint32(h[0:]) }
func (h *logHeader) pageSize() int64 { return int64(binary.BigEndian.Uint32(h[8:])) }
func (h *logHeader) bigEndian() bool { return h.magic()&1 == 1 }

// owns tells a frame of this log from one that is left over from before it began again.
func (h *logHeader) owns(frame []byte) bool { return string(frame[8:16]) == string(h[16:24]) }

func (h *logHeader) valid() bool {
	sum := checksum{}.over(h[:24], h.bigEndian())
	return h.magic()&^1 == logMagic && isPageSize(h.pageSize()) && sum == storedChecksum(h[24:])
}

func isPageSize(size int64) bool { return size >= 512 && size <= 65536 && size&(size-1) == 0 }

// checksum runs on from the header through every frame.
type checksum struct{ first, second uint32 }

func storedChecksum(data []byte) checksum {
	return checksum{binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])}
}

func (c checksum) over(data []byte, bigEndian bool) checksum {
	for ; len(data) >= 8; data = data[8:] {
		x, y := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		if bigEndian {
			x, y = binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])
		}
		c.first += x + c.second
		c.second += y + c.first
	}
	return c
}

// logIndex says where in a write-ahead log the latest committed copy of each page lies.
type logIndex struct {
	header logHeader
	// These are as of the last commit.
	overlay
	end int64
	sum checksum
	// damaged is true if commits lie beyond something that cannot be trusted.
	damaged bool
}

// update takes in the commits that are new. Those before them never change while the header stays.
func (x *logIndex) update(log io.ReaderAt, size int64) {
	header := headerOf(log)
	if header != x.header || size < x.end {
		*x = logIndex{header: header}
	}
	if !header.valid() {
		x.damaged = header != logHeader{}
		return
	}
	if x.pages == nil {
		x.pages = map[int64]int64{}
		x.pageSize = header.pageSize()
		x.end = logHeaderSize
		x.sum = storedChecksum(header[24:])
	}
	x.damaged = false
	if x.end < size && x.extend(log) {
		// A frame may have been read while it was written. Only one that stays wrong is damage.
		before := x.end
		x.damaged = x.extend(log) && x.end == before
	}
}

// extend reads frames up to the first bad one, and reports whether a commit follows that.
func (x *logIndex) extend(log io.ReaderAt) (commitLost bool) {
	frame := make([]byte, frameHeaderSize+x.header.pageSize())
	// At a poll there is mostly nothing new, and a buffer would be filled for nothing.
	if _, err := log.ReadAt(frame[:frameHeaderSize], x.end); err != nil || !x.header.owns(frame) {
		return false
	}
	frames := bufio.NewReaderSize(io.NewSectionReader(log, x.end, math.MaxInt64-x.end), 128<<10)
	uncommitted := map[int64]int64{}
	sum := x.sum
	trusted := true
	for at := x.end; ; at += int64(len(frame)) {
		if _, err := io.ReadFull(frames, frame); err != nil || !x.header.owns(frame) {
			return false
		}
		pageCount := int64(binary.BigEndian.Uint32(frame[4:])) // set only in a commit
		if !trusted && pageCount > 0 {
			return true
		}
		sum = sum.over(frame[:8], x.header.bigEndian()).over(frame[frameHeaderSize:], x.header.bigEndian())
		trusted = trusted && sum == storedChecksum(frame[16:])
		if !trusted {
			continue
		}
		uncommitted[int64(binary.BigEndian.Uint32(frame))] = at + frameHeaderSize
		if pageCount == 0 {
			continue
		}
		maps.Copy(x.pages, uncommitted)
		clear(uncommitted)
		x.end = at + int64(len(frame))
		x.sum = sum
		x.pageCount = pageCount
	}
}
