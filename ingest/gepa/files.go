package gepa

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"evoscope/ingest/internal/pickle"
	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/jsontree"
)

// The keys of the state.
const (
	candidatesKey = "program_candidates"
	parentsKey    = "parent_program_for_candidate"
	examplesKey   = "prog_candidate_val_subscores"
	objectivesKey = "prog_candidate_objective_scores"
	callsKey      = "num_metric_calls_by_discovery"
	traceKey      = "full_program_trace"
	frontierKey   = "frontier_type"
)

// wholeFile follows a file that is written anew each time. With no path, it is always absent.
type wholeFile struct {
	path   string
	decode func(path string) (jsontree.Value, *model.Warning)

	stamp   tail.Stamp
	written time.Time
	value   jsontree.Value
	warning *model.Warning
}

// refresh reports whether the file has changed.
func (f *wholeFile) refresh() bool {
	info, _ := os.Stat(f.path) // a file that is not there has no stamp
	changed, suspect := f.stamp.Update(info)
	unopened := f.warning != nil && f.warning.Unreadable // that may pass with no change to the file
	switch {
	case info == nil:
		f.forget()
	case suspect || unopened:
		value, warning := f.decode(f.path)
		changed = changed || !value.Equal(f.value) || (warning == nil) != (f.warning == nil)
		f.value = value
		f.warning = warning
		f.written = info.ModTime()
	}
	return changed
}

func (f *wholeFile) forget() { *f = wholeFile{path: f.path, decode: f.decode} }

func decodeState(path string) (jsontree.Value, *model.Warning) {
	data, err := readState(path)
	if err != nil {
		return jsontree.Value{}, tail.Unreadable(path, err)
	}
	state, err := pickle.Entries(data, candidatesKey, parentsKey, examplesKey, objectivesKey, callsKey, traceKey, frontierKey)
	for _, key := range []string{candidatesKey, parentsKey, examplesKey} {
		if err == nil && state.Get(key).Kind != jsontree.Array {
			err = fmt.Errorf("not a GEPA state: it has no list %s", key)
		}
	}
	if err == nil {
		return state, nil
	}
	warning := &model.Warning{File: path, Message: err.Error()}
	if errors.Is(err, pickle.ErrCut) {
		warning.Severity = model.Pending
	}
	if len(data) == 0 {
		warning.Message = "the file is empty"
	}
	return state, warning
}

func readState(path string) ([]byte, error) {
	file, err := tail.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > pickle.MaxSize {
		return nil, tail.ErrTooLarge
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

func decodeList(path string) (jsontree.Value, *model.Warning) {
	data, err := tail.ReadWhole(path, nil)
	if err != nil {
		return jsontree.Value{}, tail.Unreadable(path, err)
	}
	return wholeItems(path, data, 0, (*pyjson.Scanner).End)
}

// decodePage takes the list of nodes out of the page's script.
func decodePage(path string) (jsontree.Value, *model.Warning) {
	const lead = "const NODES = "
	data, err := tail.ReadWhole(path, nil)
	if err != nil {
		return jsontree.Value{}, tail.Unreadable(path, err)
	}
	at := bytes.Index(data, []byte(lead))
	if at < 0 {
		return jsontree.Value{}, &model.Warning{File: path, Message: "the page has no list of candidates", Severity: model.Odd}
	}
	return wholeItems(path, data, at+len(lead), (*pyjson.Scanner).Err)
}

// wholeItems reads the JSON list at an offset, as far as it is sound.
func wholeItems(path string, data []byte, at int, check func(*pyjson.Scanner) error) (jsontree.Value, *model.Warning) {
	var s pyjson.Scanner
	s.Reset(data[at:])
	list := jsontree.Value{Kind: jsontree.Array}
	var notList error
	if s.Peek() != jsontree.Array {
		notList = errors.New("expected a JSON list")
	}
	for range s.Items {
		if item := s.Kept(); s.Err() == nil {
			list.Items = append(list.Items, item)
		}
	}
	if err := cmp.Or(check(&s), notList); err != nil {
		return list, tail.WholeFileWarning(path, data, at+s.Pos(), err)
	}
	return list, nil
}
