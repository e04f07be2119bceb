package tail

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"evoscope/model"
)

// layout is what stands between a file's bytes and plain lines. The zero value is nothing.
type layout struct {
	gzip, utf16 bool
	document    bool
	// nesting is the brackets around a document's records: "", "[" or "{[".
	nesting string
}

// layoutShowsIn is the number of bytes of text by which a layout is told.
const layoutShowsIn = 2048

var (
	arrayOfRecords = regexp.MustCompile(`^\s*\[\s*\{`)
	listedRecords  = regexp.MustCompile(`^\s*\{\s*(?:"metadata":\s*\{[^{}]*\},\s*)?"traces":\s*\[`)
	indentedRecord = regexp.MustCompile(`^\s*\{[ \t\r]*\n\s*"`)
)

// text returns a reader of the file as UTF-8. It ends quietly at damage.
func (l layout) text(raw io.Reader) io.Reader {
	if l.gzip {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return failingReader{err}
		}
		raw = unzipped
	}
	if l.utf16 {
		raw = transform.NewReader(raw, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	}
	return raw
}

// withoutMark drops a byte order mark. Plain files are parsed in place, by offset, so they cannot go through a decoder.
func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// sniff finds a file's layout, and returns the text of up to limit bytes of it.
// full says that there were so many.
func sniff(raw io.ReaderAt, size int64, limit int) (l layout, text []byte, full bool) {
	text = make([]byte, min(size, int64(limit)))
	n, _ := raw.ReadAt(text, 0) // a short start is sniffed as it is
	if text = text[:n]; bytes.HasPrefix(text, gzipMagic[:2]) {
		l.gzip, text = true, unpackStart(raw, size, limit)
	}
	full = len(text) == limit
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		l.utf16 = true
		text, _ = io.ReadAll(layout{utf16: true}.text(bytes.NewReader(text))) // what is invalid is replaced, not refused
	}
	text = withoutMark(text)
	switch start := text[:min(len(text), layoutShowsIn)]; {
	case arrayOfRecords.Match(start):
		l.document, l.nesting = true, "["
	case listedRecords.Match(start):
		l.document, l.nesting = true, "{["
	case indentedRecord.Match(start):
		l.document = true
	}
	return l, text, full
}

// decode returns the file as plain lines, and what is wrong with its encoding.
func (f *File) decode(ctx context.Context, raw io.ReaderAt, size int64) (plain io.ReaderAt, plainSize int64, state *model.Warning, err error) {
	l, _, _ := sniff(raw, size, 2*layoutShowsIn)
	if l != f.layout {
		f.layout, f.gzip = l, gzipProgress{}
	}
	f.mu.Lock()
	if l == (layout{}) {
		f.decoded.discard()
		f.decoded = nil
	} else if f.decoded == nil {
		f.decoded, err = newSpool()
	}
	f.mu.Unlock()
	if f.decoded == nil {
		return raw, size, nil, err
	}
	// The spool is written over, not emptied: if the text begins as before, reading carries on.
	out := &spoolWriter{ctx: ctx, to: f.decoded}
	if l == (layout{gzip: true}) {
		state = f.gzip.update(raw, size, out)
	} else {
		state = convert(l, io.NewSectionReader(raw, 0, size), out)
	}
	if state != nil {
		state.File = f.Path
	}
	if out.err == nil {
		out.err = spoolError(f.decoded.Truncate(out.offset))
	}
	return f.decoded, out.offset, state, out.err
}

// convert decodes a whole file. Such files are seldom appended to, so each change starts afresh.
func convert(l layout, raw io.Reader, out io.Writer) *model.Warning {
	buffered := bufio.NewWriterSize(out, segmentSize)
	defer buffered.Flush()
	var err error
	if l.document {
		err = flatten(buffered, l.text(raw), l.nesting)
	} else {
		_, err = io.Copy(buffered, l.text(raw))
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &model.Warning{Message: "the file ends early: it was cut, or is still being written", Severity: model.Pending}
	case err != nil:
		return &model.Warning{Message: "the rest cannot be decoded: " + err.Error()}
	}
	return nil
}
