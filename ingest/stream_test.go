package ingest

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/model"
)

func followStdin(t *testing.T) (*follower, *io.PipeWriter) {
	r, w := io.Pipe()
	t.Cleanup(func() { w.Close() })
	return followWith(t, Options{Poll: never, Stdin: r}, realEvents, "-"), w
}

func TestStdinIsReadToItsEnd(t *testing.T) {
	for _, text := range []string{steps(1, 2, 3), member(steps(1, 2, 3))} {
		w := loadWith(t, Options{Stdin: strings.NewReader(text)}, "-")
		equal(t, curve(w), "1:3 2:6")
		log := w.Runs[0].Log
		writes, err := log.Store.Load(log.Entry(1).Spans)
		must(t, err)
		equal(t, writes[0].Get("loss").Text, "6")
	}
}

func TestStdinIsFollowed(t *testing.T) {
	f, pipe := followStdin(t)
	fmt.Fprint(pipe, `{"step": 1, "loss": 5}`+"\n"+`{"step": 2, "lo`)
	f.awaitCurve("1:5")
	fmt.Fprint(pipe, `ss": 4}`+"\n")
	f.awaitCurve("1:5 2:4")
	pipe.CloseWithError(errors.New("connection reset"))
	f.awaitWarning("-: cannot be read: connection reset")
}

func TestStdinOfNoKnownKind(t *testing.T) {
	f, pipe := followStdin(t)
	fmt.Fprint(pipe, "Permission denied")
	pipe.Close()
	f.awaitWarning("expected one JSON object of metrics a line")
}

func TestStartOfATraceIsNotTakenForMetrics(t *testing.T) {
	path, w := write(t, filepath.Join(t.TempDir(), "out.jsonl"), `{"iteration": 1, "timestamp": 5, "parent_id": "a`), new(model.Workspace)
	look := stepper(t, path, w)
	look()
	equal(t, len(w.Runs), 0)
	add(t, path, `", "child_id": "b"}`)
	look()
	equal(t, w.Runs[0].Kind, "openevolve")
}
