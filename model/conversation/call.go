package conversation

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// CallIn reads what stands between a model's tool_call tags. What is not the usual JSON is kept as the input.
func CallIn(text string) Call {
	var written struct {
		Name      string
		Arguments json.RawMessage
	}
	if json.Unmarshal([]byte(text), &written) != nil || written.Name == "" {
		return Call{Tool: "unparsed", Input: text}
	}
	return Call{Tool: written.Name, Input: string(written.Arguments)}
}

// Readable returns the input with each argument under its name, and code on its own lines.
func (c Call) Readable() string {
	var arguments map[string]json.RawMessage
	if json.Unmarshal([]byte(c.Input), &arguments) != nil || len(arguments) == 0 {
		return c.Input
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := string(arguments[name])
		_ = json.Unmarshal(arguments[name], &value) // what is no string stays as JSON
		if strings.Contains(value, "\n") {
			lines = append(lines, name+":", value)
		} else {
			lines = append(lines, name+": "+value)
		}
	}
	return strings.Join(lines, "\n")
}
