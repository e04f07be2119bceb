// Package openevolve reads an OpenEvolve output folder: its checkpoints, trace
// and logs. Each gives facts about programs, which package lineage joins.
package openevolve

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// New returns the producer.
func New() source.Producer { return &producer{runs: map[string]*run{}} }

type producer struct{ runs map[string]*run }

// run is what the sources of one output folder share.
type run struct {
	path   string
	fields fieldTable

	mu      sync.Mutex
	folders []string // every programs folder, since each repeats the population
	files   map[programFile]*fileState
}

var (
	logLine      = regexp.MustCompile(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} - openevolve`)
	numberedName = regexp.MustCompile(`\d+$`)
)

func (p *producer) Claim(e *source.Entry) (model.Key, source.Source) {
	dir := filepath.Dir(e.Path)
	var open func(*run) source.Source
	switch {
	case e.IsDir && source.BaseName(e.Path) == "programs" && holdsPrograms(e.Path):
		dir, open = runAround(source.Parent(e.Path)), func(r *run) source.Source { return r.newCheckpoint(e.Path) }
	case e.IsDir:
	case e.Name() == bestInfoName && !e.Alone():
		if e.Undecided = mayBeFinalBest(dir); e.Undecided && looksLikeRun(source.Parent(dir)) {
			dir, open = source.Parent(dir), func(*run) source.Source { return &finalBest{path: e.Path} }
		}
	case bytes.Contains(e.Head().Text, []byte(loggerMark)) && logLine.Match(e.Head().Text):
		if source.BaseName(dir) == "logs" {
			dir = source.Parent(dir)
		}
		open = func(r *run) source.Source { return r.newLog(e.File) }
	case slices.ContainsFunc(e.Head().Records, func(o tail.Outline) bool { return o.Has("child_id", "parent_id") }):
		open = func(r *run) source.Source { return r.newTrace(e.File) }
	case bytes.HasPrefix(e.Head().Text, []byte("\x89HDF")) && strings.Contains(e.Name(), "trace"):
		open = func(*run) source.Source { return &hdf5Trace{path: e.Path} }
	}
	if open == nil {
		return model.Key{}, nil
	}
	path := e.Within(dir)
	if p.runs[path] == nil {
		p.runs[path] = &run{path: path, files: map[programFile]*fileState{}}
	}
	return model.Key{Path: path, Kind: model.OpenEvolve}, open(p.runs[path])
}

// hdf5Trace only says that it was skipped: there is no pure-Go reader.
type hdf5Trace struct {
	path string
	told bool
}

func (t *hdf5Trace) Read(_ context.Context, out tail.Sink) bool {
	const message = "an HDF5 trace cannot be read, and was skipped; set `format: jsonl` under evolution_trace"
	if !t.told {
		t.told = true
		out.Apply(func(r *model.Run) {
			r.SetFileState(t.path, &model.Warning{File: t.path, Message: message, Severity: model.Odd})
		})
	}
	return false
}

func (t *hdf5Trace) Retract(out tail.Sink) {
	out.Apply(func(r *model.Run) { r.ForgetWarnings(t.path) })
}
