package report

import (
	"context"
	"sync"

	"evoscope/model/crash"
	"evoscope/model/lineage"
)

// Payoff says what a start achieved, by what means, and at what cost.
type Payoff struct {
	// Movement leads to the best that the run goes on with, and ToBest to the best of all, even if a resume left that behind.
	Movement, ToBest Movement
	Yields           Yields
	Cost             Cost
	Survey           Survey

	start *lineage.Start
}

// Sample surveys as many of a start's texts as a command can afford for every run, however large.
func Sample(start *lineage.Start) Survey {
	return planSample(new(Surveyor), start)(context.Background())
}

func planSample(surveyor *Surveyor, start *lineage.Start) func(context.Context) Survey {
	const budget = 2 << 20
	return surveyor.planSome(budget/bytesPerProgram, start, budget)
}

// A start of the usual size has at most so many programs, and so many bytes of prompts and responses.
const (
	usualPrograms = 5000
	usualBytes    = 256 << 20
)

// planSurvey reads all the texts of a start of the usual size, and a sample of any other.
func planSurvey(start *lineage.Start) func(context.Context) Survey {
	surveyor := new(Surveyor)
	sample := planSample(surveyor, start)
	if len(start.Programs) > 2*usualPrograms { // even if half are copies
		return sample
	}
	rest := surveyor.Plan(start, WholeRun)
	return func(ctx context.Context) Survey {
		survey := sample(ctx)
		if survey.Programs > usualPrograms || survey.InAll(survey.PromptBytes+survey.ResponseBytes) > usualBytes {
			return survey
		}
		return rest(ctx)
	}
}

func payoffOf(start *lineage.Start) Payoff {
	payoff := Payoff{start: start}
	survey := planSurvey(start)
	var reading sync.WaitGroup
	reading.Go(crash.Guarded(func() { payoff.Survey = survey(context.Background()) }))
	payoff.Movement = MovementTo(start.CurrentBest())
	payoff.ToBest = MovementTo(start.Best())
	payoff.Yields = YieldsOf(start)
	spent := start.Spent()
	reading.Wait()
	payoff.Cost = CostOf(spent, payoff.Survey)
	return payoff
}

// ReadAll replaces what was worked out from a sample of the texts. Only the run's owner may call it.
func (p *Payoff) ReadAll(ctx context.Context) error {
	if p.Survey.Sampled() {
		p.Survey = new(Surveyor).Plan(p.start, WholeRun)(ctx)
		p.Cost = CostOf(p.start.Spent(), p.Survey)
	}
	return ctx.Err()
}
