package saved

import (
	"cmp"
	"strings"
	"sync"
	"unsafe"

	"evoscope/model/edits"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// ScoreMetric names the metric by which OpenEvolve and its relatives rank programs.
const ScoreMetric = "combined_score"

const timedOut = "timeout"

// Rules returns OpenEvolve's rules, which its forks and relatives mostly share.
func Rules() lineage.Rules {
	return lineage.Rules{
		Score:      ScoreMetric,
		Judge:      judgeMetrics,
		Edits:      editsOf,
		Replay:     replay,
		Quoted:     edits.PromptCode,
		Excerpts:   excerptsIn,
		MayBeCopy:  lacksAnIteration,
		OriginalOf: originalInID,
		OpensStart: isSeed,
	}
}

// judgeMetrics knows what OpenEvolve records when an evaluator fails or runs out of time.
func judgeMetrics(metrics lineage.Metrics, named string) lineage.Judgement {
	var j lineage.Judgement
	var late, hasZeroError, measures bool
	failedStage := ""
	for _, m := range metrics {
		switch {
		case m.Name == "error" && m.Other != nil:
			j.Failure = errorMessage(m.Other)
			j.Explained = j.Failure != ""
			hasZeroError = j.Explained
		case m.Name == "error" && m.Number == 0 && named != m.Name: // any other number is a measurement
			hasZeroError = true
		case m.Name == "timeout":
			late = isTrue(m)
		case strings.HasPrefix(m.Name, "stage") && strings.HasSuffix(m.Name, "_passed"):
			if m.Number == 0 && !isTrue(m) {
				failedStage = strings.TrimSuffix(strings.TrimPrefix(m.Name, "stage"), "_passed")
			}
		case m.Name != "error" || m.Number != 0:
			measures = true
		}
	}
	j.NoResult = !measures && (hasZeroError || late || failedStage != "")
	switch {
	case j.Explained:
	case late:
		j.Failure = timedOut
	case j.NoResult:
		j.Failure = "evaluation crashed"
	case failedStage != "":
		j.Failure = "failed at stage " + failedStage
	}
	return j
}

// errorMessage returns the text of an "error" metric, or "" if it says that there was none.
func errorMessage(value *jsontree.Value) string {
	if value.Kind != jsontree.String {
		return ""
	}
	message := strings.TrimSpace(value.Text)
	for _, nothing := range []string{"none", "null", "ok", "no error", "success"} {
		if strings.EqualFold(message, nothing) {
			return ""
		}
	}
	return message
}

// isTrue allows for the log, which prints a boolean as a number.
func isTrue(m lineage.Metric) bool {
	return m.Number == 1 || m.Other != nil && m.Other.Text == "true"
}

// editsOf returns the response's SEARCH/REPLACE blocks; a full rewrite has none.
func editsOf(e lineage.Exchange) []edits.Block {
	if strings.HasPrefix(e.Template, "full_rewrite_user") {
		return nil
	}
	return edits.Parse(e.Response)
}

// replay returns the code that OpenEvolve makes of the response and the parent's
// code. language is the tag of the prompt's fences, or "".
func replay(e lineage.Exchange, parent, language string) string {
	if blocks := editsOf(e); len(blocks) > 0 {
		code, _ := edits.Apply(parent, blocks)
		return code
	}
	return edits.Rewrite(e.Response, cmp.Or(language, "python"))
}

// replayBuffers hold code that is made only for its digest.
var replayBuffers = sync.Pool{New: func() any { return new([]byte) }}

// replayDigest is the digest of what replay returns, without leaving that
// as garbage: a trace needs one for every record as it is read.
func replayDigest(e lineage.Exchange, parent, language string) lineage.Digest {
	blocks := editsOf(e)
	if len(blocks) == 0 {
		return lineage.DigestOf(replay(e, parent, language))
	}
	last := blocks[len(blocks)-1]
	code, _ := edits.Apply(parent, blocks[:len(blocks)-1])
	at := last.Index(code)
	if at < 0 {
		return lineage.DigestOf(code)
	}
	buffer := replayBuffers.Get().(*[]byte)
	defer replayBuffers.Put(buffer)
	edited := append((*buffer)[:0], code[:at]...)
	edited = append(edited, last.Replace...)
	edited = append(edited, code[at+len(last.Search):]...)
	*buffer = edited
	return lineage.DigestOf(unsafe.String(unsafe.SliceData(edited), len(edited)))
}

// lacksAnIteration reports whether a record lacks all that an iteration adds. OpenEvolve fills
// an empty island with a copy of the best program, and does not mark that as a migrant.
func lacksAnIteration(f *lineage.Fact) bool {
	return f.Source.Origin == lineage.FromState && f.Parent != "" && f.HasCode && f.Generation != lineage.Unknown &&
		!f.Migrant && !f.HasResponse && f.ParentMetrics == nil
}

// originalInID reads the ids of older versions, which name a copy <original>_migrant_<island>.
func originalInID(id string) string {
	if i := strings.LastIndex(id, "_migrant_"); i > 0 {
		return id[:i]
	}
	return ""
}

// isSeed also takes a stub for one, if its child has generation 1.
func isSeed(root *lineage.Program) bool {
	return !root.Stub() || !root.Migrant && root.Generation == 0
}
