package export

import (
	"errors"
	"io"

	"evoscope/model/export/internal/hdf5"
)

// hdf5Encoder writes each column as a dataset. HDF5 has no null: a number becomes NaN, and a text empty.
type hdf5Encoder struct {
	file    *hdf5.Writer
	columns []hdf5.Column
}

func newHDF5(out io.Writer, columns []column) (encoder, error) {
	file, ok := out.(io.WriterAt)
	if !ok {
		return nil, errors.New("HDF5 can only be written to a file")
	}
	types := map[kind]hdf5.Type{asText: hdf5.Text, asFloat: hdf5.Float, asBool: hdf5.Bool}
	e := new(hdf5Encoder)
	for _, c := range columns {
		t, flat := types[c.kind]
		if !flat {
			return nil, errors.New("HDF5 is only for transitions in the d4rl layout")
		}
		e.columns = append(e.columns, hdf5.Column{Name: c.name, Type: t})
	}
	e.file = hdf5.NewWriter(file, e.columns)
	return e, nil
}

func (e *hdf5Encoder) write(r row) error {
	for i, cell := range r.cells {
		switch e.columns[i].Type {
		case hdf5.Text:
			e.file.AddText(i, validText(cell.Text))
		case hdf5.Float:
			e.file.AddFloat(i, cell.Float())
		case hdf5.Bool:
			e.file.AddBool(i, cell.Text == "true")
		}
	}
	return e.file.Err()
}

func (e *hdf5Encoder) close() error { return e.file.Close() }
