// Package tail follows files of lines as they grow. It hands whole lines to a
// format, on all cores and yet in order, and notices when a file is truncated,
// rewritten or replaced. Gzip, UTF-16, pretty-printed JSON and pipes are turned
// into plain lines in a spool first.
//
// Files are read, never mapped: another process may truncate them.
package tail

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"evoscope/model"
)

// MaxRecord is the size of the largest record that is read, after decompression.
const MaxRecord = 256 << 20

// ErrTooLarge refuses a record beyond MaxRecord.
var ErrTooLarge = fmt.Errorf("the record is larger than %d MiB, and was not read", MaxRecord>>20)

// Format turns a file's lines into changes to a run.
type Format interface {
	// NewChunk starts on some lines. Several chunks are parsed at once.
	NewChunk() Chunk
	// Whole reports whether a last line with no newline can be read already. If
	// not, it returns the warning to give meanwhile, or "".
	Whole(line []byte) (whole bool, pending string)
	// Retract takes back all that was read.
	Retract(out Sink)
}

// Place is where a line is. Within a chunk, lines count from 0.
type Place struct {
	Offset int64
	Line   int
}

// Chunk parses consecutive lines.
type Chunk interface {
	// Line parses one line, whose bytes last until Send, and returns what was wrong with it.
	Line(line []byte, at Place) error
	// Send passes the result on. Chunks are sent in order; firstLine is the number of line 0.
	Send(out Sink, firstLine int)
}

// File is one file being followed.
type File struct {
	Path   string
	raw    input
	stream *spool

	mu      sync.Mutex // guards decoded, for ReadAt
	decoded *spool     // nil for a plain file
	gzip    gzipProgress

	seen   fs.FileInfo
	layout layout
	cursor
}

// cursor is how far the plain lines have been read.
type cursor struct {
	offset   int64
	lines    int
	segments []segment
	audit    int     // the segment to check next, in rotation
	holes    []int64 // where NUL bytes stood that may yet be filled in
	nulTail  bool
}

// NewFile follows a path.
func NewFile(path string) *File { return &File{Path: path, raw: diskFile(path)} }

// Lines returns how many lines have been read.
func (f *File) Lines() int { return f.lines }

// Changed reports whether Read would find anything to do.
func (f *File) Changed() bool {
	info, err := f.raw.stat()
	return err != nil || !sameLook(f.seen, info)
}

// Read passes the lines that are new to a format, and reports whether the file had changed.
func (f *File) Read(ctx context.Context, out Sink, format Format) bool {
	info, err := f.raw.stat()
	if err == nil && sameLook(f.seen, info) && !f.nulTail && len(f.holes) == 0 {
		return false
	}
	changed := !sameLook(f.seen, info)
	var state *model.Warning
	if err == nil {
		state, err = f.read(ctx, out, format)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil:
		return false // whoever lists its folder will see that it is gone
	case errors.Is(err, io.EOF):
		return true // it shrank under our hands; the next look starts again
	case err != nil:
		state, f.seen = Unreadable(f.Path, err), nil
	}
	out.Apply(func(r *model.Run) {
		if r.SetFileState(f.Path, state); info != nil {
			r.Touch(info.ModTime())
		}
	})
	return changed && err == nil
}

func (f *File) read(ctx context.Context, out Sink, format Format) (state *model.Warning, err error) {
	raw, err := f.raw.open()
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	info, err := raw.Stat()
	if err != nil {
		return nil, err
	}
	replaced := f.seen != nil && !os.SameFile(f.seen, info)
	plain, size, state, err := f.decode(ctx, raw, info.Size())
	if err != nil {
		return nil, err
	}
	grew := f.seen != nil && info.Size() > f.seen.Size() || sameLook(f.seen, info)
	if why := f.disturbance(plain, size, replaced, grew); why != "" {
		f.Rewind(out, format)
		notice := model.Warning{File: f.Path, Message: why + ", and was read again", Severity: model.Notice}
		out.Apply(func(r *model.Run) { r.Warn(notice) })
	}
	pending, err := f.readLines(ctx, plain, size, out, format)
	if err != nil {
		return nil, err
	}
	f.seen = info
	if pending != "" && (state == nil || state.Severity == model.Pending) {
		state = &model.Warning{File: f.Path, Message: pending, Severity: model.Pending}
	}
	if state != nil && state.Severity == model.Pending {
		state.Line = f.lines + 1
	}
	return state, nil
}

// Rewind takes back all that was read, so that the next Read starts from the top.
func (f *File) Rewind(out Sink, format Format) {
	f.cursor, f.seen = cursor{}, nil
	format.Retract(out)
	out.Apply(func(r *model.Run) { r.ForgetWarnings(f.Path) })
}

// Extent is the position of a record in the plain lines.
type Extent struct {
	Offset int64
	Length int32
}

// ReadAt calls use with the bytes now at each extent. Any goroutine may call it.
func (f *File) ReadAt(extents []Extent, use func(i int, record []byte) error) error {
	f.mu.Lock()
	from := f.raw
	if f.decoded != nil {
		from = f.decoded
	}
	f.mu.Unlock()
	plain, err := from.open()
	if err != nil {
		return errors.New(Unreadable(f.Path, err).String())
	}
	defer plain.Close()
	var buf []byte
	for i, extent := range extents {
		if cap(buf) < int(extent.Length) {
			buf = make([]byte, extent.Length)
		}
		n, _ := plain.ReadAt(buf[:extent.Length], extent.Offset) // use finds out that a short read is not its record
		if err := use(i, buf[:n]); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the file's spools.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.decoded.discard()
	f.stream.discard()
}
