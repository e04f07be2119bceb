package wandb

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"evoscope/ingest/internal/logview"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/wire"
	"evoscope/model/logbook"
)

// The fields of an output record, which is one write to a stream, and of the others that are printed.
const (
	outputStream, outputTime, outputText = 1, 2, 3
	standardError                        = 0

	alertTitle, alertText, alertLevel = 1, 2, 3
	loggerText                        = 1
)

// console is the logs of a run's launches, in order. It implements logbook.Book.
type console struct{ paths []string }

func (c *console) Read(ctx context.Context, query logbook.Query) (logbook.Stretch, error) {
	var failure error
	stretch, err := logview.Gather(ctx, func(yield func(logview.Line) bool) {
		t := terminal{yield: yield}
		if query.Around.Line == 0 {
			t.wanted = query.Around.Time
		}
		for _, path := range c.paths {
			failure = cmp.Or(failure, eachRecord(ctx, path, t.print))
			t.flush()
		}
	}, query)
	stretch.Name = "as W&B recorded it"
	return stretch, cmp.Or(err, failure)
}

// eachRecord reads a log from its start, for as long as use returns true.
func eachRecord(ctx context.Context, path string, use func(kind protowire.Number, body []byte) bool) error {
	file, err := tail.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const largestRecord = 256 << 20
	buf := make([]byte, 2*blockSize)
	for offset := int64(0); ctx.Err() == nil && len(buf) <= largestRecord; {
		n, err := file.ReadAt(buf, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		s := scanner{data: buf[:n], offset: offset}
		done := 0
		for found := s.next(); found != noMore && found != badEnd; found = s.next() {
			done = s.at
			if found == wholeRecord && !use(open(s.payload)) {
				return nil
			}
		}
		if n < len(buf) {
			return nil
		}
		if done == 0 {
			buf = make([]byte, 4*len(buf))
		}
		offset += int64(done)
	}
	return ctx.Err()
}

// terminal joins the pieces that were written to two streams into lines.
type terminal struct {
	yield   func(logview.Line) bool
	stopped bool
	wanted  float64 // a time, or 0
	now     float64
	streams [2]stream
}

type stream struct {
	line   []byte
	grader logview.Grader
}

func (t *terminal) print(kind protowire.Number, body []byte) bool {
	switch kind {
	case outputRecord, oldOutputRecord:
		s := &t.streams[min(wire.Bits(body, outputStream), 1)]
		text := wire.Nested(body, outputText)
		// An old record is a whole line, with or without its end.
		if kind == oldOutputRecord && len(s.line) > 0 && len(text) > 0 && text[0] != '\r' && text[0] != '\n' {
			t.end(s)
		}
		t.now = cmp.Or(seconds(wire.Nested(body, outputTime)), t.now)
		t.write(s, text)
	case loggerRecord:
		t.write(&t.streams[1], slices.Concat(bytes.TrimSuffix(wire.Nested(body, loggerText), []byte("\n")), []byte("\n")))
	case alertRecord:
		text := "W&B alert, " + wire.Text(body, alertLevel) + ": " + wire.Text(body, alertTitle) + ": " + wire.Text(body, alertText)
		t.write(new(stream), []byte(text+"\n"))
	}
	return !t.stopped
}

func (t *terminal) write(s *stream, text []byte) {
	for piece := range bytes.Lines(text) {
		s.line = append(s.line, piece...)
		if piece[len(piece)-1] == '\n' {
			t.end(s)
			continue
		}
		// A progress bar may draw itself for hours with no new line.
		if at := bytes.LastIndexByte(bytes.TrimRight(piece, "\r"), '\r'); at >= 0 {
			s.line = append(s.line[:0], piece[at:]...)
		}
	}
}

func (t *terminal) end(s *stream) {
	text := bytes.Clone(logview.Overwritten(s.line))
	s.line = s.line[:0]
	line := logview.Line{Text: text, Level: s.grader.Level(text), Time: t.now, Reached: t.wanted > 0 && t.now >= t.wanted}
	t.stopped = t.stopped || !t.yield(line)
}

// flush shows the lines that have no end.
func (t *terminal) flush() {
	for i := range t.streams {
		if len(t.streams[i].line) > 0 {
			t.end(&t.streams[i])
		}
	}
}
