package rollouts

import (
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// Log returns the curves of all splits as a log, for a run that has no other.
func (s *Set) Log() *curves.Log {
	var panels []*curves.Panel
	chunk := curves.NewChunk()
	for _, split := range s.splits {
		for _, panel := range split.Curves() {
			panels = append(panels, panel)
			chunk.Keys = append(chunk.Keys, curves.Key{Parent: -1, Name: panel.Name})
		}
	}
	for i, step := range s.steps {
		if i > 0 && s.steps[i-1].Number == step.Number {
			continue
		}
		for key, panel := range panels {
			if value, ok := panel.Series.Get(float64(step.Number)); ok {
				chunk.Cells = append(chunk.Cells, curves.Cell{Key: int32(key), Value: value})
			}
		}
		span := curves.Span{Offset: int64(step.Number), Line: int32(len(chunk.Writes) + 1)}
		chunk.Writes = append(chunk.Writes, curves.Write{Step: float64(step.Number), Span: span, CellsEnd: int32(len(chunk.Cells))})
	}
	log := &curves.Log{StepKey: "step", Name: s.Name, Store: means(panels)}
	log.Configure(curves.BesideLog, s.Settings)
	log.Add(chunk) // it refuses only more names than a reader keeps
	log.Settle()
	return log
}

// means gives the records of a log that was worked out. A span's offset is its step.
type means []*curves.Panel

func (m means) Load(spans []curves.Span) ([]jsontree.Value, error) {
	records := make([]jsontree.Value, len(spans))
	for i, span := range spans {
		records[i].Kind = jsontree.Object
		for _, panel := range m {
			if value, ok := panel.Series.Get(float64(span.Offset)); ok {
				records[i].Items = append(records[i].Items, jsontree.Float(value).Named(panel.Name))
			}
		}
	}
	return records, nil
}
