package openevolve

import (
	"bytes"
	"slices"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/model"
	"evoscope/model/lineage"
)

// logReader turns the lines of one launch into facts and a journal.
type logReader struct {
	source *lineage.Source
	table  *fields.Table

	facts    []lineage.Fact
	journal  lineage.Journal
	warnings []model.Warning

	lastStamp []byte
	logFile   string // the one that the launch said it writes to
	leaked    bool   // another run has begun in the same process, and the rest is a copy of its log
	routine   bool   // it has lines below the level of a warning

	programState
	courseState
	callState
	settings launchSettings
}

const loggingTo = "Logging to "

// isNextLaunch reports whether a line opens another launch, appended to a console's copy.
func (r *logReader) isNextLaunch(e pylog.Entry) bool {
	return r.logFile != "" && e.Stamp != nil && e.Logger == nil && bytes.HasPrefix(e.Message, []byte(loggingTo))
}

// take returns what has been read since the last call.
func (r *logReader) take() ([]lineage.Fact, lineage.Journal, []model.Warning) {
	r.flush()
	facts, journal, warnings := r.facts, r.journal, r.warnings
	journal.Latest = pylog.Entry{Stamp: r.lastStamp}.Time()
	journal.Partial = !r.routine
	journal.Ending = r.ending
	journal.Settings = r.settings.take()
	r.lastStamp = slices.Clone(r.lastStamp) // the line's buffer is about to be used again
	r.facts = nil
	r.warnings = nil
	r.journal = lineage.Journal{Began: journal.Began}
	return facts, journal, warnings
}

func (r *logReader) read(e pylog.Entry) {
	if r.leaked {
		return
	}
	if e.AfterLoss {
		r.loseTrack()
	}
	if e.Stamp == nil {
		r.continueMetrics(e.Message)
		return
	}
	r.continued = false
	r.lastStamp = e.Stamp
	if r.journal.Began == 0 {
		r.journal.Began = e.Time()
	}
	if call, found := e.Call(); found {
		r.logsHTTP = true
		r.journal.Calls = append(r.journal.Calls, call)
		return
	}
	if !mayBeOwn(e) {
		return
	}
	r.routine = r.routine || e.IsRoutine()
	if h := handlerOf(e.Message); h != nil {
		h.read(r, e, pylog.Cursor(fields.ValidText(e.Message[len(h.opening):])))
	}
}

// handler reads the rest of a message that has a certain opening.
type handler struct {
	opening string
	read    func(*logReader, pylog.Entry, pylog.Cursor)
}

// handlers are tried in order, so an opening stands before any shorter one that it begins with.
var handlers = []handler{
	{"Iteration ", (*logReader).onIteration},
	{"Metrics: ", (*logReader).onMetrics},
	{"Evaluated program ", (*logReader).onEvaluated},
	{"Adding initial program", (*logReader).onAddingSeed},
	{"Added initial program ", (*logReader).onAddedSeed},
	{"🌟 New best solution found at iteration ", (*logReader).onNewBest},
	{"New MAP-Elites cell occupied", (*logReader).onNewCell},
	{"Performing migration at iteration ", (*logReader).onMigration},
	{"Program ", (*logReader).onProgram},

	{"Error processing result from iteration ", (*logReader).onFailedIteration},
	{"Error in iteration ", (*logReader).onFailedIteration},
	{"Error submitting iteration ", (*logReader).onFailedSubmission},
	{"⏰ Iteration ", (*logReader).onLateIteration},
	{"All evaluation attempts failed for program ", (*logReader).onEvaluationCrash},
	{"Error in stage ", (*logReader).onEvaluationError},
	{"Error in cascade evaluation", (*logReader).onEvaluationError},
	{"Evaluation timed out", (*logReader).onEvaluationTimeout},
	{"Stage ", (*logReader).onEvaluationTimeout},

	{"Sampled model: ", (*logReader).onSampledModel},
	{"Timeout on attempt ", (*logReader).onFailedCall},
	{"Error on attempt ", (*logReader).onFailedCall},
	{"All ", (*logReader).onFailedCall},

	{"Initialized LLM ensemble with models: ", (*logReader).onEnsemble},
	{"Initialized process parallel controller with ", (*logReader).onWorkers},
	{"Using island-based evolution with ", (*logReader).onIslands},
	{"Set random seed to ", (*logReader).onRandomSeed},

	{loggingTo, (*logReader).onLoggingTo},
	{"Starting ", (*logReader).onStarting},
	{"Resuming from checkpoint at iteration ", (*logReader).onResuming},
	{"Saved checkpoint at iteration ", (*logReader).onSavedCheckpoint},
	{"Error loading evaluation function", (*logReader).onBrokenEvaluator},
	{"Received signal ", (*logReader).onSignal},
	{"Target score ", (*logReader).onTarget},
	{"🛑 Early stopping triggered", (*logReader).onEarlyStop},
	{"✅ Evolution completed - ", (*logReader).onCompleted},
	{finished, (*logReader).onFinished},
}

// handlerOf passes over most lines without making a string of them.
func handlerOf(message []byte) *handler {
	for i := range handlers {
		opening := handlers[i].opening
		if len(message) >= len(opening) && string(message[:len(opening)]) == opening {
			return &handlers[i]
		}
	}
	return nil
}
