package report

import (
	"context"

	"evoscope/model/lineage"
)

// Story is the way from a root to a program, with the reason for each step.
type Story struct {
	Steps []StoryStep
	Total float64
	// SharesHelp is false if the steps' shares are better left unsaid.
	SharesHelp bool
}

// StoryStep is one step, with what its texts tell.
type StoryStep struct {
	lineage.Step
	Gist    lineage.Gist
	Context []lineage.Shown
	Model   string
	// Verdict says what became of the edits, and CodeFrom how the code is known.
	Verdict  string
	CodeFrom lineage.Provenance
}

// StoryOf reads the texts of a program and its ancestors. Only the run's owner may call it.
func StoryOf(ctx context.Context, target *lineage.Program) (Story, error) {
	run := target.Start.Run()
	steps, total := run.Story(target)
	story := Story{Total: total, SharesHelp: SharesHelp(steps, total)}
	for _, step := range steps {
		if err := ctx.Err(); err != nil {
			return Story{}, err
		}
		change := run.Change(step.Program)
		told := StoryStep{Step: step, Gist: change.Gist(), Verdict: change.Verdict(), CodeFrom: change.Code.From}
		if !step.Migrant {
			told.Model = step.Detail().Cost.Model
			told.Context = change.Context()
		}
		for i := range told.Context {
			told.Context[i].Code = "" // it would keep the whole prompt in memory
			told.Context[i].Heading = ""
		}
		story.Steps = append(story.Steps, told)
	}
	return story, nil
}

// SharesHelp reports whether it says anything to divide a path's gain: several
// steps must have a part in it, and it must be more than evaluator noise.
func SharesHelp(steps []lineage.Step, total float64) bool {
	const smallest = 0.01
	gaining := 0
	for _, step := range steps {
		if step.Share >= smallest {
			gaining++
		}
	}
	return gaining > 1 && total > steps[0].Start.Noise().Spread
}
