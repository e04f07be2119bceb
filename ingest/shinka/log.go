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
		`Error in async evolution run: |(?:Max (?:evaluation|proposal) jobs|Target generations|Language): )`)
	stored = regexp.MustCompile(`^Program (\S+) added to DB`)
)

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
	ending        lineage.Ending
	planned       int
	settings      jsontree.Value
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
	c.last = entry
	if telling.Match(entry.Message) || stored.Match(entry.Message) {
		c.messages = append(c.messages, entry)
	}
	return nil
}

// Send implements tail.Chunk.
func (c *logChunk) Send(tail.Sink, int) {
	state := &c.log.logState
	state.began = cmp.Or(state.began, c.first.Time())
	state.latest = cmp.Or(c.last.Time(), state.latest)
	for _, message := range c.messages {
		state.take(message)
	}
}

func (s *logState) take(entry pylog.Entry) {
	message := string(bytes.TrimSpace(entry.Message))
	name, value, _ := strings.Cut(message, ": ")
	program := stored.FindStringSubmatch(message)
	switch opening := strings.ToLower(name); {
	case program != nil:
		if s.anchor == "" {
			s.anchor = program[1]
			s.anchorTime = entry.Time()
		}
	case strings.Contains(opening, "run started"):
		s.ending = lineage.Ending{}
		s.planned = 0
		s.settings = jsontree.Value{}
	case strings.HasPrefix(opening, "resuming"):
		s.ending = lineage.Ending{}
	case strings.Contains(opening, "completed"):
		s.ending = lineage.Ending{Kind: lineage.Completed, Reason: "the log says that the evolution completed"}
	case strings.HasPrefix(opening, "error"):
		s.ending = lineage.Ending{Kind: lineage.Aborted, Reason: summarise(value)}
	default:
		s.takeSetting(strings.ReplaceAll(opening, " ", "_"), value)
	}
}

func (s *logState) takeSetting(name, value string) {
	setting := jsontree.Value{Kind: jsontree.String, Key: name, Text: value}
	if number, err := strconv.ParseInt(value, 10, 32); err == nil {
		setting = jsontree.Float(float64(number)).Named(name)
		if name == "target_generations" {
			s.planned = max(int(number)-1, 0) // the seed is generation 0, and counts as one
		}
	}
	s.settings = s.settings.Merge(jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{setting}})
}
