package wandb

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"evoscope/ingest/internal/wire"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// exit is how a launch ended.
type exit struct {
	recorded  bool
	code      int32
	preempted bool
	// errors is the end of what it wrote to stderr.
	errors []byte
}

const (
	exitCode = 1
	// exitIsPartial marks one of several writers of a run, whose code says nothing of the others.
	exitIsPartial = 3
)

func (e *exit) add(record []byte) {
	if wire.Bits(record, exitIsPartial) == 0 {
		e.recorded = true
		e.code = int32(wire.Bits(record, exitCode))
	}
}

func (e *exit) addError(text []byte) {
	const longestTraceback = 64 << 10
	e.errors = append(e.errors, text...)
	if len(e.errors) > 2*longestTraceback {
		e.errors = append(e.errors[:0], e.errors[len(e.errors)-longestTraceback:]...)
	}
}

// The codes of a run that was told to stop. W&B's own for Ctrl-C is 255; the others are a shell's.
const interrupted, interruptedInShell, terminatedInShell = 255, 130, 143

func (e *exit) ending() lineage.Ending {
	if !e.recorded {
		return lineage.Ending{}
	}
	exception := ""
	if e.code == 1 { // Python's code for an exception that nothing caught
		exception = lastException(string(e.errors))
	}
	switch {
	case e.preempted && e.code != 0:
		return lineage.Ending{Kind: lineage.Signalled, Reason: "it was preempted, and expects to be queued again"}
	case e.code == 0:
		return lineage.Ending{Kind: lineage.Completed, Reason: "W&B recorded exit status 0"}
	case e.code == interrupted, e.code == interruptedInShell, strings.HasPrefix(exception, "KeyboardInterrupt"):
		return lineage.Ending{Kind: lineage.Signalled, Reason: "interrupted by Ctrl-C"}
	case e.code == terminatedInShell:
		return lineage.Ending{Kind: lineage.Signalled, Reason: "terminated by SIGTERM"}
	case exception != "":
		return lineage.Ending{Kind: lineage.Aborted, Reason: secret.MaskText(exception)}
	}
	return lineage.Ending{Kind: lineage.Aborted, Reason: fmt.Sprint("W&B recorded exit status ", e.code)}
}

// exceptionLine is the first line after a traceback's frames, which are indented or boxed. torchrun puts the rank before each.
var exceptionLine = regexp.MustCompile(`(?m)^(?:\[rank\d+\]: )?([A-Za-z_][\w.<>]*(?::.*)?)\r?$`)

// lastException returns the exception with which the last traceback ends, or "".
func lastException(errors string) string {
	errors = ansi.Strip(errors)
	at := strings.LastIndex(errors, "Traceback (most recent call last)")
	if at < 0 {
		return ""
	}
	if match := exceptionLine.FindStringSubmatch(errors[at:]); match != nil {
		return strings.TrimSpace(match[1])
	}
	return ""
}
