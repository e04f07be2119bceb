package openevolve

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

// programFile identifies a program's content: checkpoints repeat the population,
// and a file with a name and size already read need not be read again.
type programFile struct {
	name string
	size int64
}

type fileState struct {
	sync.Mutex // held while one copy is read, so that the others wait and skip it
	read       bool
}

// checkpoint follows one checkpoint folder.
type checkpoint struct {
	*run
	dir, programs string
	source        *lineage.Source
	oddNames      map[string]string // by id, where it is not <id>.json; guarded by run.mu

	listing, metadata, best tail.Stamp
	troubled                map[string]bool // files that have a warning
	retry                   bool            // one of them may yet become whole
}

func (r *run) newCheckpoint(programs string) *checkpoint {
	c := &checkpoint{run: r, dir: source.Parent(programs), programs: programs, oddNames: map[string]string{}}
	c.source = &lineage.Source{Path: c.dir, Origin: lineage.FromCheckpoint, Store: c}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.folders, programs) {
		r.folders = append(r.folders, programs)
	}
	return c
}

func (c *checkpoint) Read(ctx context.Context, out tail.Sink) (changed bool) {
	look := false
	var newest fs.FileInfo
	for path, stamp := range map[string]*tail.Stamp{
		c.programs: &c.listing, filepath.Join(c.dir, metadataName): &c.metadata, filepath.Join(c.dir, bestInfoName): &c.best,
	} {
		info, _ := os.Stat(path) // a file that is not there has no stamp
		differs, suspect := stamp.Update(info)
		changed, look = changed || differs, look || suspect
		if info != nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest = info
		}
	}
	if !look && !c.retry {
		return false
	}
	// The snapshot is read first: it is written last, so all that it names is there by then.
	snapshot, warnings := readSnapshot(c.dir)
	facts, more := c.readPrograms(ctx)
	warnings = append(warnings, more...)
	if !changed && len(facts) == 0 && len(warnings) == 0 && len(c.troubled) == 0 {
		return false
	}
	cleared := c.noteTroubles(warnings)
	out.Apply(func(r *model.Run) {
		r.Lineage.Add(facts)
		r.Lineage.SetCheckpoint(c.dir, snapshot)
		for file := range cleared {
			r.SetFileState(file, nil)
		}
		for _, w := range warnings {
			r.SetFileState(w.File, w)
		}
		if newest != nil {
			r.Touch(newest.ModTime())
		}
	})
	return changed
}

func (c *checkpoint) noteTroubles(warnings []*model.Warning) (before map[string]bool) {
	before, c.troubled, c.retry = c.troubled, map[string]bool{}, len(warnings) > 0
	for _, w := range warnings {
		c.troubled[w.File] = true
	}
	return before
}

// Retract keeps the programs: people delete old checkpoints while a run goes on.
func (c *checkpoint) Retract(out tail.Sink) {
	cleared := c.noteTroubles(nil)
	out.Apply(func(r *model.Run) {
		r.Lineage.SetCheckpoint(c.dir, nil)
		for file := range cleared {
			r.SetFileState(file, nil)
		}
	})
}

var programParsers = sync.Pool{New: func() any { return new(programParser) }}

func (c *checkpoint) readPrograms(ctx context.Context) (facts []lineage.Fact, warnings []*model.Warning) {
	files, err := listPrograms(c.programs)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warnings = append(warnings, tail.Unreadable(c.programs, err))
	}
	parser := programParsers.Get().(*programParser)
	defer programParsers.Put(parser)
	parser.table = &c.fields
	for _, file := range files {
		if ctx.Err() != nil {
			break
		}
		fact, warning := c.readOnce(parser, file)
		if fact.ID != "" {
			facts = append(facts, fact)
		}
		if warning != nil {
			warnings = append(warnings, warning)
		}
	}
	return slices.Clone(facts), warnings
}

func listPrograms(dir string) (files []programFile, err error) {
	folder, err := tail.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	infos, err := folder.Readdir(-1)
	for _, info := range infos {
		name := info.Name()
		if info.Mode()&fs.ModeSymlink != 0 {
			if target, err := os.Stat(filepath.Join(dir, name)); err == nil {
				info = target
			}
		}
		if info.Mode().IsRegular() && strings.HasSuffix(name, ".json") && name[0] != '.' {
			files = append(files, programFile{name, info.Size()})
		}
	}
	return files, err
}

// readOnce reads a program file unless a copy has been read.
func (c *checkpoint) readOnce(parser *programParser, file programFile) (lineage.Fact, *model.Warning) {
	key := file
	if strings.Contains(file.name, "_migrant_") {
		// Older versions make the same copy again, with a new timestamp.
		key.name = filepath.Join(c.programs, file.name)
	}
	c.mu.Lock()
	state := c.files[key]
	if state == nil {
		state = new(fileState)
		c.files[key] = state
	}
	c.mu.Unlock()
	state.Lock()
	defer state.Unlock()
	if state.read {
		return lineage.Fact{}, nil
	}
	path := filepath.Join(c.programs, file.name)
	var err error
	if parser.buf, err = tail.ReadWhole(path, parser.buf); errors.Is(err, fs.ErrNotExist) {
		return lineage.Fact{}, nil
	} else if err != nil {
		return lineage.Fact{}, tail.Unreadable(path, err)
	}
	fact, err := parser.parse(parser.buf)
	if fact.Source, state.read = c.source, err == nil; fact.ID != "" && fact.ID+".json" != file.name {
		c.mu.Lock()
		c.oddNames[fact.ID] = file.name
		c.mu.Unlock()
	}
	if err != nil {
		return fact, tail.WholeFileWarning(path, parser.buf, parser.scanner.Pos(), err)
	}
	return fact, nil
}
