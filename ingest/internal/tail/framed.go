package tail

import (
	"context"
	"io"
	"runtime"
	"sync"

	"evoscope/model/crash"
)

// Framing is a format whose records are not lines, so that each can only be found from the one before.
type Framing interface {
	// Cut returns how much of the data is whole records. The data begins at one. If it
	// reaches the end of the file, pending is the warning to give about the rest, or "".
	Cut(data []byte, offset int64, atEnd bool) (length int, pending string)
	// Parse reads what Cut found, and may run beside other calls. It returns the number of lines,
	// or of records in a binary file, and a function that passes the result on. Those are
	// called in order, while the data lasts.
	Parse(data []byte, offset int64) (lines int, send func(out Sink, firstLine int))
	Retractor
}

// Rewritten is a format whose writers rewrite the file as a matter of course, so that this needs no notice.
type Rewritten interface{ IsRewritten() }

// ReadFramed passes the records that are new to a format, and reports whether the file had changed.
func (f *File) ReadFramed(ctx context.Context, out Sink, format Framing) bool {
	return f.follow(ctx, out, format, func(plain io.ReaderAt, size int64) (string, error) {
		r := &framedReader{file: f, plain: plain, size: size, format: format, start: f.offset, next: f.offset}
		var workers sync.WaitGroup
		for range min(int((size-f.offset)/blockSize), runtime.GOMAXPROCS(0), 8) {
			workers.Go(crash.Guarded(func() { r.work(ctx, out) }))
		}
		r.work(ctx, out)
		workers.Wait()
		return r.pending, r.err
	})
}

// framedReader cuts a file one block after another, and parses the blocks side by side.
type framedReader struct {
	file        *File
	plain       io.ReaderAt
	start, size int64
	format      Framing

	mu       sync.Mutex // guards the rest
	next     int64
	previous chan struct{} // closed when the block before next has been sent
	ended    bool
	pending  string
	err      error
}

func (r *framedReader) work(ctx context.Context, out Sink) {
	buf := blockBuffers.Get().(*blockBuffer)
	defer blockBuffers.Put(buf)
	for {
		r.mu.Lock()
		offset, previous, sent := r.next, r.previous, make(chan struct{})
		data := r.cut(ctx, buf[offset%pageSize:][:blockSize])
		if len(data) > 0 {
			r.previous = sent
		}
		r.mu.Unlock()
		if len(data) == 0 {
			return
		}
		lines, send := r.format.Parse(data, offset)
		if previous != nil {
			<-previous
		}
		f := r.file
		send(out, f.lines+1)
		f.segments = appendSegments(f.segments, offset, data)
		f.offset = offset + int64(len(data))
		f.lines += lines
		out.Advance(float64(f.offset-r.start) / float64(r.size-r.start))
		close(sent)
	}
}

// cut returns the next whole records, in a larger buffer if one does not fit, or nil at the end.
func (r *framedReader) cut(ctx context.Context, buf []byte) []byte {
	for !r.ended && r.err == nil && r.next < r.size {
		data := buf[:min(int64(len(buf)), r.size-r.next)]
		if r.err = ctx.Err(); r.err != nil {
			return nil
		}
		if _, r.err = r.plain.ReadAt(data, r.next); r.err != nil {
			return nil
		}
		r.ended = r.next+int64(len(data)) == r.size
		length, pending := r.format.Cut(data, r.next, r.ended)
		if r.ended {
			r.pending = pending
		}
		switch {
		case length > 0 || r.ended:
			r.next += int64(length)
			return data[:length]
		case int64(len(buf)) >= maxRecord:
			r.ended = true
			r.pending = ErrTooLarge.Error()
		default:
			buf = make([]byte, min(4*int64(len(buf)), maxRecord, r.size-r.next))
		}
	}
	return nil
}
