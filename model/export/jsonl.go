package export

import (
	"io"
	"iter"

	"evoscope/model/jsontree"
)

// jsonlEncoder writes one object a line.
type jsonlEncoder struct {
	out     io.Writer
	columns []column
	line    []byte
}

func (e *jsonlEncoder) write(r row) error {
	e.line = appendFields(append(e.line[:0], '{'), e.columns, r.cells)
	if r.tail != nil {
		last := e.columns[len(e.columns)-1]
		e.line = append(jsontree.AppendString(append(e.line, ','), last.name), ':')
		if err := e.emit(e.line); err != nil {
			return err
		}
		if err := streamList(last, r.tail, &e.line, e.emit); err != nil {
			return err
		}
		e.line = e.line[:0]
	}
	e.line = append(e.line, "}\n"...)
	return e.emit(e.line)
}

func (e *jsonlEncoder) emit(part []byte) error {
	_, err := e.out.Write(part)
	return err
}

func (*jsonlEncoder) close() error { return nil }

// streamList emits a list as JSON, holding one item at a time in buf.
func streamList(list column, items iter.Seq2[value, error], buf *[]byte, emit func([]byte) error) error {
	*buf = append((*buf)[:0], '[')
	first := true
	for item, err := range items {
		if err != nil {
			return err
		}
		if !first {
			*buf = append(*buf, ',')
		}
		*buf = appendJSON(*buf, list.fields[0], item)
		if err := emit(*buf); err != nil {
			return err
		}
		*buf, first = (*buf)[:0], false
	}
	return emit(append(*buf, ']'))
}

func appendFields(out []byte, fields []column, cells []value) []byte {
	for i, cell := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(append(jsontree.AppendString(out, fields[i].name), ':'), fields[i], cell)
	}
	return out
}

func appendJSON(out []byte, c column, v value) []byte {
	switch {
	case v.Packed():
	case v.Kind == jsontree.Array && c.kind == asGroup:
		return append(appendFields(append(out, '{'), c.fields, v.Items), '}')
	case v.Kind == jsontree.Array && c.kind == asList:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, c.fields[0], item)
		}
		return append(out, ']')
	}
	return v.AppendJSON(out)
}
