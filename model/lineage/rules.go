package lineage

import "evoscope/model/edits"

// Rules are a producer's habits: how to work out what its records do not state.
// A rule that is left out does not apply, so with the zero Rules only facts count.
type Rules struct {
	// Score names the metric by which the producer ranks programs. In a start where
	// no program has it, the score is the mean of the metrics.
	Score string
	// Judge reads from an evaluation's metrics whether it failed. named is a metric
	// that the user chose as the score, which is a measurement whatever it is called.
	Judge func(metrics Metrics, named string) Judgement

	// NotesOnly says that no call to a model is on record: a Title is the log's own note on a try,
	// and a Prompt is the agent's standing instructions.
	NotesOnly bool

	// Edits finds the blocks of a response. They apply as in edits.Apply.
	Edits func(Exchange) []edits.Block
	// Replay makes a child's code of its parent's and the response.
	Replay func(e Exchange, parent, language string) string
	// Quoted finds the parent's code in a prompt, and the tag of its fence.
	Quoted func(prompt string) (code, language string, found bool)
	// Excerpts finds the other programs that a prompt shows. It is asked only where no links are recorded.
	Excerpts func(prompt string) []Excerpt

	// MayBeCopy picks the records that are copies, although they do not say so, if
	// they repeat their parent's code, metrics and generation.
	MayBeCopy func(*Fact) bool
	// OriginalOf reads the original's id out of a copy's, or returns "".
	OriginalOf func(id string) string
	// OpensStart reports whether a program without a parent is the seed of a fresh
	// launch. Without this rule a run has one start.
	OpensStart func(root *Program) bool
}

// Judgement is what an evaluation's metrics say about how it ended.
type Judgement struct {
	// Failure is a few words on why it failed, or "" if it did not.
	Failure string
	// Explained is true if those words are the evaluator's own.
	Explained bool
	// NoResult is true if the metrics only stand in for a result, and measure nothing.
	NoResult bool
}

// filled returns the rules with those that were left out doing nothing. Replay and
// OpensStart stay nil, since their absence changes what is tried.
func (r Rules) filled() Rules {
	if r.Judge == nil {
		r.Judge = func(Metrics, string) Judgement { return Judgement{} }
	}
	if r.Edits == nil {
		r.Edits = func(Exchange) []edits.Block { return nil }
	}
	if r.Quoted == nil {
		r.Quoted = func(string) (string, string, bool) { return "", "", false }
	}
	if r.Excerpts == nil {
		r.Excerpts = func(string) []Excerpt { return nil }
	}
	if r.MayBeCopy == nil {
		r.MayBeCopy = func(*Fact) bool { return false }
	}
	if r.OriginalOf == nil {
		r.OriginalOf = func(string) string { return "" }
	}
	return r
}

// Rules returns the rules that the run was made with. Any goroutine may call it.
func (r *Run) Rules() Rules { return r.rules }

// Excerpt is a program as a prompt shows it, with no id.
type Excerpt struct {
	Role Role
	// Heading is what the prompt calls it, and Score is the score given there, or NaN.
	Heading string
	Score   float64
	// Code is all of it, or only its start if Cut.
	Code string
	Cut  bool
	// Start and End are its byte range in the prompt. End is 0 if it was not found there.
	Start, End int
}
