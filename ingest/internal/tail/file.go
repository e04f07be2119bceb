// Package tail follows files as they grow. It hands whole lines, or other records, to a
// format, on all cores and yet in order, and notices when a file is truncated,
// rewritten or replaced. Gzip, UTF-16, pretty-printed JSON and pipes are turned
// into plain lines in a spool first.
//
// Files are read, never mapped: another process may truncate them.
package tail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"evoscope/model"
)

// File is one file being followed.
type File struct {
	Path   string
	raw    input
	stream *spool

	mu      sync.Mutex // guards decoded, for ReadAt
	decoded *spool     // nil for a plain file
	gzip    gzipProgress

	stamp     Stamp
	seen      fs.FileInfo   // as of the last read that succeeded
	state     model.Warning // as last sent
	layout    layout
	resampled bool
	failure   error // of the temporary folder, in the last read
	cursor
}

// cursor is how far the plain lines have been read.
type cursor struct {
	offset   int64
	lines    int
	segments []segment
	audit    audit
	holes    []int64 // where NUL bytes stood that may yet be filled in
	nulTail  bool
	mature   bool // appending cannot change the head
}

// NewFile follows a path.
func NewFile(path string) *File { return &File{Path: path, raw: diskFile(path)} }

// Resampled reports whether the last Read found the file young or started again,
// so that it may no longer be of the kind that it was taken for.
func (f *File) Resampled() bool { return f.resampled }

// Failure returns the error if the last read failed for want of a temporary file.
func (f *File) Failure() error { return f.failure }

// Read passes the lines that are new to a format, and reports whether the file had changed.
func (f *File) Read(ctx context.Context, out Sink, format Format) bool {
	return f.follow(ctx, out, format, func(plain io.ReaderAt, size int64) (string, error) {
		return f.readLines(ctx, plain, size, out, format)
	})
}

// cutter passes on the whole records up to a size, and returns the warning about an unfinished last one.
type cutter func(plain io.ReaderAt, size int64) (pending string, err error)

func (f *File) follow(ctx context.Context, out Sink, format Retractor, cut cutter) bool {
	f.resampled = false
	info, err := f.raw.stat()
	_, suspect := f.stamp.Update(info)
	changed, before := !sameLook(f.seen, info), f.offset
	// A plain file is cheap to check for changes that leave its look as it was.
	if suspect {
		f.audit.begin(len(f.segments))
	}
	doubtful := f.decoded == nil && (suspect || f.audit.left > 0 || f.nulTail || len(f.holes) > 0)
	if err == nil && !changed && !doubtful {
		return false
	}
	var state *model.Warning
	if err == nil {
		state, err = f.read(ctx, out, format, cut)
	}
	f.failure = nil
	switch {
	case errors.Is(err, ErrTemporary):
		f.failure = fmt.Errorf("%s: %w", f.Path, err)
		state, f.seen, changed = &model.Warning{File: f.Path, Message: err.Error()}, nil, false
		f.gzip = gzipProgress{}
	case errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil:
		return false // whoever lists its folder will see that it is gone
	case errors.Is(err, io.EOF):
		f.seen = nil // it shrank under our hands; the next look starts again
		return true
	case err != nil:
		state, f.seen, changed = Unreadable(f.Path, err), nil, false
	}
	if changed {
		out.Apply(func(r *model.Run) { r.Touch(info.ModTime()) })
	}
	if now := *cmp.Or(state, &model.Warning{}); now != f.state {
		f.state = now
		out.Apply(func(r *model.Run) { r.SetFileState(f.Path, state) })
	}
	return changed || f.offset != before
}

func (f *File) read(ctx context.Context, out Sink, format Retractor, cut cutter) (state *model.Warning, err error) {
	raw, err := f.raw.open()
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	info, err := raw.Stat()
	if err != nil {
		return nil, err
	}
	noteRead(info)
	replaced := f.seen != nil && !os.SameFile(f.seen, info)
	grew := f.seen != nil && info.Size() > f.seen.Size() || sameLook(f.seen, info)
	if replaced {
		f.gzip = gzipProgress{}
	}
	plain, size, state, err := f.decode(ctx, raw, info.Size())
	if err != nil {
		return nil, err
	}
	if why := f.disturbance(plain, size, replaced, grew); why != "" {
		f.Rewind(out, format)
		notice := model.Warning{File: f.Path, Message: why + ", and was read again", Severity: model.Notice}
		if _, usual := format.(Rewritten); !usual || why != wasRewritten {
			out.Apply(func(r *model.Run) { r.Warn(notice) })
		}
	}
	if f.resampled = !f.mature || f.offset == 0; f.resampled {
		head := headOf(raw, info.Size())
		if adapter, ok := format.(Adapter); ok && adapter.Adapt(head) {
			f.Rewind(out, format)
		}
		f.mature = head.Final && f.offset > 0 // not before checksums vouch for the head
	}
	pending, err := cut(plain, size)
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
func (f *File) Rewind(out Sink, format Retractor) {
	f.cursor, f.seen, f.state = cursor{}, nil, model.Warning{}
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
	var window []byte // the bytes from start on
	var start int64
	for i, extent := range extents {
		end := extent.Offset + int64(extent.Length)
		if extent.Offset < start || end > start+int64(len(window)) {
			start = extent.Offset
			size := int(reachOf(extents[i:]) - start)
			window = slices.Grow(window[:0], size)[:size]
			n, _ := plain.ReadAt(window, start) // use finds out that a short read is not its record
			window = window[:n]
		}
		if err := use(i, window[extent.Offset-start:min(end-start, int64(len(window)))]); err != nil {
			return err
		}
	}
	return nil
}

// reachOf returns where to end a read of the first extent, so that it also covers those that follow closely.
func reachOf(extents []Extent) int64 {
	end := extents[0].Offset + int64(extents[0].Length)
	for _, next := range extents[1:] {
		nextEnd := next.Offset + int64(next.Length)
		if next.Offset < end || next.Offset > end+pageSize || nextEnd > extents[0].Offset+segmentSize {
			break
		}
		end = nextEnd
	}
	return end
}

// Close removes the file's spools.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.decoded.discard()
	f.stream.discard()
}
