package wandb

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// saved is the files that an online launch keeps beside its log, which repeat parts of it.
type saved struct{ summary, metadata, config savedFile }

type savedFile struct {
	stamp tail.Stamp
	value jsontree.Value
}

// read reports whether any had changed.
func (s *saved) read(out tail.Sink, folder string) bool {
	summary := s.summary.read(out, filepath.Join(folder, summaryName), pyjson.Parse)
	metadata := s.metadata.read(out, filepath.Join(folder, metadataName), pyjson.Parse)
	config := s.config.read(out, filepath.Join(folder, configName), training.ParseSettings)
	return summary || metadata || config
}

// read keeps the last good value of a file that is being written again.
func (f *savedFile) read(out tail.Sink, path string, parse func([]byte) (jsontree.Value, error)) bool {
	info, _ := os.Stat(path) // nil says that there is none
	if changed, _ := f.stamp.Update(info); !changed {
		return false
	}
	var warning *model.Warning
	if info == nil {
		f.value = jsontree.Value{}
	} else if data, err := tail.ReadWhole(path, nil); err != nil {
		warning = tail.Unreadable(path, err)
	} else if value, err := parse(data); err == nil {
		f.value = value
	} else if errors.Is(err, pyjson.ErrCut) {
		warning = tail.WholeFileWarning(path, data, len(data), err)
	} else {
		warning = &model.Warning{File: path, Message: err.Error()}
	}
	out.Apply(func(r *model.Run) {
		r.SetFileState(path, warning)
		if info != nil {
			r.Touch(info.ModTime())
		}
	})
	return true
}

func (s *saved) tracked() training.Tracked {
	metadata := s.metadata.value
	tracked := training.Tracked{
		Name:    metadata.Get("name").Text,
		Project: metadata.Get("project").Text,
		Program: metadata.Get("program").Text,
		Remote:  metadata.Get("git", "remote").Text,
		Commit:  metadata.Get("git", "commit").Text,
		GPU:     metadata.Get("gpu").Text,
		Config:  jsontree.Value{Kind: jsontree.Object},
	}
	for _, arg := range metadata.Get("args").Items {
		tracked.Args = append(tracked.Args, arg.Text)
	}
	for _, setting := range s.config.value.Items {
		if setting.Key == "_wandb" || setting.Key == "wandb_version" {
			continue
		}
		if at := slices.IndexFunc(setting.Items, func(v jsontree.Value) bool { return v.Key == "value" }); at >= 0 {
			setting = setting.Items[at].Named(setting.Key)
		}
		tracked.Config.Items = append(tracked.Config.Items, setting)
	}
	return tracked
}

// ending is recorded here only before version 0.10.
func (s *saved) ending() lineage.Ending {
	codes := map[string]float64{"finished": 0, "failed": 1, "killed": interrupted}
	code, ended := codes[s.metadata.value.Get("state").Text]
	if own := s.metadata.value.Get("exitcode"); own.Kind == jsontree.Number && code != interrupted {
		code = cmp.Or(own.Float(), code)
	}
	return (&exit{recorded: ended, code: int32(code)}).ending()
}
