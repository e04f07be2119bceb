package saved

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"evoscope/ingest/internal/pyjson"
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
	flaw       *model.Warning // which every copy has
	reader     *checkpoint    // the one that first came to it
}

var programParsers = sync.Pool{New: func() any { return new(programParser) }}

func (c *checkpoint) readPrograms(ctx context.Context) (facts []lineage.Fact, warnings []*model.Warning) {
	files, written, err := listPrograms(c.programs)
	c.forgetEdited(&c.listing, files, written)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		warnings = append(warnings, tail.Unreadable(c.programs, err))
	}
	parser := programParsers.Get().(*programParser)
	defer programParsers.Put(parser)
	parser.Table = &c.Fields
	parser.dialect = c.dialect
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

func listPrograms(dir string) (files []programFile, written []time.Time, err error) {
	folder, err := tail.Open(dir)
	if err != nil {
		return nil, nil, err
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
			written = append(written, info.ModTime())
		}
	}
	return files, written, err
}

// lock returns what is known of a file's content, which is the caller's until it calls unlock.
func (c *checkpoint) lock(file programFile) (state *fileState, unlock func()) {
	if strings.Contains(file.name, "_migrant_") {
		// Older versions make the same copy again, with a new timestamp.
		file.name = filepath.Join(c.programs, file.name)
	}
	c.mu.Lock()
	if state = c.files[file]; state == nil {
		state = &fileState{reader: c}
		c.files[file] = state
	}
	c.mu.Unlock()
	state.Lock()
	return state, func() {
		if !state.read { // or each size that a half-written file passed through would stay
			c.mu.Lock()
			delete(c.files, file)
			c.mu.Unlock()
		}
		state.Unlock()
	}
}

// readOnce reads a program file unless a copy has been read.
func (c *checkpoint) readOnce(parser *programParser, file programFile) (lineage.Fact, *model.Warning) {
	state, unlock := c.lock(file)
	defer unlock()
	if state.read && state.flaw == nil {
		return lineage.Fact{}, nil
	}
	path := filepath.Join(c.programs, file.name)
	if state.read {
		flaw := *state.flaw
		flaw.File = path
		return lineage.Fact{}, &flaw
	}
	var err error
	if parser.buf, err = tail.ReadWhole(path, parser.buf); errors.Is(err, fs.ErrNotExist) {
		return lineage.Fact{}, nil
	} else if err != nil {
		return lineage.Fact{}, tail.Unreadable(path, err)
	}
	if int64(len(parser.buf)) != file.size && hasChangedSize(path, file.size) {
		// It must not be remembered under the size that it had half-written.
		return lineage.Fact{}, tail.WholeFileWarning(path, nil, 0, pyjson.ErrCut)
	}
	fact, err := parser.parse(parser.buf)
	var warning *model.Warning
	if err != nil {
		warning = tail.WholeFileWarning(path, parser.buf, parser.scanner.Pos(), err)
	}
	if fact.ID == "" {
		return fact, warning
	}
	if fact.Source, state.read, state.flaw = c.source, true, warning; fact.ID+".json" != file.name {
		c.mu.Lock()
		c.oddNames[fact.ID] = file.name
		c.mu.Unlock()
	}
	return fact, warning
}

func hasChangedSize(path string, size int64) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() != size
}
