package autoresearch

import (
	"bytes"
	"slices"

	"evoscope/ingest/internal/tail"
)

// lines gathers a log's text. It is parsed whole, since a new row may change what all the others mean.
type lines struct {
	whole []byte
	// last is a line with no newline, as agents often leave their latest row.
	last []byte
	// rewritten is set when the text is taken back.
	rewritten bool
}

func (l *lines) text() []byte { return slices.Concat(l.whole, l.last) }

func (l *lines) NewChunk() tail.Chunk { return &chunk{of: l} }

// Whole leaves it to the parsers to say whether the line is.
func (l *lines) Whole(line []byte) (length int, pending string) {
	l.last = appendWithoutNUL(nil, line)
	return 0, ""
}

func (l *lines) Retract(tail.Sink) { *l = lines{rewritten: true} }

// IsRewritten implements tail.Rewritten: agents correct their rows.
func (*lines) IsRewritten() {}

type chunk struct {
	of   *lines
	text []byte
}

func (c *chunk) Line(line []byte, _ tail.Place) error {
	c.text = append(appendWithoutNUL(c.text, line), '\n')
	return nil
}

func (c *chunk) Send(tail.Sink, int) { c.of.whole = append(c.of.whole, c.text...) }

func appendWithoutNUL(text, line []byte) []byte {
	return append(text, bytes.ReplaceAll(line, []byte{0}, nil)...)
}
