package metrics

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model/jsontree"
	"evoscope/model/metricname"
)

// isLog recognises a metric log. A file that the user named needs only a record with a number.
// In a folder, settings and data sets must not pass for logs; e.Skipped says why one did not.
func isLog(e *source.Entry, d dialect) bool {
	head := e.Head()
	if head.Document || len(head.Records) == 0 {
		return false
	}
	records := slices.DeleteFunc(slices.Clone(head.Records), func(o tail.Outline) bool { return o.Whole && isHeader(o) })
	headed := len(records) < len(head.Records)
	if headed && e.Named() || slices.ContainsFunc(records, isWrapped) {
		return true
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
	stepped := d.repeating != "" || !d.counted && slices.ContainsFunc(head.Records, func(o tail.Outline) bool { return o.Has(d.stepKey) })
	switch {
	case whole == 0 && headed:
		return hasLinesName(e)
	case whole == 0: // the start of a trace looks no different, unless the record is too long to sample
		return head.Final && stepped && (e.Named() || hasLinesName(e))
	case e.Named():
		return numbers > 0
	case whole == 1 && !hasLinesName(e):
		return false
	}
	if reason := whyNoRun(e, records, d, stepped); reason != "" {
		if numbers > 0 {
			e.Skipped = reason
		}
		return false
	}
	if stepped {
		return numbers > whole
	}
	if numbers > others && (hasLinesName(e) || !head.Listed) {
		return true
	}
	if numbers > 0 && hasLinesName(e) {
		e.Skipped = "it has no step, and more text than numbers"
	}
	return false
}

var (
	numberedFile = regexp.MustCompile(`^(?:[a-z_]*step[_-]?)?\d+\.`)
	sampleKeys   = strings.Fields("input output prompt response completion question answer text sentence generation")
	rowKeys      = strings.Fields("id idx index label labels target user item user_id item_id")
)

// whyNoRun says what a file of records is, if it is not a run.
func whyNoRun(e *source.Entry, records []tail.Outline, d dialect, stepped bool) string {
	anyField := func(test func(tail.Field) bool) bool {
		return slices.ContainsFunc(records, func(o tail.Outline) bool { return slices.ContainsFunc(o.Fields, test) })
	}
	hasSamples := anyField(func(f tail.Field) bool {
		return (f.Kind == jsontree.String || f.Kind == jsontree.Array) && slices.Contains(sampleKeys, f.Key)
	})
	hasResult := anyField(func(f tail.Field) bool { return f.Kind != jsontree.String && metricname.IsResult(f.Key) })
	switch {
	case slices.ContainsFunc(records, isTrainingData):
		return "a data set"
	case d.stepKey == "" && stepped && (hasSamples || numberedFile.MatchString(e.Name())), hasSamples && numberedFile.MatchString(e.Name()):
		return "a dump of samples"
	case !anyField(isMeasurement) && anyField(func(f tail.Field) bool { return f.Kind == jsontree.Number && metricname.IsMachine(f.Key) }):
		return training.OnlySystem
	case !anyField(isMeasurement) && anyField(isPath) && (stepped || strings.Contains(e.Name(), "checkpoint")):
		return "a list of checkpoints"
	case stepped:
		return ""
	case !hasResult && slices.ContainsFunc(records, isServiceRecord):
		return "a service's log"
	case hasSamples || !hasResult && anyField(func(f tail.Field) bool { return slices.Contains(rowKeys, f.Key) || isProse(f) }):
		return "a data set"
	}
	return ""
}

func isMeasurement(f tail.Field) bool {
	return f.Kind == jsontree.Object && !metricname.IsMachine(f.Key) || f.Kind == jsontree.Number && f.Text == "" && !metricname.IsBookkeeping(f.Key)
}

func isPath(f tail.Field) bool {
	return f.Kind == jsontree.String && (strings.Contains(f.Key, "path") || strings.Contains(f.Key, "checkpoint") || strings.Contains(f.Text, "/"))
}

func isProse(f tail.Field) bool { return f.Kind == jsontree.String && strings.Count(f.Text, " ") >= 3 }

func isServiceRecord(o tail.Outline) bool {
	return (o.Has("level") || o.Has("levelname") || o.Has("severity")) && (o.Has("msg") || o.Has("message") || o.Has("event"))
}

// isTrainingData recognises rows of text with a reward, such as an export left in a run's folder.
func isTrainingData(o tail.Outline) bool {
	messages, _ := o.Kind("messages")
	return messages == jsontree.Array || o.Has("state", "action") || o.Has("id", "code") || o.Has("final_id") ||
		o.Has("obs", "actions") || o.Has("observations", "actions") || o.Has("chosen", "rejected") || o.Has("completion", "rewards", "advantage")
}

func hasLinesName(e *source.Entry) bool {
	name := strings.TrimSuffix(e.Name(), ".gz")
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".ndjson")
}

var resultsName = regexp.MustCompile(`tfevents|\.(?:jsonl?|ndjson|[ct]sv|log|h5|hdf5|db|sqlite)(?:\.gz)?$`)

// whyUnread recognises files that hold results, or stand for them, in a form that nothing reads.
func whyUnread(e *source.Entry) string {
	if bytes.HasPrefix(e.Head().Text, []byte("version https://git-lfs")) && resultsName.MatchString(e.Name()) {
		return "a Git LFS pointer, not the file itself; fetch it with 'git lfs pull'"
	}
	return ""
}
