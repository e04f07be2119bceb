package lineage

import (
	"cmp"
	"hash/maphash"
	"strings"

	"evoscope/model/diff"
	"evoscope/model/jsontree"
)

const combinedScore = "combined_score"

// DefaultRules returns OpenEvolve's rules, which its forks and relatives mostly share.
func DefaultRules() Rules {
	return Rules{
		Score:      combinedScore,
		Judge:      judgeMetrics,
		Edits:      Exchange.Edits,
		Replay:     Exchange.replay,
		Quoted:     diff.PromptCode,
		MayBeCopy:  lacksAnIteration,
		OriginalOf: originalInID,
		OpensStart: isSeed,
	}
}

// judgeMetrics knows what OpenEvolve records when an evaluator fails or runs out of time.
func judgeMetrics(metrics Metrics, _ string) Judgement {
	j := Judgement{NoResult: onlyStandsIn(metrics)}
	message, _ := metrics.find("error")
	timeout, _ := metrics.find("timeout")
	switch {
	case j.NoResult && isTrue(timeout):
		j.Failure = "timeout"
	case message.Field != nil && message.Other != nil && message.Other.Kind == jsontree.String:
		j.Failure, j.Explained = message.Other.Text, true
	case j.NoResult:
		j.Failure = "evaluation crashed"
	}
	return j
}

// onlyStandsIn reports whether metrics take the place of a result. An "error" of
// any number but zero is a measurement.
func onlyStandsIn(metrics Metrics) (failed bool) {
	for _, m := range metrics {
		switch m.Name {
		case "error":
			failed = m.Number == 0
		case "timeout", "stage1_passed":
		default:
			return false
		}
	}
	return failed
}

// isTrue allows for the log, which prints a boolean as a number.
func isTrue(m Metric) bool {
	return m.Field != nil && (m.Number == 1 || m.Other != nil && m.Other.Text == "true")
}

// Edits returns the response's SEARCH/REPLACE blocks; a full rewrite has none.
func (e Exchange) Edits() []diff.Edit {
	if e.Template == "full_rewrite_user" {
		return nil
	}
	return diff.Edits(e.Response)
}

// replay returns the code that OpenEvolve makes of the response and the parent's
// code. language is the tag of the prompt's fences, or "".
func (e Exchange) replay(parent, language string) string {
	if edits := e.Edits(); len(edits) > 0 {
		code, _ := diff.Apply(parent, edits)
		return code
	}
	return diff.Rewrite(e.Response, cmp.Or(language, "python"))
}

// ReplayDigest is the digest of what replay returns, without building that: a
// trace needs one for every record as it is read.
func (e Exchange) ReplayDigest(parent, language string) Digest {
	edits := e.Edits()
	if len(edits) == 0 {
		return DigestOf(e.replay(parent, language))
	}
	last := edits[len(edits)-1]
	code, _ := diff.Apply(parent, edits[:len(edits)-1])
	at := last.Index(code)
	if at < 0 {
		return DigestOf(code)
	}
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	hash.WriteString(code[:at])
	hash.WriteString(last.Replace)
	hash.WriteString(code[at+len(last.Search):])
	return Digest(hash.Sum64() | 1)
}

// lacksAnIteration reports whether a record lacks all that an iteration adds. OpenEvolve fills
// an empty island with a copy of the best program, and does not mark that as a migrant.
func lacksAnIteration(f *Fact) bool {
	return f.Source.Origin == FromCheckpoint && f.Parent != "" && f.HasCode && f.Generation != Unknown &&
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
func isSeed(root *Program) bool {
	return !root.Stub() || !root.Migrant && root.Generation == 0
}
