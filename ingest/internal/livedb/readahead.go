package livedb

import (
	"io"
	"sync"
)

// windowSize is sixteen usual pages. A row of a run takes five to twenty, mostly one after another.
const windowSize = 64 << 10

var windows = sync.Pool{New: func() any { return new([windowSize]byte) }}

// readAhead saves a system call for each page while reading goes forward.
type readAhead struct {
	file   io.ReaderAt
	buffer *[windowSize]byte
	window []byte
	start  int64 // of the window
	end    int64 // of the last read
}

func (r *readAhead) ReadAt(p []byte, offset int64) (int, error) {
	follows := offset == r.end && offset > 0
	r.end = offset + int64(len(p))
	if !r.holds(offset) && follows {
		r.fill(offset)
	}
	if r.holds(offset) {
		return copy(p, r.window[offset-r.start:]), nil
	}
	return r.file.ReadAt(p, offset)
}

// holds reports whether the window has all from an offset to the end of the current read.
func (r *readAhead) holds(offset int64) bool {
	return offset >= r.start && r.end <= r.start+int64(len(r.window))
}

func (r *readAhead) fill(offset int64) {
	if r.buffer == nil {
		r.buffer = windows.Get().(*[windowSize]byte)
	}
	n, _ := r.file.ReadAt(r.buffer[:], offset) // what is missing is read by itself, which gives the error
	r.window = r.buffer[:n]
	r.start = offset
}

func (r *readAhead) release() {
	if r.buffer != nil {
		windows.Put(r.buffer)
	}
	*r = readAhead{}
}
