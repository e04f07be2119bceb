// Package training is what the readers of training logs share: finding the step among
// flat records, settings that lie beside a log, and which of a job's files to read.
package training

import (
	"os"
	"path/filepath"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
)

// The ranks of a job's records, for source.Standing. The fuller and fresher is higher.
const (
	// RankUnreadable is that of a file whose beginning is lost.
	RankUnreadable = iota - 1
	RankSideFile
	RankEpisodes
	RankTrainerState
	RankEvents
	RankMainLog
	RankFrameworkTable
	RankRayResults
)

// TrainerStateName is the file in which Hugging Face's trainer saves its history.
const TrainerStateName = "trainer_state.json"

// RankBesideTrainer ranks a log that Hugging Face's trainer writes as it goes. The trainer's
// state moves only at checkpoints, so it is the better record only once the launch has saved it at its end.
func RankBesideTrainer(folder string, written time.Time, rank int) int {
	const lastWrites = time.Minute // an evaluation may follow the saving
	info, err := os.Stat(filepath.Join(folder, TrainerStateName))
	if err == nil && !info.ModTime().Add(lastWrites).Before(written) {
		return RankSideFile
	}
	return rank
}

// Replace puts a log in the place of a run's, which passes on the settings found beside it.
func Replace(out tail.Sink, log *curves.Log) {
	out.Apply(func(r *model.Run) {
		log.Inherit(r.Log)
		r.Log = log
	})
}

// Add merges a chunk into a run's log, and warns of the records that it refuses.
func Add(r *model.Run, chunk *curves.Chunk, path string) {
	for _, line := range r.Log.Add(chunk) {
		r.Warn(model.Warning{File: path, Line: line, Message: ErrTooMany.Error()})
	}
}
