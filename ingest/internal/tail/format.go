package tail

import (
	"errors"
	"fmt"
)

const recordLimit = 256 << 20

// maxRecord is the size of the largest record that is read, after decompression. Tests lower it.
var maxRecord int64 = recordLimit

// ErrTooLarge refuses a record beyond the limit.
var ErrTooLarge = fmt.Errorf("the record is larger than %d MiB, and was not read", recordLimit>>20)

// ErrHole reports a line with Place.Holed.
var ErrHole = errors.New("the line has NUL bytes where data should be")

// Format turns a file's lines into changes to a run.
type Format interface {
	// NewChunk starts on some lines. Several chunks are parsed at once.
	NewChunk() Chunk
	// Whole returns how much of a last line with no newline can be read already,
	// and the warning to give about the rest meanwhile, or "".
	Whole(line []byte) (length int, pending string)
	Retractor
}

// Retractor is what a file's records were sent to.
type Retractor interface {
	// Retract takes back all that was read.
	Retract(out Sink)
}

// Adapter is a Format that depends on how the file begins.
type Adapter interface {
	// Adapt is shown the head whenever that may have changed, and reports whether
	// the file must be read from the top.
	Adapt(head *Head) bool
}

// Place is where a line is. Within a chunk, lines count from 0.
type Place struct {
	Offset int64
	Line   int
	// Holed is true if the line has NUL bytes. They may stand for many lines, so
	// what comes before and after them must not be read as one record.
	Holed bool
}

// Chunk parses consecutive lines.
type Chunk interface {
	// Line parses one line, whose bytes last until Send, and returns what was wrong with it.
	Line(line []byte, at Place) error
	// Send passes the result on. Chunks are sent in order; firstLine is the number of line 0.
	Send(out Sink, firstLine int)
}
