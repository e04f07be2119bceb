package tables

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"
)

// sections are the stretches of a table that have a header of their own, with other columns
// or another order than the one before. It is safe for concurrent use.
type sections struct {
	first *layout

	mu    sync.Mutex
	later []section
}

type section struct {
	offset int64
	layout *layout
}

// at returns the layout of the row at an offset.
func (s *sections) at(offset int64) *layout {
	l, _ := s.stretch(offset, 0)
	return l
}

// stretch returns the layout at an offset, and how much of a length from there it holds for.
func (s *sections) stretch(offset int64, length int) (*layout, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := sort.Search(len(s.later), func(i int) bool { return s.later[i].offset > offset })
	if next < len(s.later) {
		length = int(min(int64(length), s.later[next].offset-offset))
	}
	if next == 0 {
		return s.first, length
	}
	return s.later[next-1].layout, length
}

// find notes the headers among some whole rows, which must be the next of the file. A header is looked for only
// where the name of the step occurs, so that the rows of numbers cost one search.
func (s *sections) find(rows []byte, offset int64) {
	l := s.at(offset)
	anchor := []byte(l.columns[max(l.step, 0)].name)
	if len(anchor) == 0 || l.writer == baselinesMonitor {
		return
	}
	at := 0
	for line := 0; offset == 0 && line < l.headerLine && at < len(rows); line++ {
		at += bytes.IndexByte(rows[at:], l.newline) + 1
	}
	split := splitter{delimiter: l.delimiter}
	for {
		hit := bytes.Index(rows[at:], anchor)
		if hit < 0 {
			return
		}
		for hit += at; at <= hit; { // row by row, since the name may stand in a quoted cell of many lines
			row, length := l.firstRow(rows[at:])
			if at+length > hit {
				cells, _ := split.split(row) // a bad row is reported when it is read
				if next := l.under(cells); next != nil {
					l = next
					s.mu.Lock()
					s.later = append(s.later, section{offset + int64(at), l})
					s.mu.Unlock()
				}
			}
			at += length
		}
	}
}

// under returns the layout of the rows below a row, if that is a header other than this layout's; or else nil.
func (l *layout) under(row [][]byte) *layout {
	var names []string
	for _, cell := range row {
		names = append(names, strings.TrimSpace(string(cell)))
	}
	if !slices.Contains(names, l.columns[max(l.step, 0)].name) || filled(names) < 2 || numbersIn(names) > 0 || l.isHeader(row) {
		return nil
	}
	next := *l
	next.columns = nil
	next.nameColumns(names)
	for i, c := range next.columns {
		if known := l.index(c.name); known >= 0 {
			next.columns[i].kind = l.columns[known].kind
		}
	}
	if l.step >= 0 {
		next.step = next.index(l.stepName())
	}
	return &next
}
