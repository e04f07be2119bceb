package openevolve

import (
	"regexp"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/ingest/internal/pylog"
	"evoscope/model"
	"evoscope/model/lineage"
)

// programState is what the reader keeps in mind about programs from one line to the next.
type programState struct {
	awaitingSeed bool
	migration    int // the iteration of the one under way

	// child is the latest program. Its metrics may follow some lines later, and run over several.
	child     lineage.Fact
	earlier   lineage.Metrics // of the last program before it that had any
	metrics   []byte
	awaited   bool // the next "Metrics:" is its own
	measured  bool // they have come
	continued bool // the last message was those metrics
	unsent    bool
	// evaluationUnlogged is true if no line of the evaluator named it.
	evaluationUnlogged bool

	lastEvaluated struct{ id, metrics string }
	// evaluatorSeconds is by id, until the program's own line comes.
	evaluatorSeconds map[string]float64

	namedFeatures bool
	// unoriginal has the ids that the novelty check refused, until their own lines come.
	unoriginal map[string]bool
}

// loseTrack is for a cut line: the next metrics may be a lost program's.
func (r *logReader) loseTrack() {
	r.awaited = false
	r.awaitingSeed = false
	r.continued = false
}

func (r *logReader) onAddingSeed(pylog.Entry, pylog.Cursor) {
	r.journal.Fresh = true
	r.awaitingSeed = true
}

// onAddedSeed is for a fork that starts from several programs.
func (r *logReader) onAddedSeed(e pylog.Entry, m pylog.Cursor) {
	id := m.Until(" ")
	if id != "" && id == r.lastEvaluated.id && id != r.child.ID {
		r.journal.Fresh = true
		r.beginSeed(e, id, r.lastEvaluated.metrics)
	}
}

func (r *logReader) beginSeed(e pylog.Entry, id, metrics string) {
	r.awaitingSeed = false
	r.begin(e, id, "", 0)
	r.setMetrics(metrics)
}

func (r *logReader) onEvaluated(e pylog.Entry, m pylog.Cursor) {
	id := m.Until(" in ")
	seconds := m.Seconds()
	if id == "" || !m.Take(": ") {
		return
	}
	r.lastEvaluated.id, r.lastEvaluated.metrics = id, string(m)
	r.blameEvaluation(id, string(m))
	if r.awaitingSeed {
		r.beginSeed(e, id, string(m))
		return
	}
	const mostInFlight = 4096
	if r.evaluatorSeconds == nil || len(r.evaluatorSeconds) > mostInFlight {
		r.evaluatorSeconds = map[string]float64{}
	}
	id = strings.Clone(id)
	r.evaluatorSeconds[id] = seconds
	r.answerCall(id)
	if r.started && !r.namesEveryChild {
		r.journal.Evaluated = append(r.journal.Evaluated, id)
	}
}

func (r *logReader) onIteration(e pylog.Entry, m pylog.Cursor) {
	iteration, numbered := m.Number()
	if strings.HasPrefix(string(m), ": Program ") {
		r.awaited = false // even if this line is cut, the next metrics are not the last child's
	}
	switch {
	case !numbered:
	case m.Take(": Program "):
		id := m.Until(" (parent: ")
		parent := m.Until(") completed")
		m.Take(" in ")
		r.beginChild(e, id, parent, iteration, m.Seconds())
	case m.Take(": Child "):
		id := m.Until(" from parent ")
		parent := m.Until(" in ")
		if r.beginChild(e, id, parent, iteration, m.Seconds()) && m.Until("Metrics: ") != "" {
			r.setMetrics(string(m))
		}
	case e.Logger == nil && e.IsRoutine(): // on the console, only its level tells a failure from an evaluator's chatter
	case m.Take(" error:"):
		r.fail(e, iteration, string(m))
	case strings.HasPrefix(string(m), ": No valid "), strings.HasPrefix(string(m), ": Generated code exceeds"):
		r.fail(e, iteration, string(m[1:]))
	}
}

