package dumps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/rollouts"
)

// table reads one of TRL's Parquet files, which is written whole. A sample's offset is its row.
type table struct {
	location
	file  *tail.File
	cache *cache
	stamp tail.Stamp
}

func (t *table) Read(_ context.Context, out tail.Sink) bool {
	info, err := t.file.Stat()
	if changed, _ := t.stamp.Update(info); !changed || err != nil {
		return false
	}
	path := t.file.Path
	records, err := t.records()
	var problems []model.Warning
	if err != nil {
		problems = append(problems, model.Warning{File: path, Message: err.Error(), Severity: model.Pending})
	}
	var samples []rollouts.Sample
	for row, record := range records {
		if sample, err := t.sampleOf(row, record); err != nil {
			problems = append(problems, model.Warning{File: path, Line: row + 1, Message: err.Error()})
		} else {
			samples = append(samples, sample)
		}
	}
	retract(out, path)
	send(out, &rollouts.Source{Path: path, Store: t, Summed: true}, samples)
	out.Apply(func(r *model.Run) {
		r.Touch(info.ModTime())
		r.ForgetWarnings(path)
		for _, problem := range problems {
			r.Warn(problem)
		}
	})
	return true
}

func (t *table) Retract(out tail.Sink) {
	t.stamp = tail.Stamp{}
	retract(out, t.file.Path)
	out.Apply(func(r *model.Run) { r.ForgetWarnings(t.file.Path) })
}

func (t *table) sampleOf(row int, record jsontree.Value) (rollouts.Sample, error) {
	text := tableText(record)
	sample := rollouts.Sample{
		Split:             rollouts.Train,
		Step:              t.step,
		Prompt:            rollouts.DigestOf([]byte(text.Prompt)),
		Total:             math.NaN(),
		RecordedAdvantage: record.Get("advantage").Float(),
		Length:            utf8.RuneCountInString(text.Completion),
		Place:             rollouts.Place{Offset: int64(row), Line: int32(row + 1), Sum: sumOf(text)},
	}
	sample.Problem, sample.GroupKey = sample.Prompt, sample.Prompt
	if record.Get("prompt").Kind == jsontree.Null || record.Get("completion").Kind == jsontree.Null {
		return sample, errors.New(`the row has no "prompt" or no "completion"`)
	}
	for _, cell := range record.Items {
		// A reward is always a float, so whole-number columns are the user's own.
		isFloat := cell.Kind == jsontree.Number && strings.Trim(cell.Text, "-0123456789") != ""
		if isFloat && cell.Key != "advantage" && len(sample.Scores) < mostScores {
			sample.Scores = append(sample.Scores, rollouts.Score{Name: cell.Key, Value: cell.Float()})
		}
	}
	return sample, nil
}

func tableText(record jsontree.Value) rollouts.Text {
	return rollouts.Text{Prompt: plain(record.Get("prompt")), Completion: plain(record.Get("completion")), Raw: record}
}

func sumOf(text rollouts.Text) uint32 {
	return tail.Checksum([]byte(text.Prompt)) ^ tail.Checksum([]byte(text.Completion))<<1
}

// Load implements rollouts.Store.
func (t *table) Load(sample *rollouts.Sample) (rollouts.Text, error) {
	path := t.file.Path
	records, err := cached(t.cache, path, path, t.records)
	if err != nil {
		return rollouts.Text{}, errors.New(tail.Unreadable(path, err).String())
	}
	if row := int(sample.Place.Offset); row < len(records) {
		if text := tableText(records[row]); sumOf(text) == sample.Place.Sum {
			return text, nil
		}
	}
	return rollouts.Text{}, fmt.Errorf("%s has changed on disk", path)
}

var errNotWhole = errors.New("not a whole Parquet file: it is cut, damaged, or still being written")

// records returns the rows as objects, as far as they can be read.
func (t *table) records() (records []jsontree.Value, err error) {
	defer func() {
		if recover() != nil { // the library panics at some damage
			err = errNotWhole
		}
	}()
	err = t.file.WithBytes(func(raw io.ReaderAt, size int64) error {
		file, err := parquet.OpenFile(raw, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return errNotWhole
		}
		reader := parquet.NewReader(file)
		defer reader.Close()
		columns, rows := file.Schema().Columns(), make([]parquet.Row, 64)
		for {
			n, err := reader.ReadRows(rows)
			for _, row := range rows[:n] {
				records = append(records, recordOf(row, columns))
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return errNotWhole
			}
		}
	})
	return records, err
}

// recordOf names a row's values. Those of a nested column are listed under its path.
func recordOf(row parquet.Row, columns [][]string) jsontree.Value {
	record := jsontree.Value{Kind: jsontree.Object}
	for column, values := range row.Range {
		path := columns[column]
		if len(path) == 1 && len(values) == 1 {
			record.Items = append(record.Items, cellOf(values[0]).Named(path[0]))
			continue
		}
		list := jsontree.Value{Kind: jsontree.Array, Key: strings.Join(path, "/")}
		for _, value := range values {
			list.Items = append(list.Items, cellOf(value))
		}
		record.Items = append(record.Items, list)
	}
	return record
}

func cellOf(v parquet.Value) jsontree.Value {
	var number jsontree.Value
	switch {
	case v.IsNull():
		return jsontree.Value{}
	case v.Kind() == parquet.Boolean:
		return jsontree.Value{Kind: jsontree.Bool, Text: strconv.FormatBool(v.Boolean())}
	case v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64:
		return jsontree.Value{Kind: jsontree.Number, Text: v.String()}
	case v.Kind() == parquet.Float:
		number = jsontree.Float(float64(v.Float()))
	case v.Kind() == parquet.Double:
		number = jsontree.Float(v.Double())
	default:
		return jsontree.Value{Kind: jsontree.String, Text: strings.ToValidUTF8(v.String(), "\uFFFD")}
	}
	if strings.Trim(number.Text, "-0123456789") == "" {
		number.Text += ".0" // as Python writes it, so that it stays a float
	}
	return number
}
