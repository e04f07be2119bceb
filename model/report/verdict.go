package report

import (
	"cmp"
	"math"
	"slices"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/series"
)

// Certainty says whether a lead is beyond the noise between runs.
type Certainty uint8

// The certainties.
const (
	TooFewSeeds Certainty = iota
	WithinNoise
	Clear
)

// Lead is how one group stands to another.
type Lead struct {
	// Margin is how much better its mean is. Noise is half the width of that figure's 95% interval, or NaN with TooFewSeeds.
	Margin, Noise float64
	Certainty     Certainty
}

// Verdict says which group wins a task. The groups that it points to are the task's, or nil where there is none.
type Verdict struct {
	// Winner and RunnerUp are the best two with no Trouble.
	Winner, RunnerUp *Standing
	Lead
	// Rival is a group further down whose runs vary so much that the winner's lead over it is within the noise.
	Rival *Standing
	// PassedOver is the group that would lead but for its Trouble, with the value Would.
	PassedOver *Standing
	Would      float64
	// Uneven is nil unless the winner and the runner-up spent very different amounts.
	Uneven *Uneven
	// Began has the scores of their first programs, if those differ enough to matter.
	Began []float64
}

// Uneven compares the winner and the runner-up at equal spend.
type Uneven struct {
	// Spend is an axis. Spent is the mean of each one's runs, and Values are their means at the amount that all reached.
	Spend         string
	Spent, Values [2]float64
	// At is NaN if a run has no value by then, and then there are no Values.
	At float64
	// Lead is the winner's. Its margin is negative if the order turns round.
	Lead
}

// unevenRatio is how many times as much one must have spent. Runs of one budget differ by less.
const unevenRatio = 1.5

func (r ranker) verdictOn(task *Task) Verdict {
	verdict := Verdict{Lead: Lead{Margin: math.NaN(), Noise: math.NaN()}}
	sound := task.Groups
	if i := slices.IndexFunc(sound, func(g Standing) bool { return g.class() > 0 }); i >= 0 {
		sound = sound[:i]
	}
	if task.Unlike != "" || len(sound) == 0 {
		return verdict
	}
	verdict.Winner = &sound[0]
	verdict.findPassedOver(task, task.Groups[len(sound):task.Ranked()])
	if len(sound) == 1 {
		return verdict
	}
	verdict.RunnerUp = &sound[1]
	verdict.Lead = task.leadOf(sound[0].Sample, sound[1].Sample)
	if verdict.Certainty == Clear {
		verdict.Rival = rivalOf(sound[0].Sample, sound[2:])
	}
	if verdict.Rival != nil {
		verdict.Certainty = WithinNoise
	}
	if task.Metric == model.BestSoFar {
		verdict.findUnequalStarts(r.firstScore(verdict.Winner), r.firstScore(verdict.RunnerUp))
	}
	if r.Axis == "" {
		verdict.Uneven = r.unevenOf(task, verdict.Winner, verdict.RunnerUp)
	}
	return verdict
}

// findUnequalStarts passes over what an evaluator's own noise would explain, and what is small beside the margin.
func (v *Verdict) findUnequalStarts(first, second float64) {
	const noise = 0.05
	if gap := math.Abs(first - second); gap >= v.Margin/2 && gap > noise*max(math.Abs(first), math.Abs(second)) {
		v.Began = []float64{first, second}
	}
}

// firstScore returns the mean score of the programs that a group's runs began from, or NaN.
func (r ranker) firstScore(group *Standing) float64 {
	var scores []float64
	for _, run := range group.Counted {
		if run.Lineage == nil || startOf(run, r.selection).Seed == nil {
			return math.NaN()
		}
		scores = append(scores, startOf(run, r.selection).Seed.Score)
	}
	return compare.SampleOf(scores).Mean
}

func (t *Task) leadOf(first, second compare.Sample) Lead {
	lead := Lead{Margin: compare.Tidy(t.lead(first.Mean, second.Mean)), Noise: math.NaN()}
	if !canTest(first) || !canTest(second) {
		return lead
	}
	lead.Noise, lead.Certainty = compare.Noise(first, second), WithinNoise
	if math.Abs(lead.Margin) > lead.Noise {
		lead.Certainty = Clear
	}
	return lead
}

func canTest(s compare.Sample) bool { return s.Count >= compare.FewestSeeds && series.Finite(s.Spread) }

