package programs

import (
	"context"

	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// surveying reads a start's texts in the background, for as long as a pane asks. It goes in
// rounds that grow, so that a sample is on the screen at once, and a live run cannot keep it from ending one.
type surveying struct {
	surveyor report.Surveyor
	loader   kit.Loader[int, report.Survey]

	round   int
	work    func(context.Context) report.Survey // nil between rounds
	planned stamp
	start   string // the key of the start that latest is of
	latest  report.Survey
	// results counts the changes to latest.
	results int
}

// survey returns what is known so far of the texts of the start shown.
func (v *View) survey() report.Survey {
	const firstBudget, mostDoublings = 1 << 20, 7
	s := &v.surveying
	if key := v.start.Key(); s.start != key {
		s.start, s.latest = key, report.Survey{}
		s.work, s.planned = nil, stamp{}
		s.results++
	}
	for {
		if s.work == nil && s.planned == v.stamp() && !s.latest.Sampled() {
			return s.latest
		}
		if s.work == nil {
			s.work = s.surveyor.Plan(v.start, firstBudget<<min(s.round, mostDoublings))
			s.planned = v.stamp()
			s.round++
		}
		result, ready := s.loader.Get(v.env.Tasks, s.round, s.work)
		if !ready {
			return s.latest
		}
		s.latest, s.work = result, nil
		s.results++
	}
}

// addInspired lists the children whose prompts showed a program, each as a row that leads there.
func (v *View) addInspired(d *doc.Document, p *lineage.Program) {
	const most = 200
	survey := v.survey()
	inspired := survey.Inspired[p]
	heading := text.New(theme.Bold, "Shown in "+format.Plural(len(inspired), "prompt"))
	if survey.Sampled() {
		heading = heading.Add(theme.Muted, ", of the "+format.Count(survey.Read)+" read so far")
	} else if len(inspired) == 0 {
		return
	}
	var rows [][]text.Line
	for _, child := range inspired[:min(len(inspired), most)] {
		rows = append(rows, words.InspiredRow(child))
	}
	d.Add(nil)
	d.Section(heading, "inspired", false, func() {
		for i, line := range text.Columns("lllrr", rows) {
			d.AddRow(doc.Row{Cell: doc.Cell{Line: line}, Target: inspired[i].ID})
		}
		if len(inspired) > most {
			d.Add(text.New(theme.Muted, "and "+format.Count(len(inspired)-most)+" more, which evoscope lineage --inspired lists"))
		}
	})
}
