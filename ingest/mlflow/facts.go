package mlflow

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evoscope/ingest/internal/training"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// info is a run's own entry in either store.
type info struct {
	name, experiment string
	status           string
	// began and ended are in epoch seconds, or 0.
	began, ended float64
	deleted      bool
}

func (i info) ending() lineage.Ending {
	switch i.status {
	case "FINISHED":
		return lineage.Ending{Kind: lineage.Completed, Reason: "MLflow recorded FINISHED"}
	case "FAILED":
		return lineage.Ending{Kind: lineage.Aborted, Reason: "MLflow recorded FAILED, for an exception or Ctrl-C"}
	case "KILLED":
		return lineage.Ending{Kind: lineage.Signalled, Reason: "MLflow recorded KILLED"}
	}
	return lineage.Ending{}
}

// MLflow's own tags that are read. Its others name the user, or are long and say little.
const (
	nameTag   = "mlflow.runName"
	parentTag = "mlflow.parentRunId"
	notesTag  = "mlflow.note.content"
	sourceTag = "mlflow.source.name"
	commitTag = "mlflow.source.git.commit"
	remoteTag = "mlflow.source.git.repoURL"
)

func isWantedTag(key string) bool {
	return !strings.HasPrefix(key, "mlflow.") || slices.Contains([]string{nameTag, parentTag, notesTag, sourceTag, commitTag, remoteTag}, key)
}

// facts are all that is known of a run but its points.
type facts struct {
	info
	id           string
	params, tags map[string]string
	parent       string // its name
}

func (f *facts) runName() string { return cmp.Or(f.name, f.tags[nameTag], shortID(f.id)) }

// shortID stands for a run that has no name.
func shortID(id string) string { return id[:min(len(id), 8)] }

func (f *facts) header() jsontree.Value {
	tracked := training.Tracked{
		ID: f.id, Name: f.runName(), Experiment: f.experiment, Parent: f.parent,
		Notes: f.tags[notesTag], Program: f.tags[sourceTag], Commit: f.tags[commitTag], Remote: f.tags[remoteTag],
		Config: jsontree.Value{Kind: jsontree.Object},
	}
	for _, key := range slices.Sorted(maps.Keys(f.tags)) {
		if !strings.HasPrefix(key, "mlflow.") {
			tracked.Tags = append(tracked.Tags, key+"="+f.tags[key])
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.params)) {
		tracked.Config.Items = append(tracked.Config.Items, training.Scalar(strings.ToValidUTF8(f.params[key], "\uFFFD")).Named(key))
	}
	return tracked.Header()
}
