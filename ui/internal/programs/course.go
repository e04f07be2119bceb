package programs

import (
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// newCoursePane says how the run is going, and how to resume it.
func newCoursePane(v *View) kit.Pane {
	var made kit.Memo[string, *doc.Document]
	return doc.NewPane(v.env, func(int) (text.Line, *doc.Document, string) {
		r := v.env.Report(v.run, v.Selection())
		facts := words.Course(r)
		if why := words.WhyQuiet(r); why != "" {
			facts = append([]words.Fact{{Label: string(r.Status), Value: why}}, facts...)
		}
		plain := ""
		for _, fact := range facts {
			plain += fact.Label + ": " + fact.Value + "\n"
		}
		return kit.Title("Progress"), made.Get(plain, func() *doc.Document { return courseDocument(facts, plain) }), "progress"
	})
}

func courseDocument(facts []words.Fact, plain string) *doc.Document {
	d := &doc.Document{Prose: true, Plain: plain, File: "progress.txt", Empty: "Nothing records this run's pace."}
	for _, fact := range facts {
		label := text.New(theme.Muted, fact.Label).Fit(len("resume with "))
		d.AddRow(doc.Row{Cell: doc.Cell{Gutter: label, Line: text.New(theme.Plain, fact.Value)}})
	}
	return d
}
