package autoresearch

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"evoscope/ingest/autoresearch/internal/git"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// folder follows whichever log a loop's folder has.
type folder struct {
	path   string
	reader *reader
}

func (f *folder) Read(ctx context.Context, out tail.Sink) bool {
	if log := logIn(f.path); log != "" && (f.reader == nil || f.reader.file.Path != log) {
		f.Retract(out)
		f.reader = newReader(tail.NewFile(log))
	}
	return f.reader != nil && f.reader.Read(ctx, out)
}

func (f *folder) Retract(out tail.Sink) {
	if f.reader != nil {
		f.reader.Retract(out)
	}
}

// Files implements source.Sparse.
func (f *folder) Files() []string {
	if f.reader == nil {
		return nil
	}
	return []string{f.reader.file.Path}
}

// reader follows one log. It reads all of it at every change: logs are small, and agents rewrite their rows.
type reader struct {
	file  *tail.File
	stamp tail.Stamp
	data  []byte

	repository *git.Repository
	commits    map[string]git.Commit
	told       telling
}

func newReader(file *tail.File) *reader {
	return &reader{file: file, commits: map[string]git.Commit{}}
}

func (r *reader) Read(_ context.Context, out tail.Sink) bool {
	path := r.file.Path
	info, err := r.file.Stat()
	changed, suspect := r.stamp.Update(info)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !suspect {
		return false
	}
	var data []byte
	if err == nil {
		data, err = r.file.ReadWhole(nil)
	}
	if err != nil {
		r.stamp = tail.Stamp{}
		out.Apply(func(run *model.Run) { run.SetFileState(path, tail.Unreadable(path, err)) })
		return false
	}
	isBeingRewritten := len(data) == 0 && len(r.data) > 0
	if isBeingRewritten || !changed && bytes.Equal(data, r.data) {
		return false
	}
	r.data = data
	log := parse(data)
	r.findCommits(log)
	outdated, told := r.told, r.tell(log)
	r.told = told
	out.Apply(func(run *model.Run) {
		told.replace(outdated, run.Lineage)
		run.ForgetWarnings(path)
		for _, warning := range log.warnings {
			warning.File = path
			run.Warn(warning)
		}
		run.Touch(info.ModTime())
	})
	return true
}

func (r *reader) Retract(out tail.Sink) {
	outdated, path := r.told, r.file.Path
	r.told, r.data, r.stamp = telling{}, nil, tail.Stamp{}
	out.Apply(func(run *model.Run) {
		telling{}.replace(outdated, run.Lineage)
		run.ForgetWarnings(path)
	})
}

func parse(data []byte) log {
	parser := parseTable
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		parser = parseJSONLog
	}
	l := parser(data)
	for _, s := range l.starts {
		s.inferRanking()
	}
	return l
}

// findCommits looks for those that are not known yet.
func (r *reader) findCommits(l log) {
	var unknown []string
	for _, s := range l.starts {
		for _, row := range s.rows {
			if _, known := r.commits[row.commit]; !known && git.IsHash(row.commit) {
				unknown = append(unknown, row.commit)
			}
		}
	}
	if r.repository == nil {
		r.repository = git.Around(filepath.Dir(r.file.Path))
	}
	if r.repository == nil || len(unknown) == 0 {
		return
	}
	for hash, commit := range r.repository.Commits(unknown) {
		r.commits[hash] = commit
	}
}
