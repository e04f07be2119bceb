package metrics

import (
	"slices"
	"strings"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model/jsontree"
)

// dialect is how a log's records are laid out. The zero value is not yet known.
type dialect struct {
	// wrapped records are {"step", "data"}.
	wrapped bool
	// stepKey names the step, or else numbering says what stands for it.
	stepKey   string
	numbering numbering
	// repeating is a step key that was passed over, since it does not tell the records apart.
	repeating string
	// counted says that stepKey is only a count that was seen to rise, so that a record may well lack it.
	counted bool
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

// countsIn returns the CountKeys that every whole record has, if there are enough to see them rise.
func countsIn(records []tail.Outline) []string {
	const enough = 3
	if len(records) < enough {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(training.CountKeys), func(key string) bool {
		return slices.ContainsFunc(records, func(o tail.Outline) bool { return o.Whole && !o.Has(key) })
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
	var d dialect
	d.stepKey, d.repeating = training.ChooseStep(records, training.StepKeys, nil)
	if d.stepKey == "" && d.repeating == "" {
		d.stepKey, _ = training.ChooseStep(records, nil, countsIn(records))
		d.counted = d.stepKey != ""
	}
	switch {
	case d.stepKey != "":
	case head.Unlined:
		d.numbering = byPosition
	default:
		d.numbering = byLine
	}
	return d
}
