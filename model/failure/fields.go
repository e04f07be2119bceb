package failure

import (
	"slices"
	"strings"

	"evoscope/model/jsontree"
)

// tellingNames are parts of the names under which evaluators say what went wrong, the most specific first.
var tellingNames = []string{"error", "stderr", "exception", "traceback", "fail", "reason", "status", "message"}

// In returns the text that best explains a failure among an object's fields, such as the
// artifacts or the metrics of an evaluation that is known to have failed, or "".
func In(object jsontree.Value) (message string) {
	best := len(tellingNames)
	for _, field := range object.Items {
		name := strings.ToLower(field.Key)
		rank := slices.IndexFunc(tellingNames, func(part string) bool { return strings.Contains(name, part) })
		onlyClassifies := strings.HasSuffix(name, "_type") || strings.HasSuffix(name, "_stage")
		if rank < 0 || onlyClassifies || field.Kind != jsontree.String || !Says(field.Text) {
			continue
		}
		if strings.HasPrefix(name, "stage") { // the stages before it passed, whatever they printed
			rank -= len(tellingNames)
		}
		if rank < best {
			best = rank
			message = field.Text
		}
	}
	return message
}

// Says reports whether a text tells of an error, and not that there was none or only a warning.
func Says(text string) bool {
	line := tellingLine(text)
	isNothing := func(word string) bool { return strings.EqualFold(line, word) }
	return !slices.ContainsFunc([]string{"", "none", "null", "ok", "no error", "success"}, isNothing) && !aside.MatchString(line)
}
