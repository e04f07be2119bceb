package pylog

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pyjson"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

var (
	// deltas opens the changes that older versions append. The letter's bytes depend on the log's encoding.
	deltas = regexp.MustCompile(` \((?:Δ|\\u0394|[^\x00-\x7f]{1,2}|\?): `)
	// cutNumber is the start of a number, or a whole one and the start of the next name.
	cutNumber = regexp.MustCompile(`^-?(?:\d*\.?\d*|inf?|i|nan?|n)(?:,[^=]*)?$`)
	// nextMetric ends free text. The log prints every number to four decimals, so
	// "shape (3,), n=5" in a message is not taken for a metric.
	nextMetric = regexp.MustCompile(`, [\pL_][\pL\pN_./@-]*=(?:-?\d+\.\d{4}(?:, |$)|-?inf|nan|[^\d.-]|$)`)
)

// Metrics reads "a=0.3000, b=nan, error=free text, d={'python': 'repr'}".
// ok is false if the run has too many names.
func Metrics(text string, table *fields.Table) (metrics lineage.Metrics, ok bool) {
	if strings.Contains(text, ": ") {
		if found := deltas.FindAllStringIndex(text, -1); found != nil {
			text = text[:found[len(found)-1][0]]
		}
	}
	const usualMost = 64
	metrics = make(lineage.Metrics, 0, min(strings.Count(text, "="), usualMost))
	for novel := false; ; {
		name, rest, found := strings.Cut(text, "=")
		if len(metrics) > curves.MaxNames || !found && novel && !table.Admit(metrics) {
			return nil, false
		} else if !found {
			return metrics, true
		}
		field, known := table.Get([]byte(name))
		m := lineage.Metric{Field: field}
		novel = novel || !known
		var numeric bool
		if m.Number, text, numeric = logNumber(rest); !numeric {
			var other jsontree.Value
			other, text = logValue(rest)
			other = secret.Masked(other.Named(m.Name))
			m = lineage.Metric{Field: &lineage.Field{Name: m.Name, Other: &other}}
		}
		metrics = append(metrics, m)
	}
}

func logNumber(text string) (f float64, rest string, ok bool) {
	end := strings.IndexAny(text, ",\n")
	if end < 0 {
		end = len(text)
	}
	number := strings.TrimRight(text[:end], " ")
	f, err := strconv.ParseFloat(number, 64)
	rest, more := strings.CutPrefix(text[end:], ", ")
	if !more {
		// The last number counts only with all its decimals, since the line may have
		// been cut. A line without a stamp after it is another writer's.
		_, decimals, _ := strings.Cut(number, ".")
		return f, "", err == nil && !strings.HasPrefix(rest, ",") && (len(decimals) >= 4 || math.IsNaN(f) || math.IsInf(f, 0))
	}
	return f, rest, err == nil && strings.Contains(rest, "=")
}

// EndsCut reports whether the last metric, a number in an earlier list, is now only the start of one.
func EndsCut(metrics, earlier lineage.Metrics) bool {
	if len(metrics) == 0 {
		return false
	}
	last := metrics[len(metrics)-1]
	return last.Other != nil && last.Other.Kind == jsontree.String && cutNumber.MatchString(last.Other.Text) &&
		slices.ContainsFunc(earlier, func(m lineage.Metric) bool { return m.Name == last.Name && m.Other == nil })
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
