package report

import (
	"maps"
	"slices"

	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// The names of the axes that can stand in for a lineage's iterations.
const (
	TimeAxis    = "time"
	DollarsAxis = "dollars"
	TokensAxis  = "tokens"
	CallsAxis   = "calls"
)

// AxesOf returns those of dollars, tokens, time and calls that a start has, as totals by iteration. Tokens that
// are not recorded are estimated from the survey, which may be zero. It takes a pass over the start.
func AxesOf(start *lineage.Start, survey Survey) []curves.Axis {
	dollars, tokens, estimate, calls := spending{}, spending{}, spending{}, spending{}
	spend := func(iteration int, cost lineage.Cost) {
		dollars[iteration] += cost.Dollars
		tokens[iteration] += float64(cost.InputTokens + cost.OutputTokens)
	}
	for _, p := range start.Programs {
		if !p.Migrant {
			spend(p.Place(), p.Detail().Cost)
		}
		if p.Transition() {
			estimate[p.Place()] += survey.tokensOf(p)
			calls[p.Place()]++
		}
	}
	for _, journal := range start.Journals() {
		for _, failure := range slices.Concat(journal.Failures, journal.Rejections) {
			spend(int(failure.Iteration), failure.Detail().Cost)
			calls[int(failure.Iteration)]++
		}
	}
	recorded := tokens.totals(start.Iteration())
	if recorded.Stats().Last.Value == 0 {
		recorded = estimate.totals(start.Iteration())
	}
	var axes []curves.Axis
	add := func(name string, totals *series.Series) {
		if axis, rises := curves.NewAxis(name, name == TimeAxis, totals); rises {
			axes = append(axes, axis)
		}
	}
	add(DollarsAxis, dollars.totals(start.Iteration()))
	add(TokensAxis, recorded)
	add(TimeAxis, timeSpent(start).totals(start.Iteration()))
	add(CallsAxis, calls.totals(start.Iteration()))
	return axes
}

// tokensOf estimates the tokens of one program. One whose text is lost or unread is taken to be like the others.
func (s Survey) tokensOf(p *lineage.Program) float64 {
	if bytes := s.Bytes[p]; bytes > 0 {
		return float64(bytes) / bytesPerToken
	}
	return (float64(s.PromptBytes)/float64(max(s.Prompts, 1)) + float64(s.ResponseBytes)/float64(max(s.Responses, 1))) / bytesPerToken
}

// timeSpent gives each iteration the seconds by which it moved the clock on.
func timeSpent(start *lineage.Start) spending {
	spent := spending{}
	previous := 0.0
	for _, p := range start.Programs {
		if p.Time <= 0 || p.Migrant {
			continue
		}
		if previous > 0 {
			spent[p.Place()] += p.Time - previous
		}
		previous = p.Time
	}
	return spent
}

// spending is an amount for each iteration.
type spending map[int]float64

// totals adds the amounts up, from iteration 0 to at least the last.
func (s spending) totals(last int) *series.Series {
	totals := new(series.Series)
	totals.Set(0, 0)
	s[last] += 0
	sum := 0.0
	for _, iteration := range slices.Sorted(maps.Keys(s)) {
		sum += s[iteration]
		totals.Set(float64(max(iteration, 0)), sum)
	}
	return totals
}
