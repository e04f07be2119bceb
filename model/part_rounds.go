package model

import (
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
	"evoscope/model/series"
)

type roundsHolder struct{}

func (roundsHolder) isIn(r *Run) bool { return r.Study != nil }

func (roundsHolder) addTo(r *Run) { r.Study = new(rounds.Study) }

func (roundsHolder) settle(*Run) {}

func (roundsHolder) settings(r *Run) jsontree.Value { return r.Study.Config() }

func (roundsHolder) stepName(*Run) string { return "round" }

func (roundsHolder) panels(r *Run, _ *lineage.Start) []*curves.Panel {
	return r.derived.get(r.Version(), 0, func() []*curves.Panel { return StudyPanels(r.Study, "") })
}

func (roundsHolder) subjects(r *Run, _ *lineage.Start) []Subject {
	var subjects []Subject
	for _, attempt := range r.Study.Attempts() {
		subjects = append(subjects, Subject{Attempt: attempt})
	}
	return subjects
}

// StudyPanels returns the curves by round of one branch or, given "", of all.
func StudyPanels(study *rounds.Study, branch string) []*curves.Panel {
	var panels []*curves.Panel
	tally := study.Tally(branch)
	add := func(name string, value func(rounds.Round) float64) {
		panel := &curves.Panel{Name: name, Series: new(series.Series)}
		for _, round := range tally.Rounds {
			panel.Series.Set(float64(round.Round), value(round))
		}
		if panel.Series.Stats().Count > 0 {
			panels = append(panels, panel)
		}
	}
	add("accuracy", rounds.Round.Accuracy)
	add("solved at least once", func(r rounds.Round) float64 { return r.Solved })
	add("verifier accuracy", func(r rounds.Round) float64 { return r.Verifier.Accuracy() })
	return panels
}
