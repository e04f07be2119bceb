package metrics

import (
	"slices"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
)

// stepKeys are the fields that may hold a flat log's step, the likeliest first.
var stepKeys = []string{"step", "_step", "global_step", "current_steps", "training_iteration", "iteration", "iter", "epoch"}

// dialect is how a log's records are laid out.
type dialect struct {
	// wrapped records are {"step", "data"}.
	wrapped bool
	// stepKey is "" if the line number is the step.
	stepKey string
}

func isHeader(o tail.Outline) bool {
	return len(o.Fields) == 1 && o.Fields[0] == tail.Field{Key: "metadata", Kind: jsontree.Object}
}

func isWrapped(o tail.Outline) bool {
	data, _ := o.Kind("data")
	return o.Has("step") && data == jsontree.Object && !slices.ContainsFunc(o.Fields, func(f tail.Field) bool {
		return f.Kind == jsontree.Number && f.Key != "step" && !strings.Contains(f.Key, "time")
	})
}

func dialectOf(head *tail.Head, stepKey string) dialect {
	records := slices.DeleteFunc(slices.Clone(head.Records), isHeader)
	if len(records) == 0 || slices.ContainsFunc(records, isWrapped) {
		return dialect{wrapped: true, stepKey: "step"}
	}
	if stepKey != "" {
		return dialect{stepKey: stepKey}
	}
	for _, key := range stepKeys {
		if slices.ContainsFunc(records, func(o tail.Outline) bool { kind, _ := o.Kind(key); return kind == jsontree.Number }) {
			return dialect{stepKey: key}
		}
	}
	return dialect{}
}

// isLog recognises a metric log. A file that the user named needs only a record
// with a number; in a folder, settings and data sets must not pass for logs.
func isLog(e *source.Entry, stepKey string) bool {
	head := e.Head()
	if head.Document || len(head.Records) == 0 {
		return false
	}
	if first := head.Records[0]; isHeader(first) && first.Whole && (e.Alone() || len(head.Records) == 1 && hasLinesName(e)) ||
		slices.ContainsFunc(head.Records, isWrapped) {
		return true
	}
	whole, numbers, others := 0, 0, 0
	for _, record := range head.Records {
		if record.Whole {
			whole++
		}
		for _, field := range record.Fields {
			if field.Kind == jsontree.Number || field.Kind == jsontree.Object && !isHeader(record) {
				numbers++
			} else if field.Kind != jsontree.Null {
				others++
			}
		}
	}
	d := dialectOf(head, stepKey)
	stepped := slices.ContainsFunc(head.Records, func(o tail.Outline) bool { return o.Has(d.stepKey) })
	switch {
	case e.Alone():
		return numbers > 0 && (whole > 0 || stepped)
	case whole == 0 || whole == 1 && !hasLinesName(e):
		return false
	case stepped:
		return numbers > whole
	}
	return numbers > others && (hasLinesName(e) || !head.Listed)
}

func hasLinesName(e *source.Entry) bool {
	name := strings.TrimSuffix(e.Name(), ".gz")
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".ndjson")
}
