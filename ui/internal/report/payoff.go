package report

import (
	"context"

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

// sampleBudget is the text that a summary reads of each run, so that its time does not grow with the run's.
const sampleBudget = 2 << 20

func payoffOf(start *lineage.Start) Payoff {
	payoff := Payoff{Movement: MovementTo(start.CurrentBest()), ToBest: MovementTo(start.Best()), Yields: YieldsOf(start), start: start}
	payoff.read(context.Background(), sampleBudget)
	return payoff
}

// ReadAll replaces what was worked out from a sample of the texts. Only the run's owner may call it.
func (p *Payoff) ReadAll(ctx context.Context) error {
	if p.Survey.Sampled() {
		p.read(ctx, WholeRun)
	}
	return ctx.Err()
}

func (p *Payoff) read(ctx context.Context, budget int64) {
	var surveyor Surveyor
	p.Survey = surveyor.Plan(p.start, budget)(ctx)
	p.Cost = CostOf(p.start.Spent(), p.Survey)
}
