package metrics

import (
	"bytes"
	"context"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/metricname"
	"evoscope/model/secret"
)

var checkpointName = regexp.MustCompile(`^(?:checkpoint-\d+|last-checkpoint)$`)

// trainerState reads Hugging Face's trainer_state.json, which is written whole each time.
type trainerState struct {
	*training.Beside
	file     *tail.File
	name     string
	standing source.Standing
	sampled  tail.Stamp // as of standing's Reach
	read     tail.Stamp
}

func isTrainerState(e *source.Entry) bool {
	head := e.Head()
	return len(head.Records) == 1 && head.Records[0].Has("log_history", "global_step") ||
		e.Name() == training.TrainerStateName && training.IsZeroed(head)
}

// claimTrainerState makes one run of the copies in sibling checkpoints and their parent.
func claimTrainerState(e *source.Entry) (model.Key, source.Source) {
	folder := filepath.Dir(e.Path)
	if checkpointName.MatchString(source.BaseName(folder)) {
		folder = source.Parent(folder)
	}
	t := &trainerState{Beside: training.NewBeside(folder), file: e.File, name: training.FolderName(folder)}
	if e.Named() || e.Name() != training.TrainerStateName {
		t.name = ""
		return model.Key{Path: e.Path, Kind: training.Kind}, t
	}
	folder = e.Within(folder)
	t.standing = source.Standing{Job: folder, Family: e.Path, Rank: training.RankTrainerState, Owns: true, Adds: true}
	return model.Key{Path: folder, Kind: training.Kind}, t
}

func (t *trainerState) Standing() source.Standing {
	info, _ := t.file.Stat() // nil says that it has gone
	if changed, _ := t.sampled.Update(info); !changed {
		return t.standing
	}
	head := t.file.Head()
	t.standing.Rank = training.RankTrainerState
	if training.IsZeroed(head) {
		t.standing.Rank, t.standing.Reach = training.RankUnreadable, 0
	}
	for _, record := range head.Records {
		for _, field := range record.Fields {
			if field.Key != "global_step" {
				continue
			}
			t.standing.Reach = field.Number
			if filepath.Dir(t.file.Path) == t.standing.Job {
				t.standing.Reach += 0.5 // on a tie, this copy also has the closing totals
			}
		}
	}
	return t.standing
}

func (t *trainerState) Read(_ context.Context, out tail.Sink) bool {
	defer t.ReadSettings(out)
	info, err := t.file.Stat()
	if changed, _ := t.read.Update(info); !changed || err != nil {
		return false
	}
	path := t.file.Path
	data, err := t.file.ReadWhole(nil)
	if err != nil {
		t.read = tail.Stamp{}
		out.Apply(func(r *model.Run) { r.SetFileState(path, tail.Unreadable(path, err)) })
		return false
	}
	history, problems := t.parse(data)
	if len(data) == 0 && info.Size() > 0 {
		problems = []model.Warning{{File: path, Line: 1, Message: training.Zeroed}}
	}
	training.Replace(out, history)
	out.Apply(func(r *model.Run) {
		r.Touch(info.ModTime())
		r.ForgetWarnings(path)
		for _, problem := range problems {
			r.Warn(problem)
		}
	})
	return true
}

// parse returns the entries as far as they are whole.
func (t *trainerState) parse(data []byte) (*curves.Log, []model.Warning) {
	history := &curves.Log{StepKey: "step", Name: t.name, Store: heldRecords(data)}
	p := newParser(&log{dialect: dialect{stepKey: "step"}})
	var problems []model.Warning
	var s, entry pyjson.Scanner
	s.Reset(data)
	line, counted := 1, 0
	reached, best := 0.0, math.NaN()
	for key := range s.Keys {
		switch string(key) {
		case "log_history":
			for range s.Items {
				s.Peek()
				from := s.Pos()
				s.Skip()
				if s.Err() != nil {
					break
				}
				line += bytes.Count(data[counted:from], []byte("\n"))
				counted = from
				entry.Reset(s.Since(from))
				if err := p.Parse(&entry, tail.Place{Offset: int64(from), Line: line}); err != nil {
					problems = append(problems, model.Warning{File: t.file.Path, Line: line, Message: err.Error()})
				}
			}
		case "max_steps":
			if planned, ok := s.Numeric(); ok && planned > 0 && planned < training.MaxStep {
				history.PlannedStep = planned
			}
		case "global_step":
			reached, _ = s.Numeric() // 0 says nothing
		case "best_metric":
			if value, ok := s.Numeric(); ok {
				best = value
			}
		case "stateful_callbacks":
			if s.Kept().Get("TrainerControl").Get("args").Get("should_training_stop").Text == "true" {
				history.Ending = lineage.Ending{Kind: lineage.Completed, Reason: "the trainer saved its last checkpoint"}
			}
		case "trial_params":
			history.Configure(curves.InRecords, secret.Masked(s.Kept()))
		default:
			s.Skip()
		}
	}
	for _, refused := range history.Add(p.chunk) {
		problems = append(problems, model.Warning{File: t.file.Path, Line: refused, Message: training.ErrTooMany.Error()})
	}
	if history.PlannedStep > 0 && reached >= history.PlannedStep {
		history.Ending = lineage.Ending{Kind: lineage.Completed, Reason: "it reached its last step"}
	}
	history.Settle()
	history.Describe("train_runtime", curves.Meta{Closes: true})
	describeBest(history, best)
	if err := s.End(); err != nil {
		problems = append(problems, *tail.WholeFileWarning(t.file.Path, data, s.Pos(), err))
	}
	return history, problems
}

// describeBest finds the metric by which the trainer keeps its best checkpoint, of which its state has only the value.
func describeBest(history *curves.Log, best float64) {
	var found []*curves.Metric
	for _, m := range history.Metrics() {
		if stats := m.Series.Stats(); strings.HasPrefix(m.Name, "eval_") && (stats.Min.Value == best) != (stats.Max.Value == best) {
			found = append(found, m)
		}
	}
	if len(found) != 1 {
		return
	}
	// The loss is the trainer's default, so it is no sign of what the user cares about.
	meta := curves.Meta{Direction: metricname.Higher, Leads: found[0].Name != "eval_loss"}
	if found[0].Series.Stats().Min.Value == best {
		meta.Direction = metricname.Lower
	}
	history.Describe(found[0].Name, meta)
}

func (t *trainerState) Retract(out tail.Sink) {
	t.read = tail.Stamp{}
	t.ForgetSettings()
	training.Replace(out, new(curves.Log))
	out.Apply(func(r *model.Run) { r.ForgetWarnings(t.file.Path) })
}

// heldRecords keeps a history's text in memory, since trainers delete old checkpoints.
type heldRecords []byte

func (data heldRecords) Load(spans []curves.Span) ([]jsontree.Value, error) {
	writes := make([]jsontree.Value, len(spans))
	for i, span := range spans {
		record, err := pyjson.Parse(data[span.Offset:][:span.Length])
		if err != nil {
			return nil, err
		}
		writes[i] = secret.Masked(without(record, "step"))
	}
	return writes, nil
}
