package tail

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	"evoscope/model"
)

var gzipMagic = []byte{0x1f, 0x8b, 8}

// gzipProgress is how far a file of gzip members has been unpacked. A trace grows
// by one member a line, so only the new ones are.
type gzipProgress struct {
	raw, plain int64 // where the last whole member ends
	lineLength int64
	check      cursor // checksums of the packed bytes, to notice a rewrite
	damage     *model.Warning
	damaged    []int // the checksums that cover damage, which may be a gap that is filled in later
}

// update unpacks the members that are new, and returns what is wrong with the file.
func (g *gzipProgress) update(raw io.ReaderAt, size int64, out *spoolWriter) *model.Warning {
	if g.disturbed(raw, size) {
		*g = gzipProgress{}
	}
	g.remember(raw, size) // first, so that a change during unpacking shows at the next look
	return g.unpack(raw, size, out)
}

func (g *gzipProgress) disturbed(raw io.ReaderAt, size int64) bool {
	damaged := cursor{offset: g.raw}
	for _, i := range g.damaged {
		if i < len(g.check.segments) {
			damaged.segments = append(damaged.segments, g.check.segments[i])
		}
	}
	return g.check.disturbance(raw, size, false, size > g.check.offset) != "" || damaged.disturbance(raw, size, false, false) != ""
}

func (g *gzipProgress) unpack(raw io.ReaderAt, size int64, out *spoolWriter) *model.Warning {
	out.offset, out.lineLength = g.plain, g.lineLength
	members := newMemberReader(raw, g.raw, size)
	for g.raw < size && out.err == nil {
		err := members.unpack(out)
		end := members.offset()
		if err != nil && out.err == nil {
			if end = nextHeader(raw, g.raw+1, size); end == size {
				return g.unfinished(raw, err)
			}
			// The writer was stopped in this member and went on with another.
			// Read as part of this one, that gave nonsense, so unpack it again without.
			out.offset, out.lineLength = g.plain, g.lineLength
			_ = newMemberReader(raw, g.raw, end).unpack(out) // it is known to fail; what it gives first is kept
			if out.lineLength > 0 {
				_, _ = out.Write([]byte("\n")) // out keeps its error
			}
			if g.damage == nil {
				g.damage = &model.Warning{Message: fmt.Sprintf("the gzip data at byte %d is cut or damaged; the rest was read", g.raw)}
			}
			for i := g.raw / segmentSize; i <= end/segmentSize && len(g.damaged) < maxHoles; i++ {
				g.damaged = append(g.damaged, int(i))
			}
			members = newMemberReader(raw, end, size)
		}
		if out.err == nil {
			g.raw, g.plain, g.lineLength = end, out.offset, out.lineLength
		}
	}
	return g.damage
}

// unfinished describes a last member that could not be read to its end.
func (g *gzipProgress) unfinished(raw io.ReaderAt, err error) *model.Warning {
	var first [1]byte
	n, _ := raw.ReadAt(first[:], g.raw)
	switch {
	case g.damage != nil:
		return g.damage
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || n == 1 && first[0] == 0:
		return &model.Warning{Message: "the gzip data ends early: it was cut, or is still being written", Severity: model.Pending}
	}
	return &model.Warning{Message: fmt.Sprintf("the gzip data from byte %d on is damaged", g.raw)}
}

func (g *gzipProgress) remember(raw io.ReaderAt, size int64) {
	buf := segmentBuffers.Get().(*[segmentSize]byte)
	defer segmentBuffers.Put(buf)
	for c := &g.check; c.offset < size; {
		n, _ := raw.ReadAt(buf[:min(segmentSize, size-c.offset)], c.offset)
		if n == 0 {
			return // it has shrunk, which the next look finds
		}
		c.segments, c.offset = appendSegments(c.segments, c.offset, buf[:n]), c.offset+int64(n)
	}
}

// memberReader unpacks one member after another, and knows where each ends.
type memberReader struct {
	section  *io.SectionReader
	buffered *bufio.Reader
	zip      gzip.Reader
	scratch  []byte
}

func newMemberReader(raw io.ReaderAt, from, to int64) *memberReader {
	section := io.NewSectionReader(raw, from, to-from)
	return &memberReader{section: section, buffered: bufio.NewReader(section), scratch: make([]byte, 32<<10)}
}

func (m *memberReader) unpack(out io.Writer) error {
	if err := m.zip.Reset(m.buffered); err != nil {
		return err
	}
	m.zip.Multistream(false)
	_, err := io.CopyBuffer(out, &m.zip, m.scratch)
	return err
}

func (m *memberReader) offset() int64 {
	_, base, _ := m.section.Outer()
	read, _ := m.section.Seek(0, io.SeekCurrent) // cannot fail
	return base + read - int64(m.buffered.Buffered())
}

// nextHeader returns the offset of the next member's header, or size.
func nextHeader(raw io.ReaderAt, from, size int64) int64 {
	const headerSize = 10
	buf := segmentBuffers.Get().(*[segmentSize]byte)
	defer segmentBuffers.Put(buf)
	for from+headerSize <= size {
		n, _ := raw.ReadAt(buf[:min(segmentSize, size-from)], from)
		if n < headerSize {
			break
		}
		i := bytes.Index(buf[:n-headerSize+len(gzipMagic)], gzipMagic)
		if i < 0 {
			from += int64(n - headerSize + 1)
			continue
		}
		// The magic alone turns up by chance in every 16 MB of packed data.
		flags, effort, system := buf[i+3], buf[i+8], buf[i+9]
		if flags < 0x20 && (effort == 0 || effort == 2 || effort == 4) && (system <= 19 || system == 255) {
			return from + int64(i)
		}
		from += int64(i) + 1
	}
	return size
}

// unpackStart returns up to limit bytes of a gzip file's content, passing over damage as update does.
func unpackStart(raw io.ReaderAt, size int64, limit int) []byte {
	start := &prefix{limit: limit}
	out := &spoolWriter{ctx: context.Background(), to: start}
	new(gzipProgress).unpack(raw, size, out)
	return start.data[:min(out.offset, int64(len(start.data)))]
}

// prefix keeps what is written up to a limit, and then fails.
type prefix struct {
	data  []byte
	limit int
}

func (p *prefix) WriteAt(data []byte, offset int64) (int, error) {
	n := min(len(data), p.limit-int(offset))
	if p.data = append(p.data[:offset], data[:n]...); len(p.data) == p.limit {
		return n, io.ErrShortWrite
	}
	return n, nil
}
