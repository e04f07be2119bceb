package export_test

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"evoscope/model/export"
)

func logOf(t *testing.T, lines ...string) []export.Source {
	return load(t, writeFile(t, filepath.Join(t.TempDir(), "run.jsonl"), lines...))
}

func TestRecordsAreMergedSortedAndExact(t *testing.T) {
	out, report := write(t, logOf(t,
		`{"step": 2.0, "data": {"a": {"x": 1}, "big": 9007199254740993, "bad": NaN}}`,
		`{"step": 1, "data": {"api_key": "hidden", "note": "\u001b[2J"}}`,
		`{"step": 2, "data": {"a": {"y": -2.5}}}`,
	), export.Options{What: export.Records})
	equal(t, "rows", out, `{"step":1,"data":{"api_key":"********","note":"\u001b[2J"}}
{"step":2,"data":{"a":{"x":1,"y":-2.5},"big":9007199254740993,"bad":null}}
`)
	equal(t, "report", report, export.Report{Rows: 2, NonFinite: 1, MaskedSettings: 1})
}

func TestColumnsNeverCollide(t *testing.T) {
	out, report := write(t, logOf(t,
		`{"step": 1, "data": {"a/b": 1, "a": {"b": 2}, "a/b_2": 3, "step": 4, "run": 5}}`,
		`{"step": 2, "data": {"a": [1, "x"], "none": {}}}`,
	), export.Options{What: export.Records, Format: export.CSV})
	equal(t, "rows", out, "step,a/b,a/b_3,a/b_2,step_2,run_2,a,none\n1,1,2,3,4,5,,\n2,,,,,,\"[1,\"\"x\"\"]\",{}\n")
	equal(t, "renamed", report.Renamed[0], export.Renamed{Keys: []string{"a", "b"}, Column: "a/b_3"})
}

func TestCSVCells(t *testing.T) {
	for value, want := range map[string]string{
		`-1.5`: `-1.5`, `"-1.5"`: `-1.5`, `"-1.5x"`: `'-1.5x`, `"=A1"`: `'=A1`, `"+x"`: `'+x`, `" @x"`: `' @x`, `"\tx"`: "\"'\tx\"", `"'=A1"`: `''=A1`,
		`"'''doc"`: `'''doc`, `"a;=b"`: `"a;=b"`, `""`: `""`, `null`: ``, `-Infinity`: ``, `true`: `true`, `"a\"b\nc"`: "\"a\"\"b\nc\"",
	} {
		out, _ := write(t, logOf(t, `{"step": 1, "data": {"=m": `+value+`}}`), export.Options{What: export.Records, Format: export.CSV})
		equal(t, value, out, "step,'=m\n1,"+want+"\n")
	}
}

func TestParquetRecordsGetTypesThatLoseNothing(t *testing.T) {
	out, _ := write(t, logOf(t,
		`{"step": 1, "data": {"long": 9007199254740993, "real": 1, "flag": true, "text": "x", "mixed": 1, "wide": 9007199254740993, "list": [1, 2.5]}}`,
		`{"step": 1.5, "data": {"long": 1, "real": 0.5, "flag": false, "text": "y", "mixed": "z", "wide": 0.5, "list": []}}`,
	), export.Options{What: export.Records, Format: export.Parquet})
	file, err := parquet.OpenFile(strings.NewReader(out), int64(len(out)))
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]parquet.Row, 2)
	if n, err := parquet.NewReader(file).ReadRows(rows); n != 2 {
		t.Fatal(n, err)
	}
	var got []string
	for _, row := range rows {
		var cells []string
		for _, v := range row {
			if v.IsNull() {
				cells = append(cells, "none")
			} else {
				cells = append(cells, v.Kind().String()+":"+v.String())
			}
		}
		got = append(got, strings.Join(cells, " "))
	}
	equal(t, "rows", got, []string{
		`DOUBLE:1 INT64:9007199254740993 DOUBLE:1 BOOLEAN:true BYTE_ARRAY:x BYTE_ARRAY:1 BYTE_ARRAY:9007199254740993 DOUBLE:1 DOUBLE:2.5`,
		`DOUBLE:1.5 INT64:1 DOUBLE:0.5 BOOLEAN:false BYTE_ARRAY:y BYTE_ARRAY:"z" BYTE_ARRAY:0.5 none`,
	})
}

