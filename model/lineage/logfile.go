package lineage

import (
	"context"
	"time"
)

// LogFile reads a launch's log as it was written. It is safe for concurrent use.
type LogFile interface {
	Lines(ctx context.Context, query LogQuery) ([]LogLine, error)
}

// Level is how grave a line of a log is.
type Level uint8

// The levels, from the least.
const (
	Routine Level = iota
	Warning
	Error
)

// LogQuery asks for a bounded stretch of the lines of at least some level.
type LogQuery struct {
	Least Level
	// Around is a time by the log's own clock, read as UTC. With 0, the stretch is the log's end.
	Around float64
}

// LogLine is a line with secrets masked. One that continues a message has that one's level and time.
type LogLine struct {
	Number int
	Time   float64
	Level  Level
	Text   string
}

// LogAt returns the source whose log covers a time, or with 0 the latest, and the seconds
// from that log's clock to true time. It returns nil if the start has no log to read.
func (s *Start) LogAt(at float64) (source *Source, zone float64) {
	for _, l := range s.launches {
		if l.source.Log == nil || source != nil && at > 0 && l.Began+l.zone > at {
			continue
		}
		source, zone = l.source, l.zone
		if l.TrueTimes { // its lines are in local time all the same
			_, offset := time.Unix(int64(l.Began), 0).Zone()
			zone = -float64(offset)
		}
	}
	return source, zone
}
