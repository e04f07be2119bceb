package model

import (
	"path/filepath"
	"strings"
	"time"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/logbook"
	"evoscope/model/machine"
	"evoscope/model/rollouts"
	"evoscope/model/rounds"
)

// Run is one experiment. The fields of the parts that it has are set.
type Run struct {
	Key
	Lineage  *lineage.Run
	Log      *curves.Log
	Study    *rounds.Study
	Rollouts *rollouts.Set
	// Console is what a training job printed, or nil, and Machine what a tracker measured while it ran.
	Console logbook.Book
	Machine machine.Stats
	// Written is when one of its files last changed.
	Written time.Time
	Writer  Writer

	producer Producer
	files    map[string]*fileWarnings
	version  uint64

	skipped     map[string]string // reasons, by path
	skippedList []Skipped         // nil after a change

	// These are asked for on every frame.
	pathName   string
	warnings   []Warning // nil after a change
	warningsAt uint64    // the lineage's version
	headline   *curves.Panel
	headlineAt uint64 // likewise
	charted    metricCurves
	derived    derivedPanels
}

func newRun(key Key, producer *Producer, ranking lineage.Ranking) *Run {
	r := &Run{Key: key, producer: *producer}
	r.Hold(r.Producer().Part)
	if r.Lineage != nil {
		r.Lineage.Rank(ranking)
	}
	return r
}

// Producer describes the framework that wrote the run.
func (r *Run) Producer() *Producer { return &r.producer }

// Version changes whenever the run does.
func (r *Run) Version() uint64 {
	if r.Lineage != nil {
		return r.version + r.Lineage.Version()
	}
	return r.version
}

// Touch notes that one of the run's files changed at a time.
func (r *Run) Touch(at time.Time) {
	if at.After(r.Written) {
		r.Written = at
	}
}

// Name returns what users call the run. Names are not unique.
func (r *Run) Name() string {
	if r.Log != nil {
		if name := r.Log.Header.Get("name"); name.Kind == jsontree.String && name.Text != "" {
			return name.Text
		}
		if r.Log.Name != "" {
			return r.Log.Name
		}
	}
	if r.pathName == "" {
		r.pathName = r.nameFromPath()
	}
	return r.pathName
}

func (r *Run) nameFromPath() string {
	if r.Path == "-" {
		return "stdin"
	}
	path, err := filepath.Abs(r.Path)
	if err != nil {
		path = r.Path
	}
	name, parent := filepath.Base(path), filepath.Base(filepath.Dir(path))
	if rename := r.Producer().RunName; rename != nil {
		name = rename(parent, name)
	}
	for _, extension := range []string{".gz", ".jsonl", ".ndjson", ".json", ".log"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
