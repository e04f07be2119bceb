package report

import (
	"math"
	"strconv"
	"time"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/lineage"
)

// Progress says how far a run has come. A number that is not known is NaN, or lineage.Unknown.
type Progress struct {
	// Reached and Planned are iterations or steps. Planned is the last of the budget.
	Reached, Planned float64
	Elapsed          float64
	// SecondsPerIteration is by the wall clock, so with several workers it is less than
	// the time that one iteration spends in the model and the evaluator.
	SecondsPerIteration, ModelSeconds, EvaluatorSeconds float64
	// Left is the seconds to go, while the run is running.
	Left float64
	// Budget is the dollars at which the run stops by itself, and Spent what it has used of them.
	Budget, Spent float64
	// affordable is the iterations that the rest of the budget pays for.
	affordable float64

	// Checkpoint is the path of the last one, and Resume says how to go on from it. Either may be "".
	Checkpoint, Resume string
	// Unsaved counts the iterations since, which a crash would lose.
	Unsaved int

	// LastGain is the last program that was a material gain, or else the first with a score.
	LastGain  *Program
	HasGained bool
	// SinceGain counts the iterations since.
	SinceGain        int
	SecondsSinceGain float64
}

func unknownProgress() Progress {
	none := math.NaN()
	return Progress{
		Reached: none, Planned: none, Elapsed: none, Left: none, Budget: none, Spent: none, affordable: none,
		SecondsPerIteration: none, ModelSeconds: none, EvaluatorSeconds: none,
		Unsaved: lineage.Unknown, SinceGain: lineage.Unknown, SecondsSinceGain: none,
	}
}

func positiveOrNaN(f float64) float64 {
	if f > 0 {
		return f
	}
	return math.NaN()
}

// advance adds the time since a running run last wrote.
func (p *Progress) advance(quiet time.Duration) {
	p.Elapsed += quiet.Seconds()
	p.SecondsSinceGain += quiet.Seconds()
	toGo := p.Planned - p.Reached
	if math.IsNaN(toGo) || p.affordable < toGo {
		toGo = p.affordable
	}
	p.Left = max(toGo, 0) * p.SecondsPerIteration
}

func evolutionProgress(start *lineage.Start, activity lineage.Activity, gains materialGains, producer *model.Producer) Progress {
	p := unknownProgress()
	if start.Number == 0 {
		return p
	}
	p.Reached = float64(start.Iteration())
	p.Planned = positiveOrNaN(float64(activity.Planned))
	p.Elapsed = positiveOrNaN(activity.Elapsed)
	p.measure(activity.Results)
	p.spend(start, activity.Budget)
	if producer.Resume != nil {
		p.Unsaved = start.Iteration()
	}
	if c := start.LastCheckpoint(); c != nil && producer.Resume != nil {
		p.Checkpoint = c.Path
		p.Resume = producer.Resume(format.ShellWord(c.Path)) + remaining(producer.IterationsFlag, c, activity.Planned)
		p.Unsaved = max(start.Iteration()-max(c.Iteration, c.Number), 0)
	}
	// The first program on record may itself have been a gain, over a seed that is not.
	if gains.last != nil && (gains.count > 0 || gains.last.Seed()) {
		p.LastGain = programOf(gains.last)
		p.HasGained = gains.count > 0
		p.SinceGain = start.Since(gains.last)
		if gains.last.Time > 0 {
			p.SecondsSinceGain = min(max(activity.Latest-gains.last.Time, 0), activity.Elapsed)
		}
	}
	return p
}

// remaining keeps the budget: a resume runs as many iterations as it is given, counted from the checkpoint.
func remaining(flag string, c *lineage.Checkpoint, planned int) string {
	done := c.Iteration
	if done == lineage.Unknown {
		done = c.Number
	}
	if flag == "" || planned <= done {
		return ""
	}
	return " " + flag + " " + strconv.Itoa(planned-done)
}

// spend holds a start's dollars against the budget that it was given, if any.
func (p *Progress) spend(start *lineage.Start, budget float64) {
	if budget <= 0 {
		return
	}
	p.Budget = budget
	p.Spent = start.Spent().Dollars
	if each := p.Spent / float64(start.Iterations()); each > 0 && start.Iterations() > 0 {
		p.affordable = (budget - p.Spent) / each
	}
}

// measure takes the pace from the latest results.
func (p *Progress) measure(results []lineage.Result) {
	const recent = 50
	results = results[max(len(results)-recent, 0):]
	if len(results) < 2 {
		return
	}
	lowest, highest := math.MaxInt, 0
	var inModel, inEvaluator, whole mean
	for _, result := range results {
		if result.Iteration != lineage.Unknown {
			lowest = min(lowest, result.Iteration)
			highest = max(highest, result.Iteration)
		}
		if result.Cost.Seconds > 0 {
			whole.add(result.Cost.Seconds)
		}
		if cost := result.Cost; cost.ModelSeconds > 0 || cost.EvaluatorSeconds > 0 {
			inModel.add(cost.ModelSeconds)
			inEvaluator.add(cost.EvaluatorSeconds)
		}
	}
	// Numbers also count the iterations that left no record.
	iterations := max(highest-lowest, len(results)-1)
	span := results[len(results)-1].Time - results[0].Time
	// Workers that began together also finish together, which says nothing of the pace.
	if inOneBurst := len(results) < recent && span < whole.value(); !inOneBurst {
		p.SecondsPerIteration = positiveOrNaN(span / float64(iterations))
	}
	p.ModelSeconds = positiveOrNaN(inModel.value())
	p.EvaluatorSeconds = positiveOrNaN(inEvaluator.value())
}

type mean struct{ sum, count float64 }

func (m *mean) add(value float64) {
	m.sum += value
	m.count++
}

func (m mean) value() float64 { return m.sum / m.count }
