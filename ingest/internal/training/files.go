package training

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model/metricname"
)

// What is said of files that hold no run to read.
const (
	OnlySystem = "statistics of the machine, with no result of a run"
	Zeroed     = "the file begins with NUL bytes where its header should be, as after a crash or a broken copy, so it cannot be read"
)

// IsZeroed reports whether a file's first block is lost.
func IsZeroed(head *tail.Head) bool { return bytes.HasPrefix(head.Text, make([]byte, 8)) }

var (
	// plainFiles and plainFolders are names that every run has, and so say nothing of one.
	plainFiles = strings.Fields("metrics metric result results progress log logs history scalars stats none " +
		"train training train_log training_log trainer_log train_metrics training_metrics training_history train_history")
	plainFolders = strings.Fields("files log logs tb tb_log tb_logs tensorboard tensorboard_logs tfevents events summary summaries csv metrics result results vis_data none")
)

// stemOf returns a file's name without the extensions of a log.
func stemOf(path string) string {
	name := filepath.Base(path)
	for _, extension := range []string{".gz", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".log"} {
		if at := len(name) - len(extension); at > 0 && strings.EqualFold(name[at:], extension) {
			name = name[:at]
		}
	}
	return name
}

// LogName returns what to call the run in a file: its own name, or its folder's if that says nothing.
func LogName(path string) string {
	if name := stemOf(path); !slices.Contains(plainFiles, strings.ToLower(name)) {
		return name
	}
	return FolderName(filepath.Dir(path))
}

// FolderName returns what to call the run in a folder: its name, or the one above if that says nothing.
func FolderName(folder string) string {
	name, above := source.BaseName(folder), source.BaseName(source.Parent(folder))
	if slices.Contains(plainFolders, strings.ToLower(name)) && above != string(filepath.Separator) {
		return above
	}
	return name
}

// SideFile places a log that is not known to be its job's main one. One that is named after held-out data, such as eval.jsonl, adds to that.
func SideFile(path string) source.Standing {
	standing := source.Standing{Job: filepath.Dir(path), Rank: RankSideFile}
	if name := stemOf(path); metricname.IsHeldOut(name) {
		standing.Family, standing.Adds, standing.Split = path, true, name
	}
	return standing
}
