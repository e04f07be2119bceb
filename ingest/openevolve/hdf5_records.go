package openevolve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evoscope/ingest/internal/hdf5"
	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
)

var errNoTraces = errors.New(`it has no group called "traces"`)

// brokenExport says that the file has fewer records than it announces.
type brokenExport struct{ written, announced int }

func (e brokenExport) Error() string {
	return fmt.Sprintf("OpenEvolve's export broke off in record %d of %d, at a value that HDF5 or JSON cannot hold, such as bytes: "+
		"that record may lack fields, and the later ones are lost; `format: jsonl` under evolution_trace loses less", e.written, e.announced)
}

// recordGroup is /traces/trace_N.
type recordGroup struct {
	number int
	header hdf5.Address
}

// traceGroups returns the headers of /traces and of /metadata, which is 0 if there is none.
func traceGroups(file *hdf5.File) (traces, metadata hdf5.Address, err error) {
	root, err := file.Object(file.Root)
	if err != nil {
		return 0, 0, err
	}
	members, err := file.Members(root)
	for _, member := range members {
		switch member.Name {
		case "traces":
			traces = member.Header
		case "metadata":
			metadata = member.Header
		}
	}
	if traces == 0 {
		return 0, 0, cmp.Or(err, errNoTraces)
	}
	return traces, metadata, nil
}

// listTrace returns the records in order. With an error, it returns those that it could reach.
func listTrace(file *hdf5.File) (records []recordGroup, err error) {
	traces, metadata, err := traceGroups(file)
	if err != nil {
		return nil, err
	}
	group, err := file.Object(traces)
	if err != nil {
		return nil, err
	}
	members, err := file.Members(group)
	for _, member := range members {
		number, badName := strconv.ParseUint(strings.TrimPrefix(member.Name, "trace_"), 10, 30)
		if badName != nil {
			err = cmp.Or(err, fmt.Errorf("/traces holds %q, which is not named as a record", member.Name))
			continue
		}
		records = append(records, recordGroup{int(number), member.Header})
	}
	slices.SortStableFunc(records, func(a, b recordGroup) int { return a.number - b.number })
	if err != nil || metadata == 0 {
		return records, err
	}
	notes, err := file.Object(metadata)
	for _, note := range notes.Attributes {
		if announced, _ := strconv.Atoi(note.Value.Text); note.Name == "total_traces" && announced > len(records) {
			return records, brokenExport{len(records), announced}
		}
	}
	return records, err
}

var (
	// traceKeys are in the order of a JSONL record, which a group does not keep.
	traceKeys = []string{
		"iteration", "timestamp", "parent_id", "child_id", "parent_metrics", "child_metrics", "parent_code", "child_code",
		"parent_changes_description", "child_changes_description", "code_diff", "prompt", "llm_response", "improvement_delta",
		"island_id", "generation", "artifacts", "metadata",
	}
	// encodedKeys hold JSON. They go by name, since a response may look like JSON too.
	encodedKeys = []string{"parent_metrics", "child_metrics", "improvement_delta", "prompt", "artifacts", "metadata"}
)

func placeOfKey(a hdf5.Attribute) int {
	if place := slices.Index(traceKeys, a.Name); place >= 0 {
		return place
	}
	return len(traceKeys)
}

// appendRecord appends a group as a JSON object. flaw names an attribute that was left out.
func appendRecord(line []byte, file *hdf5.File, header hdf5.Address) (_ []byte, flaw, err error) {
	group, err := file.Object(header)
	if err != nil {
		return line, nil, err
	}
	slices.SortStableFunc(group.Attributes, func(a, b hdf5.Attribute) int { return placeOfKey(a) - placeOfKey(b) })
	line = append(line, '{')
	for i, a := range group.Attributes {
		if a.Unsupported != nil {
			flaw = tail.Flaw(fmt.Sprintf("%q was ignored: %v", a.Name, a.Unsupported))
		}
		if i > 0 {
			line = append(line, ',')
		}
		line = append(jsontree.AppendString(line, a.Name), ':')
		line = appendAttribute(line, a)
	}
	return append(line, '}'), flaw, nil
}

func appendAttribute(line []byte, a hdf5.Attribute) []byte {
	start := len(line)
	if a.Value.Kind == jsontree.Number { // NaN stays, as in JSONL
		return append(line, a.Value.Text...)
	}
	if slices.Contains(encodedKeys, a.Name) {
		line = append(line, a.Value.Text...)
		if isCollection(line[start:]) {
			return line
		}
	}
	return a.Value.AppendJSON(line[:start])
}

// isCollection reports whether a text is one object or array, which is all that the producer encodes.
func isCollection(text []byte) bool {
	var s pyjson.Scanner
	s.Reset(text)
	kind := s.Peek()
	s.Skip()
	return (kind == jsontree.Object || kind == jsontree.Array) && s.End() == nil
}
