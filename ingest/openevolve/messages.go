package openevolve

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"evoscope/model"
	"evoscope/model/lineage"
)

// logReader turns a log's lines into facts and a journal.
type logReader struct {
	source *lineage.Source
	table  *fieldTable

	facts    []lineage.Fact
	journal  lineage.Journal
	warnings []model.Warning

	awaitingSeed bool
	migration    int
	lastCause    string

	// child is the latest program. Its metrics may follow some lines later, and run over several.
	child     lineage.Fact
	earlier   lineage.Metrics // of the last program before it that had any
	metrics   []byte
	awaited   bool // the next "Metrics:" is its own
	measured  bool // they have come
	continued bool // the last message was those metrics
	unsent    bool
}

// take returns what has been read since the last call.
func (r *logReader) take() (facts []lineage.Fact, journal lineage.Journal, warnings []model.Warning) {
	r.flush()
	facts, journal, warnings = r.facts, r.journal, r.warnings
	r.facts, r.journal, r.warnings = nil, lineage.Journal{Began: journal.Began}, nil
	return facts, journal, warnings
}

// flush states the latest program as far as it is known. It is stated again if more comes.
func (r *logReader) flush() {
	if !r.unsent {
		return
	}
	r.unsent = false
	if r.measured {
		found, ok := parseLogMetrics(validText(r.metrics), r.table)
		switch {
		case !ok:
			r.warn(errTooManyNames.Error(), model.Damaged)
		case endsCut(found, r.earlier): // a mean of the rest would be a wrong score
			found = nil
			r.warn("this program's metrics are cut short, and were not read", model.Odd)
		}
		r.child.Metrics = found
	}
	r.facts = append(r.facts, r.child)
}

func (r *logReader) warn(message string, severity model.Severity) {
	r.continued = false // or it would be said again for each further line
	r.warnings = append(r.warnings, model.Warning{File: r.source.Path, Line: int(r.child.Line), Message: message, Severity: severity})
}

func validText(raw []byte) string { return strings.ToValidUTF8(string(raw), string(utf8.RuneError)) }

func (r *logReader) read(e logEntry) {
	const maxMessage = 1 << 20
	if e.afterLoss {
		r.awaited, r.awaitingSeed, r.continued = false, false, false // the next metrics may be a lost program's
	}
	if e.stamp == nil {
		if r.continued && len(r.metrics) < maxMessage {
			r.metrics, r.unsent = append(append(r.metrics, '\n'), e.message...), true
		}
		return
	}
	r.continued = false
	if r.journal.Began == 0 {
		r.journal.Began = e.time()
	}
	if matters(e.message) {
		r.readMessage(e, validText(e.message))
	}
}

func (r *logReader) readMessage(e logEntry, message string) {
	m := cursor(message)
	switch {
	case m.take("Iteration "):
		r.readIteration(e, m)
	case m.take("Metrics: "):
		if r.awaited {
			r.setMetrics(string(m))
		}
	case m.take("Evaluated program "):
		if id := m.until(" "); r.awaitingSeed && m.until("s: ") != "" {
			r.awaitingSeed = false
			r.begin(e, id, "", 0)
			r.setMetrics(string(m))
		}
	case m.take("Error processing result from iteration "), m.take("Error in iteration "):
		if n, ok := m.number(); ok && m.take(":") {
			r.fail(e, n, string(m))
		}
	case m.take("Performing migration at iteration "):
		r.migration, _ = m.number()
	case m.take("Program "):
		prefix := m.until(" migrated to island ")
		if island, ok := m.number(); ok && prefix != "" {
			r.journal.Migrations = append(r.journal.Migrations, lineage.Migration{Time: e.time(), Prefix: prefix, Iteration: r.migration, Island: island})
		}
	case m.take("All evaluation attempts failed for program "):
		if id := m.until(". Last error: "); id != "" {
			if r.journal.Crashes == nil {
				r.journal.Crashes = map[string]string{}
			}
			r.journal.Crashes[id] = string(m)
		}
	case m.take("Adding initial program"):
		r.journal.Fresh, r.awaitingSeed = true, true
	case m.take("Starting "):
		r.awaitingSeed = false
	case m.take(finished):
		r.journal.Finished = true
	}
}

func (r *logReader) readIteration(e logEntry, m cursor) {
	n, ok := m.number()
	r.awaited = r.awaited && !strings.HasPrefix(string(m), ": Program ")
	switch {
	case !ok:
	case m.take(": Program "):
		if id, parent := m.until(" (parent: "), m.until(") completed"); id != "" && parent != "" {
			r.begin(e, id, parent, n)
		}
	case m.take(": Child "):
		if id, parent := m.until(" from parent "), m.until(" in "); id != "" && parent != "" {
			if r.begin(e, id, parent, n); m.until("Metrics: ") != "" {
				r.setMetrics(string(m))
			}
		}
	case m.take(" error:"):
		r.fail(e, n, string(m))
	case strings.HasPrefix(string(m), ": No valid "), strings.HasPrefix(string(m), ": Generated code exceeds"):
		r.fail(e, n, string(m[1:]))
	}
}

func (r *logReader) begin(e logEntry, id, parent string, iteration int) {
	if r.flush(); len(r.child.Metrics) > 0 {
		r.earlier = r.child.Metrics
	}
	r.child = newFact()
	r.child.ID, r.child.Source, r.child.Time = strings.Clone(id), r.source, e.time()
	r.child.Iteration, r.child.Line = int32(iteration), int32(e.line)
	if parent != "None" {
		r.child.Parent = strings.Clone(parent)
	}
	r.awaited, r.measured, r.unsent = true, false, true
}

func (r *logReader) setMetrics(text string) {
	r.metrics = append(r.metrics[:0], text...)
	r.awaited, r.measured, r.continued, r.unsent = false, true, true, true
}

func (r *logReader) fail(e logEntry, iteration int, cause string) {
	if cause = strings.TrimSpace(cause); cause == "" {
		cause = "no reason given"
	}
	if cause != r.lastCause { // a run that fails tends to repeat itself; share the string
		r.lastCause = strings.Clone(cause)
	}
	r.journal.Failures = append(r.journal.Failures, lineage.Failure{Time: e.time(), Cause: r.lastCause, Iteration: int32(iteration), Line: int32(e.line)})
}

// cursor is the unread part of a text.
type cursor string

func (c *cursor) take(prefix string) bool {
	rest, ok := strings.CutPrefix(string(*c), prefix)
	*c = cursor(rest)
	return ok
}

// until returns the text before a mark and steps past both, or returns "" and stays.
func (c *cursor) until(mark string) string {
	before, after, ok := strings.Cut(string(*c), mark)
	if !ok {
		return ""
	}
	*c = cursor(after)
	return before
}

func (c *cursor) number() (int, bool) {
	rest := strings.TrimLeft(string(*c), "0123456789")
	n, err := strconv.ParseInt(string(*c)[:len(*c)-len(rest)], 10, 32)
	*c = cursor(rest)
	return int(n), err == nil
}
