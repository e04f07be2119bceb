package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

// promise is what one command printed in the first release.
type promise struct {
	Command string
	// Fields are paths with their types, such as ".runs[].name:string".
	Fields []string
	// Columns are the keys of an exported row, in order.
	Columns []string
}

func TestReleasedFieldsAndColumnsRemain(t *testing.T) {
	t.Chdir("../../testdata")
	file, err := os.Open("released/outputs.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var p promise
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		t.Run(p.Command, p.check)
	}
}

func (p promise) check(t *testing.T) {
	out := command("", strings.Fields(p.Command)...)
	if out.status != exitDone {
		t.Fatalf("status %d: %s", out.status, out.stderr)
	}
	found := map[string]bool{}
	for decoder := json.NewDecoder(strings.NewReader(out.stdout)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(err)
		}
		noteFields(found, "", value)
	}
	for _, field := range p.Fields {
		if !found[field] {
			t.Errorf("%s is gone", field)
		}
	}
	if columns := firstKeys(t, out.stdout); !slices.Equal(columns[:min(len(columns), len(p.Columns))], p.Columns) {
		t.Errorf("the columns are %v, which do not begin with %v", columns, p.Columns)
	}
}

func noteFields(found map[string]bool, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			noteFields(found, path+"."+key, item)
		}
	case []any:
		for _, item := range value {
			noteFields(found, path+"[]", item)
		}
	case string:
		found[path+":string"] = true
	case float64:
		found[path+":number"] = true
	case bool:
		found[path+":bool"] = true
	}
}

// firstKeys returns the keys of the first JSON object in a text, in order.
func firstKeys(t *testing.T, text string) []string {
	decoder := json.NewDecoder(strings.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		t.Fatal(err)
	}
	var keys []string
	for decoder.More() {
		key, err := decoder.Token()
		if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, key.(string))
	}
	return keys
}
