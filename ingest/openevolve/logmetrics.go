package openevolve

import (
	"regexp"
	"strconv"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

var (
	// deltas opens the changes that older versions append. The letter's bytes depend on the log's encoding.
	deltas = regexp.MustCompile(` \((?:Δ|\\u0394|[^\x00-\x7f]{1,2}|\?): `)
	// nextMetric ends free text. The log prints every number to four decimals, so
	// "shape (3,), n=5" in a message is not taken for a metric.
	nextMetric = regexp.MustCompile(`, [\pL_][\pL\pN_./@-]*=(?:-?\d+\.\d{4}(?:, |$)|-?inf|nan|[^\d.-]|$)`)
)

// parseLogMetrics reads "a=0.3000, b=nan, error=free text, d={'python': 'repr'}".
// ok is false if the run has too many names.
func parseLogMetrics(text string, table *fieldTable) (metrics lineage.Metrics, ok bool) {
	if strings.Contains(text, ": ") {
		if found := deltas.FindAllStringIndex(text, -1); found != nil {
			text = text[:found[len(found)-1][0]]
		}
	}
	metrics = lineage.Metrics{}
	for {
		name, rest, found := strings.Cut(text, "=")
		if !found {
			return metrics, true
		}
		m := lineage.Metric{Field: table.get([]byte(name))}
		if m.Field == nil {
			return nil, false
		}
		var other jsontree.Value
		var numeric bool
		if m.Number, text, numeric = logNumber(rest); !numeric {
			other, text = logValue(rest)
			other = other.Named(m.Name).Masked()
			m.Field = &lineage.Field{Name: m.Name, Other: &other}
		}
		metrics = append(metrics, m)
	}
}

func logNumber(text string) (f float64, rest string, ok bool) {
	end := strings.IndexAny(text, ",\n")
	if end < 0 {
		end = len(text)
	}
	f, err := strconv.ParseFloat(strings.TrimRight(text[:end], " "), 64)
	rest, more := strings.CutPrefix(text[end:], ", ")
	if !more {
		// A line without a stamp after the last number is another writer's.
		return f, "", err == nil && !strings.HasPrefix(rest, ",")
	}
	return f, rest, err == nil && strings.Contains(rest, "=")
}

func logValue(text string) (value jsontree.Value, rest string) {
	if encoded, length := reprToJSON(text); length > 0 {
		rest, more := strings.CutPrefix(text[length:], ", ")
		if value, err := pyjson.Parse(encoded); err == nil && (more || strings.TrimSpace(rest) == "") {
			return value, rest
		}
	}
	if at := nextMetric.FindStringIndex(text); at != nil {
		text, rest = text[:at[0]], text[at[0]+len(", "):]
	}
	return jsontree.Value{Kind: jsontree.String, Text: strings.Clone(strings.TrimRight(text, "\n"))}, rest
}

var reprWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity"}

// reprToJSON translates the Python list, dict or constant at the start of a text,
// and returns its length there, or 0.
func reprToJSON(text string) (encoded []byte, length int) {
	depth := 0
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '{' || c == '[' || c == '(':
			encoded, depth, i = append(encoded, "{[["[strings.IndexByte("{[(", c)]), depth+1, i+1
		case depth > 0 && (c == '}' || c == ']' || c == ')'):
			encoded, depth, i = append(encoded, "}]]"[strings.IndexByte("}])", c)]), depth-1, i+1
		case depth > 0 && (c == '\'' || c == '"'):
			var content string
			content, i = reprString(text, i)
			encoded = jsontree.AppendString(encoded, content)
		default:
			word := text[i : i+len(text[i:])-len(strings.TrimLeft(text[i:], "TrueFalsNonif"))]
			if json, ok := reprWords[word]; ok {
				encoded, i = append(encoded, json...), i+len(word)
			} else if depth > 0 {
				encoded, i = append(encoded, text[i:i+max(len(word), 1)]...), i+max(len(word), 1)
			} else {
				return nil, 0
			}
		}
		if depth == 0 {
			return encoded, i
		}
	}
	return nil, 0
}

// reprString reads the quoted string at an offset, and returns the offset after it.
func reprString(text string, at int) (content string, end int) {
	quote, rest := text[at], text[at+1:]
	var out strings.Builder
	for rest != "" && rest[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			r, tail = rune(rest[0]), rest[1:]
		}
		out.WriteRune(r)
		rest = tail
	}
	return out.String(), min(len(text)-len(rest)+1, len(text))
}
