package tail

import (
	"bytes"
	"errors"
	"io"
)

// block is the lines that begin in one stretch of the file.
type block struct {
	plain    io.ReaderAt
	size     int64
	once     bool // so no checksums are needed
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
	// more counts the later lines that it stands for too, up to last.
	more, last int
}

// parse reads the lines that begin from one offset up to another. Unless aligned,
// the first offset may be in the middle of a line, which is then an earlier block's.
func (b *block) parse(buf []byte, from, to int64, aligned bool) {
	if !aligned {
		from--
	}
	// The kernel copies three times as fast if each byte keeps its place within a page.
	data := buf[from%pageSize:][:min(b.size, to+overhang)-from]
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
		length, hole := lineEnd(data[done:])
		if length < 0 {
			break
		}
		b.lineWithHole(data[done:done+length], from+int64(done), hole)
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
	if !b.once {
		b.read.segments = appendSegments(b.read.segments, offset, data)
	}
	b.read.offset = offset + int64(len(data))
}

func (b *block) line(line []byte, offset int64) {
	b.lineWithHole(line, offset, bytes.IndexByte(line, 0))
}

// lineWithHole is given where the line's first NUL is, or -1.
func (b *block) lineWithHole(line []byte, offset int64, hole int) {
	if hole >= 0 && len(b.read.holes) < maxHoles {
		b.read.holes = append(b.read.holes, offset+int64(hole))
	}
	end := offset + int64(len(line))
	line = withoutMark(line) // files that were joined have one each
	offset = end - int64(len(line))
	if err := b.chunk.Line(bytes.TrimSuffix(line, []byte("\r")), Place{offset, b.read.lines, hole >= 0}); err != nil {
		b.report(err)
	}
}

// report notes a problem with the current line. Past the number that the model
// lists one by one, repeats are only counted, so that bad lines cost no memory.
func (b *block) report(err error) {
	const listed, recent = 200, 8
	for i := len(b.problems) - 1; i >= max(listed, len(b.problems)-recent); i-- {
		if p := &b.problems[i]; errors.Is(p.err, err) {
			p.more, p.last = p.more+1, b.read.lines
			return
		}
	}
	b.problems = append(b.problems, problem{line: b.read.lines, err: err})
}

func (b *block) lastLine(line []byte, offset int64) {
	text := withoutMark(line)
	var length int
	if length, b.pending = b.format.Whole(text); length > 0 {
		length += len(line) - len(text)
		b.line(line[:length], offset)
		b.consume(offset, line[:length])
	}
	b.read.nulTail = bytes.IndexByte(line[length:], 0) >= 0
}

// longLine reads a line that runs past the block, after measuring it, so that one too large is never held.
func (b *block) longLine(offset int64) {
	buf := blockBuffers.Get().(*blockBuffer)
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
	case length-1 > maxRecord && terminated:
		b.report(ErrTooLarge)
		b.read.offset, b.read.lines = end, b.read.lines+1
		return
	case length > maxRecord && !terminated:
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
