package tail

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"evoscope/ingest/internal/pyjson"
)

// collector is a Format that keeps each record as it was written.
type collector struct{ records []string }

type collectorChunk struct {
	to      *collector
	records []string
}

func (c *collector) NewChunk() Chunk               { return JSONChunk(&collectorChunk{to: c}) }
func (*collector) Whole(line []byte) (int, string) { return WholeJSON(line) }
func (c *collector) Retract(Sink)                  { c.records = nil }
func (c *collectorChunk) Send(Sink, int)           { c.to.records = append(c.to.records, c.records...) }

func (c *collectorChunk) Parse(s *pyjson.Scanner, _ Place) error {
	if s.Skip(); s.Err() == nil {
		c.records = append(c.records, string(s.Since(0)))
	}
	return nil
}

func recordsOn(line string) ([]string, error) {
	var c collectorChunk
	err := JSONChunk(&c).Line([]byte(line), Place{Holed: strings.Contains(line, "\x00")})
	return c.records, err
}

var examples = []string{
	`{"step": 1, "data": {"step": 5, "x": [{"step": 6}, {"y": "{\"step\": 7}"}]}}`,
	`{"step": 1, "eval": {"step": 5, "loss": 0.25}, "note": "a, b: [{", "ok": true}`,
	`{"iteration": 1, "timestamp": 2, "parent_id": "a", "artifacts": {"iteration": 3, "blob": {"a": null}}}`,
	"{\"spaced\": {\"by\":\r{\"a\": null}}}",
}

func TestGluedRecordIsRecoveredAtEveryCut(t *testing.T) {
	for _, record := range examples {
		for n := 1; n < len(record); n++ {
			if got, err := recordsOn(record[:n] + record); !slices.Equal(got, []string{record}) || !errors.Is(err, errGlued) {
				t.Errorf("%s: got %q, %v", record[:n], got, err)
			}
			if got, err := recordsOn(record[:n]); len(got) > 0 || err == nil {
				t.Errorf("%s alone: got %q, %v", record[:n], got, err)
			}
		}
	}
}

// FuzzGlued damages records by cuts and holes. All that is recovered must be one of them.
func FuzzGlued(f *testing.F) {
	for _, record := range examples {
		for n := range uint8(len(record)) {
			f.Add(record, n, uint8(strings.Index(record, "}")+1), n)
		}
	}
	f.Fuzz(func(t *testing.T, record string, cut, again, mode uint8) {
		if _, _ = recordsOn(record); !json.Valid([]byte(record)) || record[0] != '{' || record[len(record)-1] != '}' || resemblesItself(record) {
			return
		}
		line := record[:int(cut)%len(record)] + []string{"", "\x00"}[mode&1] + record[:int(again)%len(record)] + []string{"", record}[mode>>1&1]
		got, _ := recordsOn(line)
		if i := slices.IndexFunc(got, func(s string) bool { return s != record }); i >= 0 {
			t.Fatalf("%q gave %s", line, got[i])
		}
	})
}

// resemblesItself finds records that, once cut, cannot be told from two: those with a
// nested object that has all their keys up to it, or with an object spelt across strings.
func resemblesItself(record string) bool {
	for at := 1; at < len(record); at++ {
		if record[at] == '{' {
			before, own := firstKeys([]byte(record[:at])), firstKeys([]byte(record[at:]))
			if _, err := pyjson.Parse([]byte(record[:at] + "\x01")); len(own) > 0 && errors.Is(err, pyjson.ErrCut) ||
				len(own) >= len(before) && slices.Equal(own[:len(before)], before) {
				return true
			}
		}
	}
	return false
}

func FuzzFlatten(f *testing.F) {
	for _, record := range append(examples, `{"a": "x\\", "b": "] é"}`, `{"a": [1 2]}`, `{"a": tr ue}`, `1 0`, `{}`, `]}"`) {
		f.Add(record)
	}
	f.Fuzz(func(t *testing.T, record string) {
		flat := func(text, nesting string) string {
			var out strings.Builder
			w := bufio.NewWriter(&out)
			_ = flatten(w, strings.NewReader(text), nesting) // damaged text may end early
			w.Flush()
			return out.String()
		}
		var compact, indented bytes.Buffer
		if json.Compact(&compact, []byte(record)) != nil || record[0] != '{' {
			if got := flat(record, ""); json.Valid([]byte(got)) && !json.Valid([]byte(record)) && strings.Trim(record, "{}[]\":0123456789 ") == "" {
				t.Fatalf("damage was hidden: %s", got)
			}
			return
		}
		if json.Indent(&indented, []byte(`{"traces": [`+record+`, `+record+`]}`), "", " ") != nil {
			return // it is too deep
		}
		// Each record stays on the line on which it began.
		var want strings.Builder
		for line := range strings.Lines(indented.String()) {
			if strings.HasPrefix(line, "  {") {
				want.Write(compact.Bytes())
			}
			want.WriteString(line[len(strings.TrimSuffix(line, "\n")):])
		}
		if got := flat(indented.String(), "{["); got != want.String() {
			t.Fatalf("got %q, want %q", got, want.String())
		}
	})
}
