package tensorboard

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/training"
)

// placement says which job a folder of event files belongs to.
type placement struct {
	job       string // its folder
	naming    naming
	ofTrainer bool // Hugging Face's
}

// naming is what a folder adds to its tags, where it is one part of a run.
type naming struct{ prefix, suffix string }

func (n naming) of(tag string) string { return n.prefix + textName(tag) + n.suffix }

// eventFolders are where a job keeps its events apart from its settings and other logs.
var eventFolders = []string{"tb", "tb_log", "tb_logs", "tensorboard", "tensorboard_logs", "tfevents"}

var (
	kerasTag     = regexp.MustCompile(`^(?:keras$|epoch_|batch_|evaluation_)`)
	launchFolder = regexp.MustCompile(`^[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d`)
)

// place goes by a file's first tag. A folder is a job, unless a writer made it for one part:
// Keras for training or validation, add_hparams, add_scalars, or a launch of Hugging Face's trainer.
func place(e *source.Entry, tag string) placement {
	folder := filepath.Dir(e.Path)
	parent, name := source.Parent(folder), source.BaseName(folder)
	series, isSeries := strings.CutPrefix(name, strings.ReplaceAll(tag, "/", "_")+"_")
	aboveTag, isUnderTag := above(parent, tag)
	switch {
	case !source.Contains(e.Root, parent):
	case (name == "train" || name == "validation") && (kerasTag.MatchString(tag) || holdsBothSplits(parent)):
		return placement{job: parent, naming: naming{prefix: name + "/"}}
	case strings.HasPrefix(tag, "_hparams_/") && isMadeForSettings(e) && hasEvents(parent):
		return placement{job: parent}
	case tag != "" && isSeries && hasEvents(parent):
		return placement{job: parent, naming: naming{suffix: "/" + series}}
	case isUnderTag && source.Contains(e.Root, aboveTag) && hasEvents(aboveTag):
		return placement{job: aboveTag, naming: naming{suffix: "/" + name}}
	case slices.Contains(eventFolders, name) && training.HasSettings(parent):
		return placement{job: parent}
	case source.BaseName(parent) == "runs" && source.Contains(e.Root, source.Parent(parent)) && isTrainers(e, name, source.Parent(parent)):
		return placement{job: source.Parent(parent), ofTrainer: true}
	}
	return placement{job: folder}
}

// above returns the folder that holds a path of folders named after a tag, as tensorboardX's add_scalars makes them.
func above(folder, tag string) (string, bool) {
	for _, part := range slices.Backward(strings.Split(tag, "/")) {
		if part == "" || strings.ReplaceAll(source.BaseName(folder), " ", "_") != strings.ReplaceAll(part, " ", "_") {
			return "", false
		}
		folder = source.Parent(folder)
	}
	return folder, true
}

// isMadeForSettings recognises add_hparams' file, which ends its session at once. Lightning's has "hp_metric".
func isMadeForSettings(e *source.Entry) bool {
	head := e.Head()
	return !head.Final && !bytes.Contains(head.Text, []byte("hp_metric"))
}

func holdsBothSplits(folder string) bool {
	return hasEvents(filepath.Join(folder, "train")) && hasEvents(filepath.Join(folder, "validation"))
}

func hasEvents(folder string) bool {
	return holds(folder, func(name string) bool { return strings.Contains(name, nameMark) })
}

func holds(folder string, wanted func(name string) bool) bool {
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed is reported by the scan
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return wanted(entry.Name()) })
}

func isTrainers(e *source.Entry, launch, output string) bool {
	if !launchFolder.MatchString(launch) {
		return false
	}
	return bytes.Contains(e.Head().Text, []byte(`"per_device_train_batch_size"`)) ||
		holds(output, func(name string) bool { return name == training.TrainerStateName })
}