func TestRecordChangedOnDisk(t *testing.T) {
	sources := logOf(t, `{"step": 1, "data": {"a": 1}}`, `{"step": 2, "data": {"a": 7}}`, `{"step": 3, "data": {"a": 3}}`)
	damage(t, sources[0].Run.Path, "7", "8")
	o := export.Options{What: export.Records, Format: export.CSV}
	if _, err := export.Write(t.Context(), io.Discard, sources, o); !errors.As(err, new(export.UnreadableError)) || !strings.Contains(err.Error(), "run.jsonl:2") {
		t.Errorf("got %v, want the file and line", err)
	}
	skipped := 0
	o.Skip = func(error) { skipped++ }
	out, report := write(t, sources, o)
	equal(t, "rows", out, "step,a\n1,1\n3,3\n")
	equal(t, "skipped", [2]int{skipped, report.LeftOut[export.Unreadable]}, [2]int{1, 1})
}

func TestNumbersInQuotes(t *testing.T) {
	sources := logOf(t,
		`{"step": 1, "data": {"loss": "-2.50", "list": ["1", 2], "commit": "1234", "hash": "12e4567"}}`,
		`{"step": 2, "data": {"loss": "NaN", "commit": "abc9", "hash": "007"}}`,
	)
	out, report := write(t, sources, export.Options{What: export.Records})
	equal(t, "JSONL", out, `{"step":1,"data":{"loss":-2.50,"list":[1,2],"commit":"1234","hash":"12e4567"}}
{"step":2,"data":{"loss":null,"commit":"abc9","hash":"007"}}
`)
	equal(t, "non-finite", report.NonFinite, 1)
	out, _ = write(t, sources, export.Options{What: export.Records, Format: export.Parquet})
	rows := readParquet[struct {
		Loss   *float64 `parquet:"loss"`
		Commit *string  `parquet:"commit"`
	}](t, out)
	equal(t, "Parquet", show(rows[0].Loss)+" "+show(rows[0].Commit)+" "+show(rows[1].Commit), "-2.5 1234 abc9")
}

func TestSparseColumnsKeepTheirRows(t *testing.T) {
	const steps, names = 9000, 300
	sources := load(t, sparseLog(t, steps, names))
	out, _ := write(t, sources, export.Options{What: export.Records, Format: export.Parquet})
	for step, row := range readParquet[struct {
		First *float64 `parquet:"m0"`
		Other *float64 `parquet:"m119"`
	}](t, out) {
		want := [2]string{"null", "null"}
		if place := step % names; place < 2 {
			want[place] = fmt.Sprint(step, ".5")
		}
		equal(t, fmt.Sprint("step ", step), [2]string{show(row.First), show(row.Other)}, want)
	}
	equal(t, "rows", countRows(t, export.Parquet, out), steps)
	out, _ = write(t, sources, export.Options{What: export.Records, Format: export.CSV})
	equal(t, "CSV", strings.Split(out, "\n")[2], "1,,1.5"+strings.Repeat(",", names-2))
}

func TestALongListStaysOneRow(t *testing.T) {
	const length = 20_000
	long := `{"step": 1, "data": {"w": [` + strings.Repeat("1, ", length-1) + `2]}}`
	out, _ := write(t, logOf(t, long, `{"step": 2, "data": {"x": 0}}`, `{"step": 3, "data": {"w": [3]}}`), export.Options{What: export.Records, Format: export.Parquet})
	rows := readParquet[struct {
		W []float64 `parquet:"w,list,optional" parquet-element:",optional"`
	}](t, out)
	equal(t, "lengths", []int{len(rows), len(rows[0].W), len(rows[1].W)}, []int{3, length, 0})
	equal(t, "ends", []float64{rows[0].W[length-1], rows[2].W[0]}, []float64{2, 3})
}

func TestALargeRecordIsWrittenAsASmallOneIs(t *testing.T) {
	const data = `{"flat": [1, -2.5e3, null, NaN], "deep": [[1, -Infinity], [], [[2]]], "none": [ ], "mixed": [[1], true, "3"]}`
	small := logOf(t, `{"step": 1, "data": `+data+`}`)
	large := logOf(t, `{"step": 1, "data": `+data+`, "pad": "`+strings.Repeat("x", 1<<20)+`"}`)
	writes, err := large[0].Run.Log.Store.Load(large[0].Run.Log.Entry(0).Spans)
	if err != nil || !writes[0].Get("deep").Packed() {
		t.Fatalf("the large record's arrays are not packed (%v)", err)
	}
	for _, format := range formats {
		want, wantReport := write(t, small, export.Options{What: export.Records, Format: format})
		got, report := write(t, large, export.Options{What: export.Records, Format: format})
		equal(t, string(format), got, want)
		equal(t, string(format), report, wantReport)
	}
}
