package export

import (
	"cmp"
	"errors"
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"evoscope/model/jsontree"
)

// Sizes are in bytes before compression. A row group is held in memory until it is whole.
const (
	batchSize    = 64 << 10
	rowGroupSize = 16 << 20
	pageMemory   = 48 << 20
	// bufferedNull is what the library holds for each null of a page.
	bufferedNull = 5
	// largestRow keeps a page, which holds whole rows, within its 32-bit length.
	largestRow = 1 << 30
)

var errRowTooLarge = errors.New("a row of over 1 GiB does not fit in Parquet: use JSONL, or transitions with a layout")

// metricColumn is one entry of a metrics column. A Parquet map would suit the
// numbers, but would lose text and booleans, and not every reader takes one.
var metricColumn = groupOf("", leaf("name", asText), leaf("value", asFloat), leaf("json", asJSON))

// parquetEncoder takes rows apart into Parquet's leaf columns.
type parquetEncoder struct {
	writer           *parquet.GenericWriter[any]
	fields           []parquetField
	leaves           []parquetLeaf
	pageSize         int
	err              error // the first from the library
	batched, grouped int
	rows             int
	// nulls is a page of them, with which sparse columns catch up.
	nulls []parquet.Value
}

// parquetLeaf is the values that the library has yet to be given, and the size of the page that they will join.
type parquetLeaf struct {
	values   []parquet.Value
	pageUsed int
}

// parquetField is a column, with the range of leaves below it.
type parquetField struct {
	kind       kind
	fields     []parquetField
	first, end int
	// rows is how many a column at the top has been given.
	rows int
}

// levels say at which list a value repeats, how much of its path is present, and how many lists are around it.
type levels struct{ repetition, definition, lists int }

func newParquet(out io.Writer, columns []column) encoder {
	e := new(parquetEncoder)
	options := []parquet.WriterOption{
		parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncoding(&parquet.Plain),
		parquet.DataPageStatistics(false),
	}
	root, node := e.describe(groupOf("", columns...))
	schema := parquet.NewSchema("evoscope", node)
	for _, path := range schema.Columns() {
		// The least and greatest prompt would be copied whole into the footer, for each row group.
		if c, _ := schema.Lookup(path...); c.Node.Type().Kind() == parquet.ByteArray {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	// Each leaf has its own buffers, and a metric log may have thousands.
	e.pageSize = min(batchSize, max(1<<10, pageMemory/len(e.leaves)))
	e.nulls = make([]parquet.Value, e.pageSize/bufferedNull/4)
	// The library would end a page after any write. Since endFullPage does that, a long list can be written in parts.
	const never = math.MaxInt32
	options = append(options, schema, parquet.PageBufferSize(never), parquet.ColumnPageBuffers(parquet.NewChunkBufferPool(e.pageSize/8)))
	e.fields, e.writer = root.fields, parquet.NewGenericWriter[any](out, options...)
	return e
}

func (e *parquetEncoder) describe(c column) (parquetField, parquet.Node) {
	f := parquetField{kind: c.kind, first: len(e.leaves)}
	if c.kind == asMetrics {
		c.fields = []column{metricColumn}
	}
	var members []parquet.Field
	for _, field := range c.fields {
		child, node := e.describe(field)
		f.fields, members = append(f.fields, child), append(members, namedNode{parquet.Optional(node), field.name})
	}
	if len(c.fields) == 0 {
		e.leaves = append(e.leaves, parquetLeaf{})
	}
	f.end = len(e.leaves)
	switch c.kind {
	case asGroup:
		return f, orderedGroup{fields: members}
	case asList, asMetrics:
		return f, parquet.List(members[0])
	case asInteger:
		return f, parquet.Int(64)
	case asFloat:
		return f, parquet.Leaf(parquet.DoubleType)
	case asBool:
		return f, parquet.Leaf(parquet.BooleanType)
	}
	return f, parquet.String()
}

// orderedGroup keeps its fields in order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type namedNode struct {
	parquet.Node
	name string
}

func (n namedNode) Name() string { return n.name }

// Value finds the field in a map, as the fields of a parquet.Group do.
func (n namedNode) Value(base reflect.Value) reflect.Value {
	return base.MapIndex(reflect.ValueOf(n.name))
}

func (e *parquetEncoder) write(r row) error {
	for i, cell := range r.cells {
		e.put(&e.fields[i], cell, levels{})
		e.fields[i].rows++
	}
	for _, p := range r.sparse {
		f := &e.fields[p.column]
		e.catchUp(f)
		e.put(f, p.cell, levels{})
		f.rows++
	}
	e.rows++
	if r.tail != nil {
		list := &e.fields[len(e.fields)-1]
		list.rows++
		n := 0
		for item, err := range r.tail {
			if err != nil {
				return err
			}
			if e.putItem(list, item, n, levels{}); e.batched > largestRow {
				return errRowTooLarge
			}
			n++
		}
		if n == 0 {
			e.putNull(list, levels{definition: 1})
		}
	}
	if e.batched >= batchSize {
		e.drain()
	}
	if e.grouped < rowGroupSize || e.err != nil {
		return e.err
	}
	e.level()
	e.grouped = 0
	return cmp.Or(e.err, e.writer.Flush())
}

func (e *parquetEncoder) put(f *parquetField, v value, at levels) {
	if missing(v) {
		e.putNull(f, at)
		return
	}
	var cell parquet.Value
	switch f.kind {
	case asGroup:
		at.definition++
		for i := range f.fields {
			e.put(&f.fields[i], v.Items[i], at)
		}
		return
	case asList, asMetrics:
		empty := true
		for i, item := range v.Elements() {
			if f.kind == asMetrics {
				item = metricEntry(item)
			}
			e.putItem(f, item, i, at)
			empty = false
		}
		if empty {
			at.definition++
			e.putNull(f, at)
		}
		return
	case asInteger:
		n, _ := strconv.ParseInt(v.Text, 10, 64) // a column has this kind only if all its values parse
		cell = parquet.Int64Value(n)
	case asFloat:
		cell = parquet.DoubleValue(v.Float())
	case asBool:
		cell = parquet.BooleanValue(v.Text == "true")
	case asText:
		cell = parquet.ValueOf(validText(v.Text))
	case asJSON:
		encoded := v.AppendJSON(nil)
		cell = parquet.ByteArrayValue(encoded)
	}
	at.definition++
	e.add(f.first, cell, at)
}

// putItem adds the item at an index of a list, which counts twice in a path: as present, and as not empty.
func (e *parquetEncoder) putItem(list *parquetField, item value, index int, at levels) {
	at.definition, at.lists = at.definition+2, at.lists+1
	if index > 0 {
		at.repetition = at.lists
	}
	e.put(&list.fields[0], item, at)
}

func (e *parquetEncoder) putNull(f *parquetField, at levels) {
	for i := f.first; i < f.end; i++ {
		e.add(i, parquet.NullValue(), at)
	}
}

func metricEntry(metric value) value {
	name := knownText(metric.Key)
	if metric.Kind == jsontree.Number {
		return tuple(name, metric, value{})
	}
	return tuple(name, value{}, metric)
}

func (e *parquetEncoder) close() error {
	e.level()
	return cmp.Or(e.err, e.writer.Close())
}
