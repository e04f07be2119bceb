package model

import "time"

// WriterState is what the system shows of the process that writes a run.
type WriterState uint8

// The states of a writer.
const (
	// WriterUnseen tells nothing: it may be on another machine, or close its files between writes.
	WriterUnseen WriterState = iota
	// WriterAlive holds one of the run's files open for writing.
	WriterAlive
	// WriterGone was seen, and has ended. All that it wrote has been read.
	WriterGone
	// WriterHungUp has closed the pipe from which the run is read.
	WriterHungUp
)

// Writer is the process that writes a run.
type Writer struct {
	State WriterState
	PID   int
	// Name is that of its program.
	Name  string
	Began time.Time
	// Suspended is true while it is stopped, as by Ctrl-Z.
	Suspended bool
	// Workers counts the processes that have outlived it, and still hold the run's files.
	Workers int
}
