package explain

import (
	"context"
	"math"

	"evoscope/model/lineage"
	"evoscope/model/parallel"
)

// Step is one program of a path.
type Step struct {
	*lineage.Program
	// Progress is the gain over the last ancestor that has a score: usually Gain,
	// but also known after a parent that crashed.
	Progress float64
	// Net is the gain over the best ancestor, so that a dip and its recovery count as one.
	// It is NaN where Progress is.
	Net float64
	// Share is the part of the whole path's gain that this step reached first, from 0 to 1.
	// It is NaN in a dip, and if the path gained nothing.
	Share float64
}

// InDip reports whether the step scores less than an ancestor did.
func (s Step) InDip() bool { return s.Net < 0 }

// Path is the way from a root to a program.
type Path struct {
	Steps []Step
	// Total is the gain over all the steps.
	Total float64
	// SharesHelp is false if the steps' shares are better left unsaid.
	SharesHelp bool
}

// PathTo returns the steps from a program's root to itself. It reads no text.
func PathTo(target *lineage.Program) Path {
	run := target.Start.Run()
	ancestry := target.Ancestry()
	steps := make([]Step, len(ancestry))
	var first, last, highest *lineage.Program // of those with a score
	for i, p := range ancestry {
		steps[i] = Step{Program: p, Progress: p.Gain, Net: run.Advantage(p, highest), Share: math.NaN()}
		if last != p.Parent {
			steps[i].Progress = run.Advantage(p, last)
		}
		if !p.Scored() {
			continue
		}
		last = p
		if first == nil {
			first = p
		}
		if highest == nil || steps[i].Net > 0 {
			highest = p
		}
	}
	total := run.Advantage(last, first)
	if total > 0 {
		divide(total, steps)
	}
	return Path{Steps: steps, Total: total, SharesHelp: sharesHelp(steps, total)}
}

// divide shares out a gain among the steps that reached a new height. What a path won and then lost is nobody's share.
func divide(total float64, steps []Step) {
	left := total
	for i, step := range steps {
		if step.Net >= 0 {
			kept := min(step.Net, left)
			steps[i].Share = kept / total
			left -= kept
		}
	}
}

// sharesHelp reports whether it says anything to divide a path's gain: several
// steps must have a part in it, and it must be more than evaluator noise.
func sharesHelp(steps []Step, total float64) bool {
	const smallest = 0.01
	gaining := 0
	for _, step := range steps {
		if step.Share >= smallest {
			gaining++
		}
	}
	return gaining > 1 && total > steps[0].Start.Noise().Spread
}

// Story is a path with what the texts tell of each step.
type Story struct {
	Path
	Told []ToldStep
}

// ToldStep is one step, with what its texts tell.
type ToldStep struct {
	Step
	Gist    Gist
	Context []Shown
	Model   string
	// Verdict says what became of the edits, and CodeFrom how the code is known.
	Verdict  string
	CodeFrom lineage.Provenance
}

// StoryOf reads the texts of a program and its ancestors. Only the run's owner may call it.
func StoryOf(ctx context.Context, target *lineage.Program) (Story, error) {
	story := Story{Path: PathTo(target)}
	story.Told = make([]ToldStep, len(story.Steps))
	parallel.Each(ctx, len(story.Steps), func(_, i int) { story.Told[i] = tell(story.Steps[i]) })
	if err := ctx.Err(); err != nil {
		return Story{}, err
	}
	return story, nil
}

func tell(step Step) ToldStep {
	change := step.Start.Run().Change(step.Program)
	told := ToldStep{Step: step, Gist: GistOf(&change), Verdict: change.Verdict(), CodeFrom: change.Code.From}
	if step.Migrant {
		return told
	}
	told.Model = step.Detail().Cost.Model
	told.Context = ContextOf(&change)
	for i := range told.Context {
		told.Context[i].Code = "" // it would keep the whole prompt in memory
		told.Context[i].Heading = ""
	}
	return told
}
