package tail

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"sync"

	"evoscope/model"
)

const (
	// blockSize fits a core's cache, so bytes are parsed where the kernel put them.
	blockSize = 512 << 10
	// overhang is read beyond a block, to finish its last line in the same call.
	overhang = 32 << 10
	maxHoles = 64
)

var (
	blockBuffers = sync.Pool{New: func() any { return new([1 + blockSize + overhang]byte) }}
	// oneLongLine keeps several cores from each holding a huge record.
	oneLongLine   sync.Mutex
	byteOrderMark = []byte("\xef\xbb\xbf")
)

// block is the lines that begin in one stretch of the file.
type block struct {
	plain    io.ReaderAt
	size     int64
	format   Format
	chunk    Chunk
	read     cursor // where it ended, and its own lines, segments and holes
	problems []problem
	pending  string
	err      error
}

type problem struct {
	line int
	err  error
}

// readLines parses up to size, and returns the warning about an unfinished last line.
func (f *File) readLines(ctx context.Context, plain io.ReaderAt, size int64, out Sink, format Format) (pending string, err error) {
	start := f.offset
	f.nulTail = false
	var continued []segment // the first block carries on the last checksum
	if n := len(f.segments); n > 0 {
		continued = []segment{f.segments[n-1]}
	}
	count := int((size - start + blockSize - 1) / blockSize)
	inOrder(count, func(i int) (commit func() bool) {
		b := block{plain: plain, size: size, format: format, chunk: format.NewChunk()}
		if i == 0 {
			b.read.segments = continued
		}
		buf := blockBuffers.Get().(*[1 + blockSize + overhang]byte)
		from := start + int64(i)*blockSize
		b.parse(buf[:], from, min(from+blockSize, size), i == 0)
		return func() bool {
			defer blockBuffers.Put(buf)
			if err = b.err; err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return false
			}
			if i == 0 {
				f.segments = f.segments[:len(f.segments)-len(continued)]
			}
			f.commit(&b, out)
			pending += b.pending
			out.Advance(float64(i+1) / float64(count))
			return true
		}
	})
	return pending, err
}

func (f *File) commit(b *block, out Sink) {
	firstLine := f.lines + 1
	b.chunk.Send(out, firstLine)
	if problems := b.problems; len(problems) > 0 {
		out.Apply(func(r *model.Run) {
			for _, p := range problems {
				r.Warn(model.Warning{File: f.Path, Line: firstLine + p.line, Message: p.err.Error(), Severity: severity(p.err)})
			}
		})
	}
	f.offset, f.lines = max(f.offset, b.read.offset), f.lines+b.read.lines
	f.segments, f.nulTail = append(f.segments, b.read.segments...), f.nulTail || b.read.nulTail
	f.holes = append(f.holes, b.read.holes[:min(len(b.read.holes), maxHoles-len(f.holes))]...)
}

// inOrder runs work for each index on all cores, and the commits that it returns
// one at a time, in order, until one returns false.
func inOrder(count int, work func(i int) (commit func() bool)) {
	var (
		mu         sync.Mutex
		turn       = sync.NewCond(&mu)
		taken, due int
		stopped    bool
		workers    sync.WaitGroup
	)
	worker := func() {
		mu.Lock()
		defer mu.Unlock()
		for taken < count && !stopped {
			i := taken
			taken++
			mu.Unlock()
			commit := work(i)
			mu.Lock()
			for due != i {
				turn.Wait()
			}
			if !stopped {
				mu.Unlock()
				ok := commit()
				mu.Lock()
				stopped = !ok
			}
			due++
			turn.Broadcast()
		}
	}
	// One more than the cores, so that none idles while a worker waits its turn.
	for range min(count-1, runtime.GOMAXPROCS(0), 8) {
		workers.Go(worker)
	}
	worker()
	workers.Wait()
}

// parse reads the lines that begin from one offset up to another. Unless aligned,
// the first offset may be in the middle of a line, which is then an earlier block's.
func (b *block) parse(buf []byte, from, to int64, aligned bool) {
	if !aligned {
		from--
	}
	data := buf[:min(b.size, to+overhang)-from]
	if _, b.err = b.plain.ReadAt(data, from); b.err != nil {
		return
	}
	if !aligned {
		skip := bytes.IndexByte(data[:to-from-1], '\n') + 1
		if skip == 0 {
			return
		}
		data, from = data[skip:], from+int64(skip)
	}
	done := 0
	for from+int64(done) < to {
		length := bytes.IndexByte(data[done:], '\n')
		if length < 0 {
			break
		}
		b.line(data[done:done+length], from+int64(done))
		b.read.lines++
		done += length + 1
	}
	b.consume(from, data[:done])
	switch from += int64(done); {
	case from >= to:
	case from+int64(len(data)-done) == b.size:
		b.lastLine(data[done:], from)
	default:
		b.longLine(from)
	}
}

func (b *block) consume(offset int64, data []byte) {
	b.read.segments, b.read.offset = appendSegments(b.read.segments, offset, data), offset+int64(len(data))
}

func (b *block) line(line []byte, offset int64) {
	if len(line) > 0 && line[0] == byteOrderMark[0] && bytes.HasPrefix(line, byteOrderMark) {
		line, offset = line[len(byteOrderMark):], offset+int64(len(byteOrderMark))
	}
	err := b.chunk.Line(bytes.TrimSuffix(line, []byte("\r")), Place{offset, b.read.lines})
	if err != nil {
		b.problems = append(b.problems, problem{b.read.lines, err})
	}
	if i := bytes.IndexByte(line, 0); i >= 0 && len(b.read.holes) < maxHoles {
		b.read.holes = append(b.read.holes, offset+int64(i))
	}
}

func (b *block) lastLine(line []byte, offset int64) {
	var whole bool
	if whole, b.pending = b.format.Whole(bytes.TrimPrefix(line, byteOrderMark)); whole {
		b.line(line, offset)
		b.consume(offset, line)
	} else {
		b.read.nulTail = bytes.IndexByte(line, 0) >= 0
	}
}

// longLine reads a line that runs past the block, after measuring it, so that one too large is never held.
func (b *block) longLine(offset int64) {
	buf := blockBuffers.Get().(*[1 + blockSize + overhang]byte)
	defer blockBuffers.Put(buf)
	end, terminated := offset, false
	for end < b.size && !terminated {
		data := buf[:min(int64(len(buf)), b.size-end)]
		if _, b.err = b.plain.ReadAt(data, end); b.err != nil {
			return
		}
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			data, terminated = data[:i+1], true
		}
		end += int64(len(data))
	}
	switch length := end - offset; {
	case length > MaxRecord && terminated:
		b.problems = append(b.problems, problem{b.read.lines, ErrTooLarge})
		b.read.offset, b.read.lines = end, b.read.lines+1
		return
	case length > MaxRecord:
		b.pending = ErrTooLarge.Error()
		return
	case length > 16*blockSize:
		oneLongLine.Lock()
		defer oneLongLine.Unlock()
	}
	line := make([]byte, end-offset)
	if _, b.err = b.plain.ReadAt(line, offset); b.err != nil {
		return
	}
	if !terminated {
		b.lastLine(line, offset)
		return
	}
	b.line(line[:len(line)-1], offset)
	b.read.lines++
	b.consume(offset, line)
}
