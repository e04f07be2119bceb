package openevolve

import (
	"slices"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/model/lineage"
)

// callState is what the reader keeps in mind about calls to the model, and what went wrong with them.
type callState struct {
	// asked are the calls whose iteration has not been logged yet, oldest first.
	asked           []askedModel
	logsHTTP        bool
	lastCallTrouble string

	lastCause       struct{ raw, clean string }
	evaluationError string // for the next evaluation that failed
	proposals       map[string]*lineage.Fact
}

// askedModel is a call. id is that of the program that came of it, once that is evaluated.
type askedModel struct{ model, id string }

// onFailedCall reads "… attempt 1/4: <why>" and "All 4 attempts failed with …".
func (r *logReader) onFailedCall(e pylog.Entry, _ pylog.Cursor) {
	message := fields.ValidText(e.Message)
	opening, why, _ := strings.Cut(message, ": ")
	switch {
	case !strings.Contains(opening, " attempt"):
		return
	case strings.HasPrefix(opening, "Timeout") || strings.HasSuffix(opening, "with timeout"):
		why = "the model timed out"
	}
	r.lastCallTrouble = cleanCause(strings.TrimSuffix(why, ". Retrying..."))
	r.noteError(e, r.lastCallTrouble)
	refused := strings.HasPrefix(why, "Error code: 429")
	if refused {
		r.journal.Refusal = r.lastCallTrouble
	}
	if !r.logsHTTP || !strings.HasPrefix(why, "Error code: ") { // or its HTTP line has told of it
		r.journal.Calls = append(r.journal.Calls, lineage.Call{Time: e.Time(), Trouble: r.lastCallTrouble, Refused: refused})
	}
}

// sawResponse notes a call that went well, where only those that fail have lines of their own.
func (r *logReader) sawResponse(e pylog.Entry) {
	if !r.logsHTTP && r.lastCallTrouble != "" {
		r.journal.Calls = append(r.journal.Calls, lineage.Call{Time: e.Time()})
	}
}

func (r *logReader) onSampledModel(e pylog.Entry, m pylog.Cursor) {
	const mostInFlight = 256
	r.journal.Asked = e.Time()
	if r.settings.workers == 1 && len(r.asked) < mostInFlight {
		r.asked = append(r.asked, askedModel{model: r.settings.known(strings.TrimSpace(string(m)))})
	}
}

// answerCall ties an evaluated program to the call before it. A single worker does one thing at a time.
func (r *logReader) answerCall(id string) {
	if last := len(r.asked) - 1; last >= 0 && r.asked[last].id == "" {
		r.asked[last].id = id
	}
}

// modelOf returns the model behind the next result, or "" if the log cannot tell.
// id is that of the result's program, or "" if it has none.
func (r *logReader) modelOf(id string) string {
	at := slices.IndexFunc(r.asked, func(a askedModel) bool { return a.id == id })
	if at < 0 || id == "" { // an evaluation that times out is not logged, and one that is may still fail
		at = 0
	}
	if len(r.asked) == 0 {
		return r.settings.onlyModel()
	}
	model := r.asked[at].model
	r.asked = r.asked[at+1:]
	return model
}
