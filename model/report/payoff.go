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
func Sample(start *lineage.Start) Survey { return planSample(start)(context.Background()) }

func planSample(start *lineage.Start) func(context.Context) Survey {
	const budget = 2 << 20
	const mostRead = budget / bytesPerProgram
	stride := 1
	for len(start.Programs)/stride > 4*mostRead {
		stride *= 2
	}
	return new(Surveyor).planEvery(stride, start, budget)
}

func payoffOf(start *lineage.Start) Payoff {
	payoff := Payoff{start: start}
	survey := planSample(start)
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
