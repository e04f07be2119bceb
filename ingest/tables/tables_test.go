package tables

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"evoscope/ingest/internal/tail"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		cell         string
		decimalComma bool
		want         float64
	}{
		{"1e-3", false, 0.001}, {" +2.50 ", false, 2.5}, {".5", false, 0.5}, {"1,234.5", false, 1234.5}, {"1,234", false, 1234},
		{"1,234", true, 1.234}, {"1.234", true, 1234}, {"0.125", true, 0.125}, {"1.234,5", true, 1234.5}, {"1,5E-2", true, 0.015},
		{"12.5%", false, 0.125}, {"\u22123", false, -3}, {"tensor(0.25, device='cuda:0')", false, 0.25}, {"-inf", false, math.Inf(-1)},
	} {
		if got, kind := parseCell([]byte(c.cell), c.decimalComma); got != c.want || kind != numberCell {
			t.Errorf("%q is %v (kind %d), want %v", c.cell, got, kind, c.want)
		}
	}
	for _, cell := range []string{"74510_00000", "0x10", "True", "127.0.0.1", "2026-01-01", "[1, 2]"} {
		if _, kind := parseCell([]byte(cell), false); kind != textCell {
			t.Errorf("%q is no number, but has kind %d", cell, kind)
		}
	}
}

// FuzzRows holds the cutting and splitting of any valid table to encoding/csv's reading of it.
func FuzzRows(f *testing.F) {
	f.Add("step,note\n1,\"two\nlines, \"\"quoted\"\"\"\n2,\n")
	f.Add("step;loss\r\n1;0,5\r\r\n;\n\"open")
	f.Fuzz(func(t *testing.T, text string) {
		if l := layoutOf(&tail.Head{Text: []byte(text)}, ""); l.headerLine > 0 {
			parseBlock(l, []byte(text), 0, l.headerLine)
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		want, err := reader.ReadAll()
		if err != nil || strings.Contains(text, "\r") {
			return
		}
		var got [][]string
		split := splitter{delimiter: ','}
		for data := []byte(text); len(data) > 0; {
			row, length := syntax{',', '\n'}.firstRow(data)
			data = data[length:]
			if len(row) == 0 {
				continue
			}
			cells, _ := split.split(row)
			got = append(got, nil)
			for _, cell := range cells {
				got[len(got)-1] = append(got[len(got)-1], string(cell))
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// BenchmarkSplit compares the short cut for rows of numbers with encoding/csv.
func BenchmarkSplit(b *testing.B) {
	text := []byte("step,a,b,c,d\n")
	for i := range 5000 {
		text = fmt.Appendln(text, i, strings.Repeat(",0.12345678901234567", 4))
	}
	text = bytes.ReplaceAll(text, []byte(" "), nil)
	l := layoutOf(&tail.Head{Text: text}, "")
	for name, table := range map[string][]byte{"plain": text, "quoted": bytes.ReplaceAll(text, []byte("0.12345678901234567\n"), []byte("\"0.12345678901234567\"\n"))} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parseBlock(l, table, 0, 1)
			}
		})
	}
}
