package training

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// largestYAML is parsed whole. Lightning can save megabytes of Python objects among a few settings.
const largestYAML = 256 << 10

var plainSetting = regexp.MustCompile(`(?m)^[\w./-]{1,100}: [\w./+-]{1,200}\r?$`)

// ParseSettings reads an object in JSON or YAML, and masks it. Anything else gives null.
func ParseSettings(data []byte) (jsontree.Value, error) {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		var s pyjson.Scanner
		s.Reset(data)
		settings := s.Kept()
		if err := s.End(); err != nil {
			return jsontree.Value{}, err
		}
		return secret.Masked(settings), nil
	}
	if len(data) > largestYAML {
		const mostSettings = 1000
		data = bytes.Join(plainSetting.FindAll(data, mostSettings), []byte("\n"))
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return jsontree.Value{}, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return jsontree.Value{}, nil
	}
	return secret.Masked(fromYAML(document.Content[0])), nil
}

func fromYAML(n *yaml.Node) jsontree.Value {
	switch {
	case n.Kind == yaml.AliasNode && n.Alias.Kind == yaml.ScalarNode:
		return fromYAML(n.Alias)
	case n.Kind == yaml.AliasNode: // spelling it out could multiply the file's size without bound
		return jsontree.Value{Kind: jsontree.String, Text: "*" + n.Value}
	case n.Kind == yaml.MappingNode:
		object := jsontree.Value{Kind: jsontree.Object}
		for i := 0; i+1 < len(n.Content); i += 2 {
			object.Items = append(object.Items, fromYAML(n.Content[i+1]).Named(n.Content[i].Value))
		}
		return object
	case n.Kind == yaml.SequenceNode:
		array := jsontree.Value{Kind: jsontree.Array}
		for _, item := range n.Content {
			array.Items = append(array.Items, fromYAML(item))
		}
		return array
	case strings.Contains(n.Tag, "python/name:"):
		_, name, _ := strings.Cut(n.Tag, "python/name:")
		return jsontree.Value{Kind: jsontree.String, Text: name}
	case n.Tag == "!!str":
		return jsontree.Value{Kind: jsontree.String, Text: n.Value}
	case n.Tag == "!!null":
		return jsontree.Value{}
	}
	return Scalar(n.Value)
}

// Scalar reads a text as the number, boolean or None that it spells, or else as a string.
func Scalar(text string) jsontree.Value {
	if _, ok := pyjson.NumberIn([]byte(text)); ok {
		return jsontree.Value{Kind: jsontree.Number, Text: strings.TrimSpace(text)}
	}
	switch text {
	case "True", "true", "False", "false":
		return jsontree.Value{Kind: jsontree.Bool, Text: strings.ToLower(text)}
	case "None":
		return jsontree.Value{}
	}
	return jsontree.Value{Kind: jsontree.String, Text: text}
}
