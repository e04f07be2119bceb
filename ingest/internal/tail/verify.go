package tail

import (
	"hash/crc32"
	"hash/maphash"
	"io"
	"sync"
	"time"
	"unsafe"
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	recordSeed = maphash.MakeSeed()
)

// Checksum returns the sum by which this process recognises a record later.
func Checksum(record []byte) uint32 {
	// maphash.Bytes would take it 128 bytes at a time, which is slower.
	return uint32(maphash.Comparable(recordSeed, unsafe.String(unsafe.SliceData(record), len(record))))
}

const wasRewritten = "was rewritten"

const segmentSize = 64 << 10

// segment is the checksum of some bytes that were read.
type segment struct {
	offset int64
	length int32
	sum    uint32
}

// appendSegments adds bytes at an offset, filling up the last segment first.
func appendSegments(segments []segment, offset int64, data []byte) []segment {
	for len(data) > 0 {
		n := len(segments)
		if n == 0 || segments[n-1].length == segmentSize || segments[n-1].offset+int64(segments[n-1].length) != offset {
			segments, n = append(segments, segment{offset: offset}), n+1
		}
		last := &segments[n-1]
		take := min(len(data), segmentSize-int(last.length))
		last.sum, last.length = crc32.Update(last.sum, castagnoli, data[:take]), last.length+int32(take)
		offset, data = offset+int64(take), data[take:]
	}
	return segments
}

var segmentBuffers = sync.Pool{New: func() any { return new([segmentSize]byte) }}

// auditPeriod is how long a file takes to be checked all through, unless it is larger than mostAuditedPerSecond allows.
const auditPeriod = 20 * time.Second

const mostAuditedPerSecond = 32 << 20 / segmentSize

// audit goes round a file's segments, since a writer that appends may also have changed what came before.
type audit struct {
	at   int // the segment to check next
	left int // how many have not been checked since the file last changed
	last time.Time
}

// begin notes that any of so many segments may have changed.
func (a *audit) begin(segments int) {
	if a.left == 0 {
		a.last = time.Now()
	}
	a.left = segments
}

// next returns the segments whose turn has come since it was last called.
func (a *audit) next(segments []segment) (due []segment) {
	elapsed := time.Since(a.last)
	a.last = time.Now()
	share := min(float64(len(segments))*float64(elapsed)/float64(auditPeriod), mostAuditedPerSecond*elapsed.Seconds())
	for range min(int(share)+1, a.left) {
		a.at = (a.at + 1) % len(segments)
		a.left--
		due = append(due, segments[a.at])
	}
	return due
}

// disturbance says why what was read no longer holds, or returns "". Size alone
// cannot tell, since a restarted run may outgrow the old file between two looks.
func (c *cursor) disturbance(plain io.ReaderAt, size int64, replaced, grew bool) string {
	switch {
	case c.offset == 0:
		return ""
	case replaced:
		return "was replaced"
	case size < c.offset:
		return "was truncated"
	}
	buf := segmentBuffers.Get().(*[segmentSize]byte)
	defer segmentBuffers.Put(buf)
	for _, hole := range c.holes {
		if n, _ := plain.ReadAt(buf[:1], hole); n == 1 && buf[0] != 0 {
			return "had a gap that is now filled"
		}
	}
	// An append must cost the same however long the file is, so then only its ends are checked, and the rest in turn.
	check := c.segments
	if n := len(check); grew && n > 4 {
		check = append(c.audit.next(check), check[0], check[n-2], check[n-1])
	} else {
		c.audit.left = 0
	}
	for _, s := range check {
		if n, _ := plain.ReadAt(buf[:s.length], s.offset); crc32.Checksum(buf[:n], castagnoli) != s.sum {
			return wasRewritten
		}
	}
	return ""
}
