package openevolve

import (
	"cmp"
	"fmt"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

const finished = "Evolution complete"

// courseState is what the reader keeps in mind about how the launch began and ended.
type courseState struct {
	started bool
	// namesEveryChild is false for older versions, which log only some children with their parent.
	namesEveryChild  bool
	planned, reached int
	unsubmitted      string // why an iteration could not be submitted, if one could not
	lastSignal       string
	ending           lineage.Ending
	settled          bool // the launch has given its reason, which later signals do not change
}

func (r *logReader) onLoggingTo(_ pylog.Entry, m pylog.Cursor) {
	if r.logFile != "" && r.logFile != string(m) {
		r.leaked = true
	}
	r.logFile = string(m)
}

// onStarting reads "… evolution from iteration 101 for 60 iterations".
func (r *logReader) onStarting(e pylog.Entry, m pylog.Cursor) {
	kind := m.Until("evolution from iteration ")
	if e.Logger != nil || strings.Contains(string(e.Message), "evolution") {
		r.awaitingSeed = false
	}
	m.Take("evolution from iteration ")
	first, ok := m.Number()
	if !ok || !m.Take(" for ") {
		return
	}
	if count, ok := m.Number(); ok {
		r.started = true
		r.namesEveryChild = strings.HasPrefix(kind, "process-based")
		r.planned = first + count - 1
		r.journal.Planned = r.planned
		r.settings.set("iterations", jsontree.Float(float64(r.planned)))
	}
}

func (r *logReader) onResuming(_ pylog.Entry, m pylog.Cursor) { r.journal.ResumedAt, _ = m.Number() }

func (r *logReader) onSavedCheckpoint(e pylog.Entry, m pylog.Cursor) {
	if iteration, ok := m.Number(); ok {
		r.journal.Saves = append(r.journal.Saves, lineage.Save{Time: e.Time(), Iteration: iteration})
	}
}

// end records the first reason that the launch gives.
func (r *logReader) end(kind lineage.EndKind, reason string) {
	if !r.settled {
		r.ending = lineage.Ending{Kind: kind, Reason: reason}
		r.settled = true
	}
}

func (r *logReader) wasCutShort() bool {
	return r.unsubmitted != "" && (r.planned == 0 || r.reached < r.planned)
}

// goOn is for an iteration's result, which shows that the launch got past what seemed to end it.
func (r *logReader) goOn(iteration int) {
	r.reached = max(r.reached, iteration)
	if !r.settled {
		r.ending = lineage.Ending{}
	}
}

func (r *logReader) onBrokenEvaluator(e pylog.Entry, _ pylog.Cursor) {
	cause := cleanCause(fields.ValidText(e.Message))
	r.noteError(e, cause)
	if !r.started {
		r.end(lineage.Aborted, cause)
	}
}

// onSignal settles nothing: workers log the signal that ends them, also when the launch goes on.
func (r *logReader) onSignal(_ pylog.Entry, m pylog.Cursor) {
	if number, ok := m.Number(); ok && r.ending.Kind == lineage.NoEnd {
		r.lastSignal = signalName(number)
		r.ending = lineage.Ending{Kind: lineage.Signalled, Reason: r.lastSignal}
	}
}

func signalName(number int) string {
	switch number {
	case 2:
		return "interrupted (Ctrl-C)"
	case 15:
		return "terminated (SIGTERM)"
	}
	return fmt.Sprintf("signal %d", number)
}

func (r *logReader) onTarget(_ pylog.Entry, m pylog.Cursor) {
	if strings.Contains(string(m), "reached") {
		r.end(lineage.Completed, "the target score was reached")
	}
}

func (r *logReader) onEarlyStop(_ pylog.Entry, m pylog.Cursor) {
	_, why, _ := strings.Cut(string(m), ": ")
	why, _, _ = strings.Cut(why, " (")
	r.end(lineage.Completed, strings.TrimSuffix("early stopping: "+strings.ToLower(why), ": "))
}

func (r *logReader) onCompleted(_ pylog.Entry, m pylog.Cursor) {
	switch {
	case m.Take("Early stopping"):
		r.end(lineage.Completed, "early stopping")
	case m.Take("Shutdown requested"):
		r.end(lineage.Signalled, cmp.Or(r.lastSignal, "a shutdown was requested"))
	case r.wasCutShort(): // it claims its budget all the same
		r.end(lineage.Aborted, r.unsubmitted)
	default:
		r.end(lineage.Completed, "the budget of iterations is used up")
	}
}

func (r *logReader) onFinished(pylog.Entry, pylog.Cursor) {
	switch {
	case r.ending.Kind != lineage.NoEnd:
		r.settled = true
	case r.wasCutShort():
		r.end(lineage.Aborted, r.unsubmitted)
	default:
		r.end(lineage.Completed, "it ran to its end")
	}
}
