// Package openevolve reads an OpenEvolve output folder: its checkpoints, trace
// and logs. Each gives facts about programs, which package lineage joins.
package openevolve

import (
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/saved"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// New returns the producer.
func New() source.Producer { return &producer{runs: map[string]*run{}} }

type producer struct{ runs map[string]*run }

// run is what the sources of one output folder share.
type run struct{ *saved.Folder }

var dialect = saved.Dialect{CodeKey: "code"}

func newRun(path string) *run { return &run{saved.NewFolder(path, dialect)} }

func (*producer) Enclosing(dir string) string { return saved.Enclosing(dir) }

func (p *producer) Claim(e *source.Entry) (model.Key, source.Source) {
	dir := filepath.Dir(e.Path)
	var open func(*run) source.Source
	switch {
	case e.IsDir && source.BaseName(e.Path) == "programs" && saved.CodeKeyIn(e.Path) == dialect.CodeKey:
		dir, open = saved.RunAround(source.Parent(e.Path)), func(r *run) source.Source { return r.Checkpoint(e.Path) }
	case e.IsDir:
	case e.Name() == saved.BestInfoName && !e.Alone():
		e.Undecided = saved.MayBeFinalBest(dir)
		if e.Undecided && saved.IsFinalBest(dir) {
			dir = source.Parent(dir)
			open = func(r *run) source.Source { return r.FinalBest(e.Path) }
		}
	case isLog(e.Head().Text):
		if original := originalLog(e); original != "" {
			e.Skipped = "the console's copy of " + original
			break
		}
		dir = homeOfLog(e)
		open = func(r *run) source.Source { return r.newLog(e.File) }
	case slices.ContainsFunc(e.Head().Records, func(o tail.Outline) bool { return o.Has("child_id", "parent_id") }):
		dir = homeOfTrace(e)
		open = func(r *run) source.Source { return r.newTrace(e.File) }
	case isHDF5Trace(e):
		dir = homeOfTrace(e)
		open = func(r *run) source.Source { return r.newHDF5Trace(e.File) }
	}
	if open == nil {
		return model.Key{}, nil
	}
	path := e.Within(dir)
	if p.runs[path] == nil {
		p.runs[path] = newRun(path)
	}
	return model.Key{Path: path, Kind: kind}, open(p.runs[path])
}
