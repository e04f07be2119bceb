package tables

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"slices"

	"evoscope/ingest/internal/pyjson"
)

// syntax is how a table separates its cells and rows.
type syntax struct {
	delimiter byte
	newline   byte // "\r" in a file that has no "\n"
}

// rowLength returns the length of the first row with its newline, or -1 if it has none outside quotes.
// A quote that proves never to be closed ends with its line.
func (s syntax) rowLength(data []byte) int {
	for at := 0; ; {
		end := bytes.IndexByte(data[at:], s.newline)
		if end < 0 {
			return -1
		}
		end += at
		quote := bytes.IndexByte(data[at:end], '"')
		if quote < 0 {
			return end + 1
		}
		at += quote + 1
		if at > 1 && data[at-2] != s.delimiter {
			continue // within a cell, it is only a character
		}
		length := quotedLength(data[at:])
		switch {
		case length < 0 && s.areRows(data[end+1:], data[:end], at):
			return end + 1
		case length < 0:
			return -1
		case at+length > end && at+length < len(data) && !s.endsCell(data[at+length]): // it opens another row's cell
			return end + 1
		}
		at += length
	}
}

func (s syntax) endsCell(c byte) bool { return c == s.delimiter || c == '\n' || c == '\r' }

// areRows reports whether the lines after one with an open quote are rows like it, and so no part of its cell.
func (s syntax) areRows(lines, row []byte, quoteAt int) bool {
	const telling = 2
	delimiter := []byte{s.delimiter}
	fewest, most := bytes.Count(row[:quoteAt], delimiter)+1, bytes.Count(row, delimiter)+1
	for range telling {
		line, rest, whole := bytes.Cut(lines, []byte{s.newline})
		cells := bytes.Split(bytes.TrimRight(line, "\r"), delimiter)
		if !whole || len(cells) < max(fewest, 2) || len(cells) > most || !slices.ContainsFunc(cells, isPlainNumber) {
			return false
		}
		lines = rest
	}
	return true
}

func isPlainNumber(cell []byte) bool {
	_, length := pyjson.LeadingNumber(cell)
	return length > 0 && length == len(cell)
}

// hasOpenQuote reports whether a row ends inside a quoted cell.
func (s syntax) hasOpenQuote(row []byte) bool {
	return bytes.Count(row, []byte(`"`))%2 == 1 && s.rowLength(append(slices.Clip(row), s.newline)) < 0
}

// quotedLength returns the length up to and with the closing quote, or -1.
func quotedLength(data []byte) int {
	for at := 0; ; at++ {
		quote := bytes.IndexByte(data[at:], '"')
		if quote < 0 {
			return -1
		}
		at += quote + 1
		if at == len(data) || data[at] != '"' {
			return at
		}
	}
}

// wholeLength returns how much of the data is rows with their newlines.
func (s syntax) wholeLength(data []byte) (length int) {
	if bytes.IndexByte(data, '"') < 0 {
		return bytes.LastIndexByte(data, s.newline) + 1
	}
	for {
		row := s.rowLength(data[length:])
		if row < 0 {
			return length
		}
		length += row
	}
}

// firstRow returns the first row without its line end, and its length with it.
func (s syntax) firstRow(data []byte) (row []byte, length int) {
	length = s.rowLength(data)
	if length < 0 { // it has no newline, or a quote that is not closed
		length = cmp.Or(bytes.IndexByte(data, s.newline)+1, len(data))
	}
	row = data[:length]
	for len(row) > 0 && (row[len(row)-1] == '\n' || row[len(row)-1] == '\r') {
		row = row[:len(row)-1]
	}
	return row, length
}

var errQuotes = errors.New("the row's quotes do not match")

// splitter divides rows into cells, which last until the next row.
type splitter struct {
	delimiter byte
	cells     [][]byte
	row       bytes.Reader
	buffered  *bufio.Reader
	quoted    *csv.Reader
}

func (s *splitter) split(row []byte) ([][]byte, error) {
	s.cells = s.cells[:0]
	if bytes.IndexByte(row, '"') >= 0 {
		return s.splitQuoted(row)
	}
	for {
		end := bytes.IndexByte(row, s.delimiter)
		if end < 0 {
			s.cells = append(s.cells, row)
			return s.cells, nil
		}
		s.cells = append(s.cells, row[:end])
		row = row[end+1:]
	}
}

func (s *splitter) splitQuoted(row []byte) ([][]byte, error) {
	if s.quoted == nil {
		s.buffered = bufio.NewReader(nil)
		s.quoted = csv.NewReader(s.buffered)
		s.quoted.Comma = rune(s.delimiter)
		s.quoted.FieldsPerRecord = -1
		s.quoted.LazyQuotes = true
		s.quoted.ReuseRecord = true
	}
	s.row.Reset(row)
	s.buffered.Reset(&s.row)
	cells, err := s.quoted.Read()
	if err != nil {
		return nil, errQuotes
	}
	for _, cell := range cells {
		s.cells = append(s.cells, []byte(cell))
	}
	return s.cells, nil
}
