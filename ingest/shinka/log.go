package shinka

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"evoscope/ingest/internal/pylog"
	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

var (
	// telling matches the messages that say how a launch began or ended.
	telling = regexp.MustCompile(`^(?:(?:ASYNC )?EVOLUTION (?:RUN STARTED|COMPLETED)|RESUMING PREVIOUS|Evolution (?:run started|completed!)|` +
		`Error in async evolution run: |(?:Max (?:evaluation|proposal) jobs|Max API costs|Target generations|Language): )`)
	stored = regexp.MustCompile(`^Program (\S+) added to DB`)
)

// stops are the reasons that a launch gives before its closing line, which is the same for all.
var stops = []struct {
	mark   string
	ending lineage.Ending
}{
	{"SYSTEM PERMANENTLY STUCK", lineage.Ending{Kind: lineage.Aborted, Reason: "it gave up, stuck with no job running and no progress"}},
	{"(cost limit reached", costLimit},
	{"API cost budget reached", costLimit},
	{"Generation budget exhausted", lineage.Ending{Kind: lineage.Completed, Reason: "the budget of iterations is used up, and some gave no program"}},
}

var costLimit = lineage.Ending{Kind: lineage.Completed, Reason: "its limit on API costs was reached"}

// stopIn returns the ending that a message announces, if any.
func stopIn(message []byte) lineage.Ending {
	const opening = 80 // further on, a message may quote a model
	for _, stop := range stops {
		if bytes.Contains(message[:min(len(message), opening)], []byte(stop.mark)) {
			return stop.ending
		}
	}
	return lineage.Ending{}
}

// unlimited is the number of generations that Shinka logs where only dollars limit it.
const unlimited = 1_000_000

// runLog follows the log, which every launch appends to. The database has the programs,
// so only the state of the latest launch is taken.
type runLog struct {
	file *tail.File
	seen bool
	logState
}

// logState has times by the wall clock, read as UTC.
type logState struct {
	began, latest float64
	// restarted is when the latest launch began, if there was one before, and paused the seconds between launches.
	restarted, paused float64
	// ending is set by the closing line, from the stop that was announced before it.
	ending, stop lineage.Ending
	budget       float64
	lastTold     float64 // the time of the last line that told anything
	planned      int
	settings     jsontree.Value
	// anchor is a program whose true time, beside the time of its line, gives the zone.
	anchor     string
	anchorTime float64
}

func (l *runLog) read(ctx context.Context, out tail.Sink) (changed bool) {
	_, err := l.file.Stat()
	if !errors.Is(err, fs.ErrNotExist) {
		l.seen = true
		return l.file.Read(ctx, out, l)
	}
	if !l.seen {
		return false
	}
	l.seen = false
	l.file.Rewind(out, l)
	return true
}

// zone returns the seconds from the log's clock to true time. Without an anchor, it is this machine's.
func (l *runLog) zone(programs *population) float64 {
	const quarterHour = 15 * 60
	if known := programs.byID[l.anchor]; known != nil && l.anchor != "" && known.time > 1 {
		return math.Round((known.time-l.anchorTime)/quarterHour) * quarterHour
	}
	_, offset := time.Unix(int64(l.began), 0).Zone()
	return float64(-offset)
}

// NewChunk implements tail.Format.
func (l *runLog) NewChunk() tail.Chunk { return &logChunk{log: l} }

// Whole implements tail.Format. Only the line that ends a run counts without its newline: half of "60" is another number.
func (*runLog) Whole(line []byte) (length int, pending string) {
	line = bytes.TrimSuffix(line, []byte("\r"))
	switch {
	case bytes.Contains(line, []byte("\r")):
		return 0, "the lines end in a carriage return alone, and were not read; convert them to newlines"
	case bytes.HasSuffix(line, []byte("EVOLUTION COMPLETED")):
		return len(line), ""
	}
	return 0, ""
}

// Retract implements tail.Format.
func (l *runLog) Retract(tail.Sink) { l.logState = logState{} }

type logChunk struct {
	log         *runLog
	first, last pylog.Entry
	messages    []pylog.Entry
}

// Line implements tail.Chunk. Most lines are drawn tables, and none of them is an error.
func (c *logChunk) Line(line []byte, _ tail.Place) error {
	entry := pylog.Split(line)
	if !bytes.HasPrefix(entry.Logger, []byte("shinka")) {
		return nil
	}
	if c.first.Stamp == nil {
		c.first = entry
	}
	if telling.Match(entry.Message) || stored.Match(entry.Message) || stopIn(entry.Message).Kind != lineage.NoEnd {
		c.messages = append(c.messages, entry)
	}
	c.last = entry
	return nil
}

// Send implements tail.Chunk.
func (c *logChunk) Send(tail.Sink, int) {
	state := &c.log.logState
	state.began = cmp.Or(state.began, c.first.Time())
	for _, message := range c.messages {
		state.take(message)
	}
	state.latest = cmp.Or(c.last.Time(), state.latest)
}

func (s *logState) take(entry pylog.Entry) {
	message := string(bytes.TrimSpace(entry.Message))
	name, value, _ := strings.Cut(message, ": ")
	program := stored.FindStringSubmatch(message)
	stop := stopIn(entry.Message)
	switch opening := strings.ToLower(name); {
	case stop.Kind != lineage.NoEnd:
		s.stop = stop
	case program != nil:
		if s.anchor == "" {
			s.anchor = program[1]
			s.anchorTime = entry.Time()
		}
	case strings.Contains(opening, "run started"):
		s.beginLaunch(entry.Time())
	case strings.HasPrefix(opening, "resuming"):
		s.ending = lineage.Ending{}
	case strings.Contains(opening, "completed"):
		s.ending = cmp.Or(s.stop, lineage.Ending{Kind: lineage.Completed, Reason: "the log says that the evolution completed"})
	case strings.HasPrefix(opening, "error"):
		s.ending = lineage.Ending{Kind: lineage.Aborted, Reason: summarise(value)}
	default:
		s.takeSetting(strings.ReplaceAll(opening, " ", "_"), value)
	}
	s.lastTold = entry.Time()
}

func (s *logState) beginLaunch(time float64) {
	if s.lastTold > 0 {
		s.restarted = time
		s.paused += max(time-s.lastTold, 0)
	}
	s.ending = lineage.Ending{}
	s.stop = lineage.Ending{}
	s.planned = 0
	s.budget = 0
	s.settings = jsontree.Value{}
}

func (s *logState) takeSetting(name, value string) {
	setting := jsontree.Value{Kind: jsontree.String, Key: name, Text: value}
	number, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
	if err == nil && number >= 0 && number < math.MaxInt32 {
		setting = jsontree.Float(number).Named(name)
		switch {
		case name == "max_api_costs":
			s.budget = number
		case name == "target_generations" && number == unlimited:
			return
		case name == "target_generations":
			s.planned = max(int(number)-1, 0) // the seed is generation 0, and counts as one
		}
	}
	s.settings = s.settings.Merge(jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{setting}})
}