// rivalOf returns the first group from which the winner does not differ. Asking the winner to differ from every
// other keeps the chance of a false win at one in twenty, however many were tried.
func rivalOf(winner compare.Sample, others []Standing) *Standing {
	if i := slices.IndexFunc(others, func(g Standing) bool { return canTest(g.Sample) && !compare.Differ(winner, g.Sample) }); i >= 0 {
		return &others[i]
	}
	return nil
}

// findPassedOver judges a group in trouble by its other runs, if it has any.
func (v *Verdict) findPassedOver(task *Task, troubled []Standing) {
	best := v.Winner.Mean
	for i, group := range troubled {
		var sound []float64
		for _, result := range group.Results {
			if result.Diverged.Metric == "" {
				sound = append(sound, result.Value)
			}
		}
		would := group.Mean
		if len(sound) > 0 {
			would = compare.SampleOf(sound).Mean
		}
		if task.lead(would, best) > 0 {
			best = would
			v.PassedOver, v.Would = &troubled[i], would
		}
	}
}

func (r ranker) unevenOf(task *Task, winner, runnerUp *Standing) *Uneven {
	both := slices.Concat(winner.Counted, runnerUp.Counted)
	for _, spend := range spends(both, r.selection) {
		uneven := Uneven{Spend: spend}
		for i, group := range []*Standing{winner, runnerUp} {
			var amounts []float64
			for _, run := range group.Counted {
				amounts = append(amounts, spent(run, spend, r.selection))
			}
			uneven.Spent[i] = compare.SampleOf(amounts).Mean
		}
		if less, more := min(uneven.Spent[0], uneven.Spent[1]), max(uneven.Spent[0], uneven.Spent[1]); more > 0 && more >= unevenRatio*less {
			r.compareAtEqualSpend(&uneven, task, *winner, *runnerUp)
			return &uneven
		}
	}
	return nil
}

func (r ranker) compareAtEqualSpend(uneven *Uneven, task *Task, leaders ...Standing) {
	courses := r.courses(slices.Concat(leaders[0].Counted, leaders[1].Counted), task.Metric, uneven.Spend)
	uneven.At = math.NaN()
	if len(courses) < len(leaders[0].Counted)+len(leaders[1].Counted) {
		return
	}
	at := commonReach(leaders, courses)
	var samples [2]compare.Sample
	for i, group := range leaders {
		var values []float64
		for _, run := range group.Counted {
			result, has := courses[run].resultAt(at, task.Goal, r.By)
			if !has {
				return
			}
			values = append(values, result.Value)
		}
		samples[i] = compare.SampleOf(values)
		uneven.Values[i] = samples[i].Mean
	}
	uneven.At = at
	uneven.Lead = task.leadOf(samples[0], samples[1])
}

// Wins counts the tasks on which a setting leads.
type Wins struct {
	Label string
	// Clear are those of the Leads that are beyond the noise.
	Leads, Clear int
}

// Overall returns the settings that lead on some task, the most often first, and how many tasks had a contest.
// It returns nothing unless some setting was tried on two of those.
func (r Ranking) Overall() (wins []Wins, contested int) {
	tried := map[string]bool{}
	triedTwice := false
	for _, task := range r.Tasks {
		verdict := task.Verdict
		if verdict.Winner == nil || task.Ranked() < 2 {
			continue
		}
		contested++
		for _, group := range task.Groups[:task.Ranked()] {
			triedTwice = triedTwice || tried[group.Label]
			tried[group.Label] = true
		}
		if verdict.Margin == 0 {
			continue
		}
		i := slices.IndexFunc(wins, func(w Wins) bool { return w.Label == verdict.Winner.Label })
		if i < 0 {
			i = len(wins)
			wins = append(wins, Wins{Label: verdict.Winner.Label})
		}
		wins[i].Leads++
		if verdict.Certainty == Clear {
			wins[i].Clear++
		}
	}
	if !triedTwice {
		return nil, 0
	}
	slices.SortStableFunc(wins, func(a, b Wins) int { return cmp.Or(b.Leads-a.Leads, b.Clear-a.Clear) })
	return wins, contested
}

// TaskOfEach returns the index of the task that each run is at.
func (r Ranking) TaskOfEach() map[*model.Run]int {
	taskOf := make(map[*model.Run]int, len(r.Runs))
	for i, task := range r.Tasks {
		for _, group := range task.Groups {
			for _, run := range group.Runs {
				taskOf[run] = i
			}
		}
	}
	return taskOf
}