func (r *logReader) beginChild(e pylog.Entry, id, parent string, iteration int, seconds float64) bool {
	if id == "" || parent == "" {
		return false
	}
	r.begin(e, id, parent, iteration)
	r.child.Seconds = float32(seconds)
	detail := lineage.Detail{Cost: lineage.Cost{Model: r.modelOf(id)}}
	evaluating, evaluated := r.evaluatorSeconds[id]
	if evaluated {
		detail.Cost.EvaluatorSeconds = evaluating
		detail.Cost.ModelSeconds = max(seconds-evaluating, 0)
		delete(r.evaluatorSeconds, id)
	}
	r.evaluationUnlogged = !evaluated
	if r.unoriginal[id] {
		detail.Unranked = "refused by the novelty check"
		delete(r.unoriginal, id)
	}
	if detail.Cost != (lineage.Cost{}) || detail.Unranked != "" {
		r.child.Detail = new(detail)
	}
	r.sawResponse(e)
	r.goOn(iteration)
	return true
}

func (r *logReader) begin(e pylog.Entry, id, parent string, iteration int) {
	r.flush()
	if len(r.child.Metrics) > 0 {
		r.earlier = r.child.Metrics
	}
	r.child = fields.NewFact()
	r.child.ID = strings.Clone(id)
	r.child.Source = r.source
	r.child.Time = e.Time()
	r.child.Iteration = int32(iteration)
	r.child.Line = int32(e.Line)
	if parent != "None" {
		r.child.Parent = strings.Clone(parent)
	}
	r.awaited = true
	r.measured = false
	r.unsent = true
}

func (r *logReader) onMetrics(_ pylog.Entry, m pylog.Cursor) {
	if !r.awaited {
		return
	}
	if r.evaluationUnlogged {
		r.blameEvaluation(r.child.ID, string(m))
	}
	r.setMetrics(string(m))
}

func (r *logReader) setMetrics(text string) {
	r.metrics = append(r.metrics[:0], text...)
	r.awaited = false
	r.measured = true
	r.continued = true
	r.unsent = true
}

func (r *logReader) continueMetrics(line []byte) {
	const longest = 1 << 20
	if r.continued && len(r.metrics) < longest {
		r.metrics = append(append(r.metrics, '\n'), line...)
		r.unsent = true
	}
}

// flush states the latest program as far as it is known. It is stated again if more comes.
func (r *logReader) flush() {
	if !r.unsent {
		return
	}
	r.unsent = false
	if r.measured {
		r.child.Metrics = r.parseMetrics()
	}
	r.facts = append(r.facts, r.child)
}

func (r *logReader) parseMetrics() lineage.Metrics {
	found, ok := pylog.Metrics(fields.ValidText(r.metrics), r.table)
	switch {
	case !ok:
		r.warn(fields.ErrTooManyNames.Error(), model.Damaged)
	case pylog.EndsCut(found, r.earlier): // a mean of the rest would be a wrong score
		r.warn("this program's metrics are cut short, and were not read", model.Odd)
		return nil
	}
	return found
}

func (r *logReader) warn(message string, severity model.Severity) {
	r.continued = false // or it would be said again for each further line
	r.warnings = append(r.warnings, model.Warning{File: r.source.Path, Line: int(r.child.Line), Message: message, Severity: severity})
}

func (r *logReader) onNewBest(_ pylog.Entry, m pylog.Cursor) {
	if m.Until(": ") != "" && strings.TrimSpace(string(m)) == r.child.ID {
		r.child.Announced = true
		r.unsent = true
	}
}

var featureName = regexp.MustCompile(`'([^']+)': `)

func (r *logReader) onNewCell(_ pylog.Entry, m pylog.Cursor) {
	if r.namedFeatures {
		return
	}
	for _, match := range featureName.FindAllStringSubmatch(string(m), -1) {
		r.journal.Features = append(r.journal.Features, match[1])
		r.namedFeatures = true
	}
}

func (r *logReader) onMigration(_ pylog.Entry, m pylog.Cursor) { r.migration, _ = m.Number() }

// onProgram reads what the database says of a program: that the novelty check refused it, or that it migrated.
func (r *logReader) onProgram(e pylog.Entry, m pylog.Cursor) {
	if id := m.Until(" failed in novelty check"); id != "" {
		if r.unoriginal == nil {
			r.unoriginal = map[string]bool{}
		}
		r.unoriginal[strings.Clone(id)] = true
		return
	}
	prefix := m.Until(" migrated to island ")
	if island, ok := m.Number(); ok && prefix != "" {
		r.journal.Migrations = append(r.journal.Migrations, lineage.Migration{Time: e.Time(), Prefix: prefix, Iteration: r.migration, Island: island})
	}
}
