// Package logbook describes a run's own log or console, which stays on disk until a person looks at it.
package logbook

import "context"

// Book reads a log as it was written. It is safe for concurrent use.
type Book interface {
	Read(ctx context.Context, query Query) (Stretch, error)
}

// Level is how grave a line is.
type Level uint8

// The levels, from the least.
const (
	Routine Level = iota
	Warning
	Error
)

// Query asks for a bounded stretch of the lines of at least some level.
type Query struct {
	Least  Level
	Around Place
}

// Place is somewhere in a log. The zero value is its end.
type Place struct {
	// Line, if set, is all that counts.
	Line int
	// Step is looked for in the text, unless StepName is "".
	Step     float64
	StepName string
	// Time is in epoch seconds, or 0. Zone is the seconds from the clock in a log's text to that time.
	Time, Zone float64
}

// Stretch is some lines of a log.
type Stretch struct {
	// Name is what to call the log.
	Name  string
	Lines []Line
	// Found is the number of the line at the place asked for, or 0 if the log does not tell which that is.
	Found int
}

// Line is a line with secrets masked. One that continues a message has that one's level.
type Line struct {
	Number int
	Level  Level
	Text   string
	// Time is when it was written, in epoch seconds, if that is recorded apart from the text.
	Time float64
}
