package metrics

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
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

func isTrainerState(head *tail.Head) bool {
	return len(head.Records) == 1 && head.Records[0].Has("log_history", "global_step")
}

// claimTrainerState makes one run of the copies in sibling checkpoints and their parent.
func claimTrainerState(e *source.Entry) (model.Key, source.Source) {
	folder := filepath.Dir(e.Path)
	if checkpointName.MatchString(source.BaseName(folder)) {
		folder = source.Parent(folder)
	}
	t := &trainerState{Beside: training.NewBeside(folder), file: e.File, name: source.BaseName(folder)}
	if e.Named() || e.Name() != training.TrainerStateName {
		t.name = ""
		return model.Key{Path: e.Path, Kind: training.Kind}, t
	}
	folder = e.Within(folder)
	t.standing = source.Standing{Job: folder, Family: e.Path, Rank: training.RankTrainerState, Owns: true}
	return model.Key{Path: folder, Kind: training.Kind}, t
}

func (t *trainerState) Standing() source.Standing {
	info, _ := t.file.Stat() // nil says that it has gone
	if changed, _ := t.sampled.Update(info); !changed {
		return t.standing
	}
	for _, record := range t.file.Head().Records {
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
		case "trial_params":
			history.Configure(curves.InRecords, secret.Masked(s.Kept()))
		default:
			s.Skip()
		}
	}
	for _, refused := range history.Add(p.chunk) {
		problems = append(problems, model.Warning{File: t.file.Path, Line: refused, Message: training.ErrTooMany.Error()})
	}
	if err := s.End(); err != nil {
		problems = append(problems, *tail.WholeFileWarning(t.file.Path, data, s.Pos(), err))
	}
	return history, problems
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
