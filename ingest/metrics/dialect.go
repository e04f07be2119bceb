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

// dialect is how a log's records are laid out. The zero value is not yet known.
type dialect struct {
	// wrapped records are {"step", "data"}.
	wrapped bool
	// stepKey names the step, or else numbering says what stands for it.
	stepKey   string
	numbering numbering
}

type numbering uint8

const (
	byLine numbering = iota + 1
	// byPosition is the line that a listed or indented record would have in JSONL.
	byPosition
)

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
	if head.Unlined {
		return dialect{numbering: byPosition}
	}
	return dialect{numbering: byLine}
}

// isLog recognises a metric log. A file that the user named needs only a record
// with a number; in a folder, settings and data sets must not pass for logs.
func isLog(e *source.Entry, stepKey string) bool {
	head := e.Head()
	if head.Document || len(head.Records) == 0 {
		return false
	}
	records := slices.DeleteFunc(slices.Clone(head.Records), func(o tail.Outline) bool { return o.Whole && isHeader(o) })
	headed := len(records) < len(head.Records)
	if headed && e.Alone() || slices.ContainsFunc(records, isWrapped) {
		return true
	}
	if !e.Alone() && slices.ContainsFunc(records, isTrainingData) {
		return false
	}
	whole, numbers, others := 0, 0, 0
	for _, record := range records {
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
	case whole == 0 && headed:
		return hasLinesName(e)
	case whole == 0: // the start of a trace looks no different, unless the record is too long to sample
		return head.Final && stepped && (e.Alone() || hasLinesName(e))
	case e.Alone():
		return numbers > 0
	case whole == 1 && !hasLinesName(e):
		return false
	case stepped:
		return numbers > whole
	}
	return numbers > others && (hasLinesName(e) || !head.Listed)
}

// isTrainingData recognises rows of text with a reward, such as an export left in a run's folder.
func isTrainingData(o tail.Outline) bool {
	messages, _ := o.Kind("messages")
	return messages == jsontree.Array || o.Has("state", "action") || o.Has("id", "code") || o.Has("final_id") ||
		o.Has("obs", "actions") || o.Has("observations", "actions") || o.Has("chosen", "rejected")
}

func hasLinesName(e *source.Entry) bool {
	name := strings.TrimSuffix(e.Name(), ".gz")
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".ndjson")
}
