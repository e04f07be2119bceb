package ingest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
)

// journalled claims "main.db", and reports the content of its "-wal" file as a warning.
type journalled struct {
	source.Producer
	path string
}

func (j journalled) Claim(e *source.Entry) (model.Key, source.Source) {
	if e.Name() != "main.db" {
		return model.Key{}, nil
	}
	return model.Key{Path: e.Path, Kind: training.Kind}, journalled{path: e.Path}
}

func (j journalled) Read(_ context.Context, out tail.Sink) bool {
	text, _ := os.ReadFile(j.path + "-wal") // it is absent at first
	out.Apply(func(r *model.Run) { r.SetFileState(j.path, &model.Warning{File: j.path, Message: string(text)}) })
	return true
}

func (journalled) Retract(tail.Sink)    {}
func (journalled) Companions() []string { return []string{"main.db-wal"} }

func TestCompanionFileWakesItsSource(t *testing.T) {
	for _, named := range []string{".", "main.db"} {
		dir := t.TempDir()
		path := write(t, filepath.Join(dir, "main.db"), steps(1, 1, 1))
		s, err := Open([]string{filepath.Join(dir, named)}, Options{Follow: true, Poll: never})
		must(t, err)
		t.Cleanup(s.Close)
		s.producers = []source.Producer{journalled{Producer: s.producers[len(s.producers)-1]}}
		f := &follower{new(model.Workspace), t, s, s.Start(t.Context())}
		f.awaitWarning("main.db")
		add(t, path+"-wal", "first")
		f.awaitWarning("first")
		add(t, path+"-wal", " and second")
		f.awaitWarning("first and second")
	}
}
